#!/bin/sh
# Runs under a job's sshd. If that is the job of this claim, it says "found", and ends the job once
# the client has answered.
#
#   claim=NUMBER key=KEY grace=HUNDREDTHS_OF_A_SECOND
# shellcheck source-path=SCRIPTDIR disable=SC2034,SC2154  # processes.sh reads $spared; named arguments
. ./waiting.sh
. ./processes.sh
. ./ending.sh

findStarterAbove $$ "$claim" && [ -z "$hidden" ] || exit
sshd=$$
while parentOf "$sshd" && [ "$parent" != "$starter" ]; do sshd=$parent; done
echo found
read -r _ || exit

findMains "$claim"
mains=$(for pid in $mains; do [ "$pid" = "$sshd" ] || echo "$pid"; done)
spared="$sshd $(named watchdog "$key")"
findJob
askToEnd
spared=$sshd
insist KILL RSTD
echo ended
