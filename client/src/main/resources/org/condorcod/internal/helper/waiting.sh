# shellcheck shell=sh
# Waiting for a condition, by polling: quickly at first.

pause() { sleep "$1"; }

# waitUntil SECONDS COMMAND…   Fails after about that long. With 0 it waits for ever.
waitUntil() {
  limit=$(($1 * 100)) waited=0
  shift
  until "$@"; do
    [ "$limit" = 0 ] || [ "$waited" -lt "$limit" ] || return 1
    if [ "$waited" -lt 20 ]; then
      pause 0.01; waited=$((waited + 1))
    elif [ "$waited" -lt 150 ]; then
      pause 0.05; waited=$((waited + 5))
    else
      pause 0.2; waited=$((waited + 20))
    fi
  done
}
