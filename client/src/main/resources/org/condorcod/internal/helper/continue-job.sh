#!/bin/sh
# Lets the job of another claim continue. Answers "no" if it was not stopped. As a stand-in, this
# job then runs for as long as that one does, so that the startd keeps the batch job suspended.
#
#   continue-job.sh FOLDER OWN_CLAIM CLAIM KEY helper|stand-in
# shellcheck source-path=SCRIPTDIR disable=SC2086  # lists of process ids are meant to be split
. ./answering.sh
. ./processes.sh

awaitJob "$1" "$2" || { answer failed; exit; }
spared=$(named watchdog "$3")
tell WINCH $spared
findJob
if ! anyThread T; then
  word=no
elif insist CONT T; then
  word=yes
else
  answer failed
  exit
fi
answer "$word"
[ "$4" = stand-in ] || exit
until starterIsGone; do sleep 0.1; done
