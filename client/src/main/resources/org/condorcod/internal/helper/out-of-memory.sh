#!/bin/sh
# Answers whether the starter with that process id logged that its job was killed for lack of memory.
#
#   folder=NAME pid=PID log=STARTER_LOG
# shellcheck source-path=SCRIPTDIR disable=SC2154  # named arguments
. ./answering.sh

prepareAnswer
if cat "$log.old" "$log" | grep -F "(pid:$pid) " | tail -n 50 | grep -qE 'OOM event|is out of memory'; then
  answer yes
else
  answer no
fi
