#!/bin/sh
# Lets the job of another claim continue. Answers "no" if it was not stopped. Unless nothing was to
# be done, this job then stays as a stand-in, so that the startd keeps the batch job suspended.
#
#   folder=NAME own=CLAIM claim=NUMBER key=KEY state=STATE_THAT_THE_CLIENT_SAW
# shellcheck source-path=SCRIPTDIR disable=SC2086,SC2154  # lists of process ids; named arguments
. ./answering.sh
. ./processes.sh

prepareAnswer
awaitJob "$own" "$claim" || { answer failed; exit; }
lockJob
spared=$(named watchdog "$key")
tell WINCH $spared
findJob
if ! anyThread T; then
  word=no
elif insist CONT T; then
  word=yes
else
  word=failed
fi
case $word:$state in yes:* | no:Suspended) ;; *) unlockJob; answer "$word"; exit ;; esac

# The next helper that stops the job ends the stand-in, by killing the process of this name.
# shellcheck disable=SC2016  # the inner shell expands it
/bin/sh -c 'while kill -0 $PPID; do sleep 1; done' "condor_cod-stand-in:$key:" 9<&- &
standIn=$!
waitUntil 5 grep -qs "stand-in:$key:" "/proc/$standIn/cmdline"
unlockJob
# Where we cannot learn that the answer was read, the wait for that must not outlast the job.
if (cd "$folder" && readsCount trial); then answer "$word"; else answer "$word" & fi
while kill -0 "$standIn" && ! starterIsGone; do sleep 0.1; done
kill -s KILL "$standIn"
