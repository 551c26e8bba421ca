#!/bin/sh
# Runs a user's program as a COD job, and reports on it through files in a folder of its own.
# docs/architecture.md lists the files. This script's own output goes nowhere.
#
#   run-job.sh FOLDER starter|shared|none HELPERS KEY WATCHDOG CLAIM SECONDS STARTD
# shellcheck source-path=SCRIPTDIR disable=SC2086  # lists of process ids are meant to be split
. ./answering.sh
. ./processes.sh
. ./reaching.sh
. ./unpacking.sh
. ./relaying.sh
. ./launching.sh
channel=$1 helpers=$2 claim=$5 work=$scratch/work userMask=$(umask) hasInput=no hasDownloads=no

# A status that cannot be written must not leave the client waiting.
say() { echo "$*" >>status || kill -s KILL $$; }

finish() {
  say end
  [ "$channel" = none ] || waitUntil 0 isRaised seen
  killLeftovers
  chmod u+r .
  exit "$1"
}

refuse() { say refused "$1"; finish 127; }

# Kills what the program has left running. The rest of the job descends from this script.
killLeftovers() {
  spared=$$ keepGroup=yes
  findJob
  [ -z "$job" ] || insist KILL RSTD
}

if [ "$channel" = shared ]; then
  folder=$(printf '%b.' "$(attribute CondorCodFolder "$scratch")")
  cd "${folder%.}" || exit
  umask 0
else
  enterFolder
  # So that a "grep -r" or a "tar" cannot raise our flags by reading them.
  chmod u-r .
fi
for file in out.0 out.1 err.0 err.1 files.0 files.1; do : >"$file"; done
lower go lease stop kill seen out.read0 out.read1 err.read0 err.read1 files.read0 files.read1
: >status
mains=$$
findStarterAbove $$ "$claim"

if [ "$channel" = starter ]; then
  # How the client can raise flags. If it cannot, it reads that, and starts us in another way.
  if readsCount; then way=reads; elif [ "$helpers" = yes ]; then way=helper; else way=none; fi
  announce "$way" ready
  [ "$way" != none ] || exec sleep 10
fi
if [ "$channel" = none ]; then renewals=signals; else renewals=flags; fi
# shellcheck disable=SC2016  # the inner shell expands these
$(command -v setsid) /bin/sh -c 'eval "$(printf %b "$1")"' \
  "condor_cod-watchdog:$3:" "$4" $$ "$claim" "$6" "$7" "$renewals" &
[ "$channel" != starter ] || waitUntil 0 isRaised go

payload "$scratch" >upload.0
unpackAll || refuse upload
# shellcheck disable=SC1091  # LaunchScript.java writes it
. "$PWD/settings"
chooseFolder || refuse no-folder
findProgram "$1" || refuse "$problem"
shift

# Through pipes, because a job that opens /dev/stdout by name would empty a file.
input=/dev/null output=/dev/null errors=/dev/null relays=
if [ "$channel" != none ]; then
  output=$scratch/.cod-out errors=$scratch/.cod-err
  mkfifo -m 600 "$output" "$errors" "$scratch/.cod-in" || refuse pipes
  relay out <"$output" &
  relays=$!
  relay err <"$errors" &
  relays="$relays $!"
  if [ "$hasInput" = yes ]; then input=$scratch/.cod-in; feed >"$input" & fi
fi

# USR1 is this job's KillSig, so it means that somebody else is ending the job.
trap 'woken=yes' TERM
trap 'woken=yes evicted=yes; findJob; tell TERM ${job:-$program}' USR1
evicted=
launch "$@" <"$input" >"$output" 2>"$errors" &
program=$!
echo "$program" >pid
say started
while woken=; wait "$program"; status=$?; [ -n "$woken" ] && kill -0 "$program"; do :; done
# A signal may have ended the last wait just as the program ended.
[ -z "$woken" ] || { wait "$program"; again=$?; [ "$again" = 127 ] || status=$again; }
say exit "$status"
trap '' TERM
trap 'exit "$status"' USR1
[ -z "$evicted" ] || (sleep 3; kill -s KILL $$) &

awaitRelays
if [ "$hasDownloads" = yes ]; then
  killLeftovers
  (cd "$work" && packDownloads && printf 'end\0000\000\000') | relay files
fi
finish "$status"
