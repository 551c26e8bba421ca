#!/bin/sh
# Passes a number from another job to the client by claim states alone. See StateBits.java.
#
#   folder=NAME field=NAME own=CLAIM, and one of:
#   role=bit index=NUMBER        ends if that bit is 0, and stays if it is 1
#   role=barrier claims=LIST     ends when the jobs of all 0 bits have ended
#   role=finish claims=LIST      ends the jobs of the 1 bits
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2154  # lists of process ids; named arguments
. ./waiting.sh
. ./processes.sh
. ./reaching.sh

fromAddress() { sed -n "s/.*on host: <$1.*/\\1/p" "$found/../.cod-log"; }

readNumber() {
  findFolder "$folder" && read -r _ _ word _ <"$found/../.cod-id" || return
  case ${field#length-} in
    answer | found) case $word in yes) number=1 ;; no) number=2 ;; *) number=0 ;; esac ;;
    route)
      number=$(fromAddress '[^?>]*:\([0-9]*\)[?>]')
      [ -n "$number" ] || return
      [ -z "$(fromAddress '.*[?&]\(sock\)=')" ] || number=$((number + 65536))
      [ -z "$(fromAddress '.*\(CCBID\)=')" ] || number=$((number + 131072)) ;;
    broker) number=$(fromAddress '.*CCBID=[^#]*[0-9#]*#\([0-9]*\)') ;;
    pid) number=$(fromAddress '.*[?&]sock=starter_\([0-9]*\)_') ;;
    tag) number=$(fromAddress '.*[?&]sock=starter_[0-9]*_\([0-9a-f]*\)' | sed s/^/0x/) ;;
    startd-tag) number=$(fromAddress '.*[?&]sock=[^&>]*_\([0-9a-f]*\)_[0-9]*[&>]' | sed s/^/0x/) ;;
    sequence) number=$(fromAddress '.*[?&]sock=[^&>]*_\([0-9]*\)[&>]') ;;
  esac
  [ -n "$number" ] || return
  case $field in length-*)
    rest=$number number=0
    while [ "$rest" -gt 0 ]; do rest=$((rest / 2)) number=$((number + 1)); done ;;
  esac
}

awaitEndOf() { if findStarter "$own" "$1"; then waitUntil 30 starterIsGone; fi; }

if [ "$role" = finish ]; then
  tell KILL $(named bit "$folder")
  for claim in $claims; do awaitEndOf "$claim"; done
  # The job that gave an answer has been waiting for it to be read.
  if [ "$field" = answer ] && findFolder "$folder"; then echo yes >"$found/seen.told.0"; fi
  exit
fi

# A job that cannot do its part stays, so that it is never taken for a 0 or for "all is ready".
stay() { waitUntil 30 false; exit; }

# Where jobs cannot see one another, every bit stays. The client knows what that means.
if ! findStarterAbove $$ "$own" || [ -n "$hidden" ]; then [ "$role" = barrier ] || stay; exit; fi
waitUntil 20 readNumber || stay
if [ "$role" = bit ]; then
  [ $((number >> index & 1)) = 0 ] || stay
  exit
fi
for claim in $claims; do
  [ $((number & 1)) = 1 ] || awaitEndOf "$claim" || stay
  number=$((number >> 1))
done
