#!/bin/sh
# Stops the job of another claim. Answers "no" if it was stopped already.
#
#   folder=NAME own=CLAIM claim=NUMBER key=KEY state=STATE_AT_THE_STARTD
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2086,SC2154  # lists of process ids; named arguments
. ./answering.sh
. ./processes.sh

prepareAnswer
awaitJob "$own" "$claim" || { answer failed; exit; }
lockJob
spared=$(named watchdog "$key")
# A later helper takes over from an earlier one, which is still waiting for its client.
tell WINCH $spared $(named stop "$key")
trap 'state=' WINCH
findJob
if anyThread T && ! anyThread RS; then
  word=no
elif insist STOP RS; then
  word=yes
else
  signalJob CONT
  unlockJob
  answer failed
  exit
fi
tell KILL $(named stand-in "$key")
unlockJob

# A client that has gone will not tell the startd, and the batch job would stay suspended for nothing.
answer "$word" || [ "$state" != Running ] || { findJob; signalJob CONT; }
