#!/bin/sh
# Stops the job of another claim. Answers "no" if it was stopped already.
#
#   stop-job.sh FOLDER OWN_CLAIM CLAIM KEY STATE_AT_THE_STARTD
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2086  # lists of process ids are meant to be split
. ./answering.sh
. ./processes.sh

awaitJob "$1" "$2" || { answer failed; exit; }
spared=$(named watchdog "$3")
# A later helper takes over from an earlier one, which is still waiting for its client.
tell WINCH $spared $(named stop "$3")
state=$4
trap 'state=' WINCH
findJob
if anyThread T && ! anyThread RS; then
  word=no
elif insist STOP RS; then
  word=yes
else
  signalJob CONT
  answer failed
  exit
fi
tell KILL $(named stand-in "$3")

# A client that has gone will not tell the startd, and the batch job would stay suspended for nothing.
answer "$word" || [ "$state" != Running ] || { findJob; signalJob CONT; }
