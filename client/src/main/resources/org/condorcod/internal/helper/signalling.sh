# shellcheck shell=sh disable=SC2034,SC2086,SC2154  # lists of process ids; watchdog.sh shares the variables
# The part of watchdog.sh that signals the program of run-job.sh. See SignalQueue.java.
obeyed=0 orders='end stop hup int quit kill usr1 usr2 term'

# The file "pid" is empty once the program has ended.
obey() {
  obeyed=$((obeyed + 1))
  echo "signalled $obeyed" >>status
  [ "$1" != end ] || killJob
  program=$(cat pid) && [ -n "$program" ] || return
  case $1 in
    stop) inner=$program; findJob; tell TERM ${job:-$program}; inner=; findJob; tell CONT $job ;;
    kill) findJob; tell KILL "$program"; tell CONT $job ;;
    hup | int | quit | usr1 | usr2 | term) tell "$(echo "$1" | tr '[:lower:]' '[:upper:]')" "$program" ;;
  esac
}

# Not by "read", which in busybox 1.38 hangs once a trap has run.
obeyMessages() { while [ -s "signal.$obeyed" ]; do obey "$(cat "signal.$obeyed")"; done; }

# For a client that can send no message. These flags exist only after it has asked for them, and
# only until one has been raised.
obeyFlags() {
  if [ ! -d stop ]; then
    if isRaised signals; then lower signals; makeFlags $orders; fi
    return
  fi
  for order in $orders; do
    if isRaised "$order"; then rm -rf $orders; lower signals; obey "$order"; return; fi
  done
}
