#!/bin/sh
# Lets the job of another claim continue. Answers "no" if it was not stopped. As a stand-in, this
# job then runs for as long as that one does, so that the startd keeps the batch job suspended.
#
#   folder=NAME own=CLAIM claim=NUMBER key=KEY role=helper|stand-in
# shellcheck source-path=SCRIPTDIR disable=SC2086,SC2154  # lists of process ids; named arguments
. ./answering.sh
. ./processes.sh

awaitJob "$own" "$claim" || { answer failed; exit; }
spared=$(named watchdog "$key")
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
[ "$role" = stand-in ] || exit
until starterIsGone; do sleep 0.1; done
