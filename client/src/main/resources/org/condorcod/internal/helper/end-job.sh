#!/bin/sh
# Ends the job of another claim. If that works, this job ends after the startd has seen the other
# one end, so the state of that claim is the answer.
#
#   own=CLAIM claim=NUMBER key=KEY grace=HUNDREDTHS_OF_A_SECOND
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2086,SC2154  # lists of process ids; named arguments
. ./waiting.sh
. ./processes.sh
. ./ending.sh

findStarter "$own" "$claim" && waitUntil 20 findMains "$claim" || exit
[ -z "$mains" ] || kill -0 $mains || starterIsGone || exit
spared=$(named watchdog "$key")
findJob
askToEnd

# A starter that was still running a hook starts the job afterwards, so try again.
spared='' tries=0
while [ "$tries" -lt 10 ] && insist KILL RSTD; do
  waitUntil 1 starterIsGone && break
  findMains "$claim"; findJob
  tries=$((tries + 1))
done
if starterIsGone; then tell KILL $(named stand-in "$key"); fi
