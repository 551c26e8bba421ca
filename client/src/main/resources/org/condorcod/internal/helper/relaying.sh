# shellcheck shell=sh disable=SC2154,SC2086  # run-job.sh sets the variables; $relays is a list
# The part of run-job.sh that hands out the output and the downloads. See StreamReader.java.

# Appends at most $2 blocks of its input to the file $1, and sets $copied without asking the file.
# A short read counts as a block. Rust's dd would empty the file without notrunc, and holds a short
# block back until it ends; so it gets one block at a time. Its version 0.0.30 drops bytes that it
# writes to a pipe.
copyBlocks() {
  case $ddKind in rust) set -- "$1" bs=65536 count=1 ;; *) set -- "$1" bs=16384 count="$2" ;; esac
  if [ "$ddKind" = gnu ] || [ "$ddKind" = rust ]; then
    copied=$(dd "$2" "$3" conv=notrunc 2>&1 >>"$1") || return
    copied=${copied% byte*}
    copied=${copied##*[!0-9]}
  else
    # Busybox's dd reports no bytes.
    copied=$(($(dd "$2" "$3" conv=notrunc | tee -a "$1" | wc -c)))
  fi
}

findDdKind() { case $(dd --version 2>&1) in *uutils* | *dd\ 0.*) ddKind=rust ;; *coreutils*) ddKind=gnu ;; *) ddKind=other ;; esac; }

# Copies its input to the files $1.0 and $1.1 in turn. A file is used again once the client has
# read it, so a stream of any length takes at most 16 MiB of disk, and a slow reader slows the job.
relay() {
  trap '' TERM
  part=0 total=0
  while :; do
    now=$((part % 2)) size=0
    while [ "$size" -lt 4194304 ]; do
      copyBlocks "$1.$now" $((512 - (size + 16383) / 16384)) || copied=-1
      [ "$copied" != 0 ] || { say size "$1" $((total + size)); return; }
      size=$((size + copied))
      [ $(($(wc -c <"$1.$now"))) = "$size" ] || { say lost "$1"; exec cat >/dev/null; }
    done
    if [ "$part" -gt 0 ]; then
      echo >"$1.waiting"
      waitUntil 0 isTold "$1" $((part - 1))
      : >"$1.waiting"
      say freed "$1"
      : >"$1.$((1 - now))"
    fi
    [ "$way" != reads ] || lower "$1-$now"
    say full "$1" "$size"
    part=$((part + 1)) total=$((total + size))
  done
}

# A process that the program left behind may hold the pipes open. It gets two seconds. If it cannot
# be killed, the relays are. Neither happens while they wait for the client.
awaitRelays() {
  while :; do
    waitUntil 2 relaysHaveEnded && return
    clientIsBehind || break
  done
  killLeftovers && say cut-off
  quiet=0
  until waitUntil 1 relaysHaveEnded; do
    if clientIsBehind; then quiet=0; else quiet=$((quiet + 1)); fi
    [ "$quiet" -lt 10 ] || { say held-open; kill -s KILL $relays; return; }
  done
}

clientIsBehind() { [ -s out.waiting ] || [ -s err.waiting ]; }
relaysHaveEnded() { for pid in $relays; do ! kill -0 "$pid" || return; done; }
