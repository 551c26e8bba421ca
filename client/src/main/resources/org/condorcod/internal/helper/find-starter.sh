#!/bin/sh
# Answers with the address of another claim's starter.
#
#   folder=NAME own=CLAIM claim=NUMBER key=KEY log=STARTER_LOG
# shellcheck source-path=SCRIPTDIR disable=SC2154  # named arguments
. ./answering.sh
. ./processes.sh

addressIn() { sed -n 's/.*on host: \(<[^>]*>\).*/\1/p' "$@" | head -n 1; }

# The startd's starters, oldest first.
starters() {
  for pid in $(withArgument 'condor_starte[r]'); do
    parentOf "$pid" && [ "$parent" = "$startd" ] && echo "$started $pid"
  done | sort -n -k 1,1 -k 2,2 | cut -d' ' -f2
}

# Behind a shared port each starter has a socket, whose name ends in a rising number. So the order
# of the starters is that of their sockets. Our own starter shows which pool's sockets those are.
bySocket() {
  ownAddress=$(addressIn .cod-own-log)
  name=$(echo "$ownAddress" | sed -n 's/.*[?&]sock=\([^&>]*\).*/\1/p')
  [ -n "$name" ] || return
  before=$(starters)
  # shellcheck disable=SC2013  # a socket's name has no spaces
  for pool in $(sed -n "s,.* \\([^ ]*/\\)$name\$,\\1,p" /proc/net/unix | sort -u); do
    sockets=$(grep -F " $pool" /proc/net/unix | sed -n "s,.*/\\(.*_${startd}_[0-9a-f]*_\\([0-9]*\\)\\)\$,\\2 \\1,p" |
      sort -un | cut -d' ' -f2)
    [ "$(echo "$sockets" | wc -l)" = "$(echo "$before" | wc -l)" ] || continue
    [ "$(socketOf "$ownStarter")" = "$name" ] || continue
    [ "$(starters)" = "$before" ] || continue
    address=$(echo "$ownAddress" | sed "s/sock=$name/sock=$(socketOf "$starter")/")
    return
  done
  return 1
}
socketOf() { echo "$sockets" | sed -n "$(echo "$before" | grep -nx "$1" | cut -d: -f1)p"; }

# A job that "run" started has a log of its own.
byUserLog() {
  address=$(addressIn "../dir_$starter/.cod-log" "../../dir_$starter/scratch/.cod-log")
  [ -n "$address" ]
}

logged() { cat "$log.old" "$log" | grep -F "(pid:$starter) " | sed -n "s/.*$1/\\1/p" | tail -n 1; }
byStarterLog() {
  address=$(logged 'DaemonCore: command socket at \(<.*>\).*')
  broker=$(logged 'registered with CCB server .* as ccbid [^ ]*#\([0-9]*\).*')
  [ -n "$address" ] || return
  # The client knows the broker, and takes only the number.
  [ -z "$broker" ] || address="${address%>}&CCBID=localhost:1#$broker>"
}

prepareAnswer
findStarterAbove $$ "$own" && ownStarter=$starter
if awaitJob "$own" "$claim" && { byUserLog || byStarterLog || waitUntil 1 bySocket; }; then
  echo "on host: $address" >.cod-log
  answer yes "$address"
else
  answer failed
fi
