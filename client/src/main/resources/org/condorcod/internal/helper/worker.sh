#!/bin/sh
# Runs tasks, one at a time. It is an ordinary program, whose uploads are the shared files. Each
# answer on its output ends with the mark. See Worker.java.
#
#   mark=TEXT hasShared=yes|no
#
#   put upload|input COUNT   The bytes follow, and nothing more until the answer has come
#   run SETTINGS             Answers with the task's output, its downloads and its status file
#   drop                     Forgets what was put
#   TERM, KILL               Signals the task that runs
# shellcheck source-path=SCRIPTDIR disable=SC2154,SC2034,SC2086  # named arguments; launching.sh; lists of process ids
. ./waiting.sh
. ./home.sh
. ./packing.sh
. ./launching.sh

# Our own complaints must not pass for a task's output.
exec 5>&2 2>/dev/null
shared=$PWD scratch=${PWD%/*} work=$PWD number=0 current=

endAnswer() { printf '\001%s\002' "$mark"; }
say() { printf '%s\n' "$*" >>"$own/status"; }

# Sets $own and $work for the next task. Its folders are its own, and its files are hard links.
prepare() {
  number=$((number + 1))
  own=$scratch/.cod-task.$number
  work=$own/work prepared=yes
  if [ "$hasShared" = no ]; then
    mkdir "$own" "$work"
  else
    mkdir "$own" && cp -al "$shared" "$work" 2>"$own/notes"
  fi || prepared=no
}

# After a failure we have lost our place in the input.
put() {
  head -c "$2" >>"$own/$1" || { echo refused upload; endAnswer; exit; }
  endAnswer
}

# Sets $members to the task's process group, and whatever else has its environment.
findTask() {
  members=
  # shellcheck disable=SC2013  # the paths have no spaces
  for file in $(grep -lsF "_CONDOR_SCRATCH_DIR=$1/work" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    members="$members ${file%/*}"
  done
  ! kill -0 "-$group" || members="$members -$group"
}
taskIsGone() { findTask "$own"; [ -z "$members" ]; }
killTask() { taskIsGone || { kill -s KILL -- $members; return 1; }; }

signalTask() {
  waitUntil 10 hasBegun
  read -r group <"$current/pid" || return
  echo signalled 1 >>"$current/status"
  findTask "$current"
  kill -s "$1" -- $members
}
hasBegun() { [ -e "$current/pid" ] || [ ! -d "$current" ]; }

refuse() { sayNotes; say refused "$1"; return 1; }

check() {
  [ "$prepared" = yes ] && cd "$own" && printf %b "$1" >settings || refuse upload || return
  [ ! -e upload ] || { (cd work && unpack '') <upload 2>notes >&2 && rm upload; } || refuse upload || return
  # shellcheck disable=SC1091  # LaunchScript.java writes it
  . "$own/settings"
  searchPath=${userPath-$searchPath}
  chooseFolder || refuse no-folder || return
  findProgram "$programName" || refuse "$problem" || return
  checkInterpreter
}

# A TERM for us ends the whole worker, so the task's status would not be its own.
execute() {
  trap exit TERM
  [ -e input ] && input=input || input=/dev/null
  # Opened anew, so that a task that makes its output non-blocking does not do that for all.
  (trap exit TERM; (launch <"$input" >/dev/fd/1 2>/dev/fd/5 5>&-); exit $?)
  status=$?
  read -r group <pid
  true >pid
  waitUntil 2 taskIsGone || { say cut-off; waitUntil 2 killTask; }
  say exit "$status"
  [ "$hasShared" = no ] || [ -z "$(findChanged)" ] || say shared-changed
}

# A task that wrote to a shared file would change it for the later tasks too.
protectShared() {
  find . -type f -exec chmod a-w {} +
  true >"$scratch/.cod-shared"
  waitUntil 2 aChangeWouldShow
}

# Busybox's find, and some file systems, know only whole seconds.
aChangeWouldShow() {
  echo >"$scratch/.cod-now"
  [ -n "$(find "$scratch/.cod-now" -newer "$scratch/.cod-shared")" ]
}

# A file may have come with a time in the future.
findChanged() { find "$shared" -type f \( -perm -200 -o -newer "$scratch/.cod-shared" ! -newer status \); }

runTask() {
  if check "$1"; then execute; else hasDownloads=no; true >"$own/pid"; fi
  endAnswer
  endAnswer >&5
  [ "$hasDownloads" = no ] || (cd "$directory" && packDownloads)
  endAnswer
  while read -r line; do printf '%s\n' "$line"; done <"$own/status"
  endAnswer
  cd "$scratch" && removeTree "$own"
}

trap 'wait; exit' TERM
findAccount
if envResetsSignals; then envResetsSignals() { :; }; fi
[ "$hasShared" = no ] || protectShared
prepare
endAnswer
while read -r order rest; do
  case $order in
    put) put $rest ;;
    run) runTask "$rest" </dev/null & current=$own; prepare ;;
    drop) removeTree "$own"; prepare ;;
    TERM | KILL) signalTask "$order" ;;
  esac
done
