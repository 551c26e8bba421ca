#!/bin/sh
# Stops the job of another claim. Answers "no" if it was stopped already.
#
#   stop-job.sh FOLDER OWN_CLAIM CLAIM KEY
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2086  # lists of process ids are meant to be split
. ./answering.sh
. ./processes.sh

awaitJob "$1" "$2" || { answer failed; exit; }
spared=$(named watchdog "$3")
tell WINCH $spared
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
answer "$word"
