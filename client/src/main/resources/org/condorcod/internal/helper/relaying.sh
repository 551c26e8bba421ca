# shellcheck shell=sh disable=SC2154,SC2086  # run-job.sh sets the variables; $relays is a list
# The part of run-job.sh that hands out the output and the downloads. See StreamReader.java.

# Copies its input to the files $1.0 and $1.1 in turn. A file is used again once the client has
# read it, so a stream of any length takes at most 16 MiB of disk, and a slow reader slows the job.
relay() {
  trap '' TERM
  part=0
  while :; do
    now=$((part % 2)) next=$((1 - part % 2)) size=0
    while [ "$size" -lt 4194304 ]; do
      # A short read counts as a block. With small blocks, one dd is enough for a fast writer.
      dd bs=16384 count=$((512 - (size + 16383) / 16384)) >>"$1.$now" || { say lost "$1"; exec cat >/dev/null; }
      before=$size size=$(($(wc -c <"$1.$now")))
      [ "$size" -gt "$before" ] || return 0
    done
    echo >"$1.waiting"
    [ "$part" = 0 ] || waitUntil 0 isRaised "$1.read$next"
    : >"$1.waiting"
    : >"$1.$next"
    lower "$1.read$now"
    say full "$1" "$size"
    part=$((part + 1))
  done
}

# A process that the program left behind may hold the pipes open. It gets two seconds. If it cannot
# be killed, the relays are: but never while they wait for the client.
awaitRelays() {
  [ -n "$relays" ] || return 0
  (
    sleep 2
    killLeftovers
    quiet=0
    while [ "$quiet" -lt 10 ]; do
      sleep 1
      if [ -s out.waiting ] || [ -s err.waiting ]; then quiet=0; else quiet=$((quiet + 1)); fi
    done
    kill -s KILL $relays
  ) &
  timer=$!
  wait $relays
  kill -s KILL "$timer"
}

# Each entry is KIND, SIZE and PATH, each ended by a zero byte, and then that many bytes.
entry() { printf '%s\000%s\000%s\000' "$1" "$2" "$3"; }

pack() {
  if [ ! -e "$1" ]; then
    entry missing 0 "$1"
  elif [ ! -r "$1" ] || { [ -d "$1" ] && [ ! -x "$1" ]; }; then
    entry unreadable 0 "$1"
  elif [ -d "$1" ]; then
    entry folder 0 "$1"
    for path in "$1"/* "$1"/.[!.]* "$1"/..?*; do
      if [ -f "$path" ] || { [ -d "$path" ] && [ ! -L "$path" ]; }; then
        pack "$path" || return
      elif [ -e "$path" ] || [ -L "$path" ]; then
        entry skipped 0 "$path"
      fi
    done
  elif [ -f "$1" ]; then
    size=$(($(wc -c <"$1")))
    if [ -x "$1" ]; then entry runnable "$size" "$1"; else entry file "$size" "$1"; fi
    [ "$size" = 0 ] || head -c "$size" <"$1"
  else
    entry unreadable 0 "$1"
  fi
}
