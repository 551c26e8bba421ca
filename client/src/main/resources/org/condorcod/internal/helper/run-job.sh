#!/bin/sh
# Runs a user's program as a COD job, and reports on it through files in a folder of its own.
# docs/architecture.md lists the files. This script's own output goes nowhere.
#
#   folder=NAME channel=starter|shared|none helpers=yes|no command=ad|pieces
#   upload=none|tar|gzip|pieces watchdog=SCRIPT key=KEY, and the arguments of watchdog.sh
#   For a detached job: detached=NAME slot=SLOT copy=INDEX timeLimit=SECONDS grace=SECONDS
# shellcheck source-path=SCRIPTDIR disable=SC2086,SC2154  # lists of process ids; named arguments
. ./answering.sh
. ./processes.sh
. ./reaching.sh
. ./hearing.sh
. ./packing.sh
. ./relaying.sh
. ./home.sh
. ./launching.sh
. ./detaching.sh
work=$scratch/work way=none kept='' keep=relay patience=0

# A detached job's lease is too long to wait for, if its client dies during the start.
[ -z "$detached" ] || { findKept "$detached"; keep=store patience=300; }

# A status that cannot be written must not leave the client waiting.
say() { printf '%s\n' "$*" >>"$own/status" || kill -s KILL $$; }

# No part of this script waits on, once the script itself has been killed.
pause() { kill -0 $$ || exit; sleep "$1"; }

finish() {
  removeUnlessStarted
  say end
  [ "$channel" = none ] || waitUntil $((patience / 10)) isTold seen 0
  killLeftovers
  chmod u+r .
  exit "$1"
}

refuse() { sayNotes; say refused "$1"; finish 127; }

# Kills what the program has left running, and any sshd. The rest descends from this script.
# Fails if there was nothing.
killLeftovers() {
  spared=$$ inner=$$ keepGroup=yes
  findJob
  [ -n "$job" ] && insist KILL RSTD
}

# When memory runs out, the kernel is to kill this job before a batch job.
echo 1000 >/proc/self/oom_score_adj

if [ "$channel" = shared ]; then
  folder=$(payload CondorCodFolder; echo .)
  cd "${folder%.}" || exit
  umask 0
else
  enterFolder
  # So that the program's own "grep -r .." does not feed on its output.
  chmod u-r .
fi
own=$PWD mains=$$
for file in out.0 out.1 err.0 err.1 files.0 files.1 received status; do : >"$file"; done
findStarterAbove $$ "$claim"

if [ "$channel" = starter ]; then
  makeFlags go-0 seen-0 lease signals
  # How the client can acknowledge. If it cannot, it reads that, and starts us in another way.
  if readsCount lease; then way=reads; elif [ "$helpers" = yes ]; then way=helper; fi
  announce "$way" ready "$starter"
  [ "$way" != none ] || exec sleep 10
fi
# shellcheck disable=SC2016  # the inner shell expands these
main=$$ way=$way kept=$kept $(command -v setsid) /bin/sh -c 'eval "$(printf %b "$watchdog")"' "condor_cod-watchdog:$key:" &
[ "$channel" != starter ] || waitUntil "$patience" isTold go 0 || exit

[ -z "$kept" ] || makeKeptFolder || refuse "$problem"
{ mkdir "$work" && readCommand && unpackUploads; } || refuse upload
# shellcheck disable=SC1091  # LaunchScript.java writes it
. "$own/settings"
chooseFolder || refuse no-folder
printf '%s\n' "$directory" >"$scratch/.cod-folder"
findAccount
findProgram "$programName" || refuse "$problem"
checkInterpreter || finish 127
[ -z "$kept" ] || describeJob || { say note "$home"; refuse no-home; }

# Through pipes, because a job that opens /dev/stdout by name would empty a file.
relays=
exec 7>/dev/null 8>/dev/null
if [ "$channel" != none ]; then
  findDdKind
  mkfifo -m 600 "$scratch/.cod-out" "$scratch/.cod-err" || refuse upload
  $keep out <"$scratch/.cod-out" &
  relays=$!
  $keep err <"$scratch/.cod-err" &
  relays="$relays $!"
  exec 7>"$scratch/.cod-out" 8>"$scratch/.cod-err"
  # Whoever opened them by name could take bytes out.
  rm "$scratch/.cod-out" "$scratch/.cod-err"
fi

# From here on nothing may use "read": in busybox 1.38 it hangs once a trap has run.
# USR1 is this job's KillSig, so it means that somebody else is ending the job.
trap 'woken=yes' HUP INT QUIT USR2 TERM
trap 'woken=yes evicted=yes inner=$(cat pid); [ -z "$kept" ] || true >"$kept/stopped"; findJob; tell TERM ${job:-$program}' USR1
evicted=
if [ "$hasInput" = yes ]; then
  # Not a named pipe, which would hang a program that opens /dev/stdin after the input's end.
  (exec 7>&- 8>&-; feedInput & echo $! >>listeners) | launch >&7 2>&8 7>&- 8>&- &
else
  launch >&7 2>&8 7>&- 8>&- </dev/null &
fi
program=$!
exec 7>&- 8>&-
[ -z "$kept" ] || detach
while woken=; wait "$program"; status=$?; [ -n "$woken" ] && kill -0 "$program"; do :; done
# A signal may have ended the last wait just as the program ended.
[ -z "$woken" ] || { wait "$program"; again=$?; [ "$again" = 127 ] || status=$again; }
endedSession=$(cat pid)
true >pid
say exit "$status"
trap '' HUP INT QUIT USR2 TERM
trap 'exit "$status"' USR1
[ -z "$evicted" ] || (sleep 3; kill -s KILL $$) &

[ -z "$kept" ] || endDetached
awaitRelays
if [ "$hasDownloads" = yes ]; then
  killLeftovers
  (cd "$directory" && packDownloads) | relay files
fi
finish "$status"
