# shellcheck shell=sh
# Waiting for a condition, by polling: quickly at first. Each look starts processes, and hundreds of
# jobs that wait for a busy client must not make the machine busier.

pause() { sleep "$1"; }

# waitUntil SECONDS COMMAND…   Fails after about that long. With 0 it waits for ever.
waitUntil() {
  limit=$(($1 * 100)) waited=0
  shift
  until "$@"; do
    [ "$limit" = 0 ] || [ "$waited" -lt "$limit" ] || return 1
    if [ "$waited" -lt 10 ]; then
      pause 0.01; waited=$((waited + 1))
    elif [ "$waited" -lt 50 ]; then
      pause 0.05; waited=$((waited + 5))
    elif [ "$waited" -lt 250 ]; then
      pause 0.2; waited=$((waited + 20))
    else
      pause 1; waited=$((waited + 100))
    fi
  done
}
