#!/bin/sh
# Runs a user's command as a COD job, and reports on it through files. See Spool.java.
#
#   run-job.sh LEASE FOLDER COMMAND…     with every word escaped for printf %b
#
# Variables that are set before the program starts begin with "_", so as not to replace one of its.
# shellcheck disable=SC2086  # a list of process ids is meant to be split
_spool=$CONDOR_COD_SPOOL
unset CONDOR_COD_SPOOL CONDOR_COD_SCRIPT
for _word; do
  shift
  case $_word in *\\*) _word=$(printf '%b.' "$_word") _word=${_word%.} ;; esac
  set -- "$@" "$_word"
done
_lease=$1 _folder=$2
shift 2

_out=/dev/null _err=/dev/null _report=/dev/null
if [ -w "$_spool.report" ]; then _out=$_spool.out _err=$_spool.err _report=$_spool.report; fi
give_up() { echo "$1" >>"$_report"; exit 127; }

cd "$_folder" || [ "$_report" = /dev/null ] || give_up no-folder
case $1 in
  */*) [ -e "$1" ] || give_up no-program; { [ -f "$1" ] && [ -x "$1" ]; } || give_up no-permission ;;
  *) command -v -- "$1" >/dev/null || give_up no-program ;;
esac

# A starter sends USR1 to this shell alone; a second claim sends TERM to every process.
trap 'woken=1; kill -TERM "$program"' USR1
trap 'woken=1' TERM
echo started >>"$_report"

# Through pipes, because a job that opens /dev/stdout by name would empty a file.
_pipes=${_CONDOR_SCRATCH_DIR:-}/.condor_cod _relays=
relay() { trap '' TERM; PATH=/usr/bin:/bin; exec cat; }
if [ "$_report" != /dev/null ] && command -p mkfifo -m 600 "$_pipes.out" "$_pipes.err"; then
  relay <"$_pipes.out" >>"$_out" &
  _relays=$!
  relay <"$_pipes.err" >>"$_err" &
  _relays="$_relays $!" _out=$_pipes.out _err=$_pipes.err
fi

# The starter has us ignore PIPE, and "&" adds INT and QUIT. A shell cannot undo that.
if /usr/bin/env --default-signal /bin/sh -c :; then
  set -- /usr/bin/env --default-signal /bin/sh -c 'exec "$@"' sh "$@"
fi
(trap - TERM USR1; exec "$@") >>"$_out" 2>>"$_err" &
program=$!
PATH=/usr/bin:/bin

# A startd that has lost this job cannot end it when the lease runs out. So we keep the lease too.
if [ "$_report" != /dev/null ]; then
  (
    trap '' TERM
    silence=0 last=
    while [ "$silence" -le "$_lease" ]; do
      sleep 1
      read -r beat <"$_spool.lease"
      if [ "$beat" = "$last" ]; then silence=$((silence + 1)); else silence=0 last=$beat; fi
    done
    kill -KILL "$program"
  ) &
  watchdog=$!
fi

while woken=; wait "$program"; status=$?; [ -n "$woken" ]; do :; done
[ -z "${watchdog:-}" ] || kill -KILL "$watchdog"

# A process that the program left behind may hold the pipes open, and is not waited for long.
if [ -n "$_relays" ]; then
  (sleep 2; kill -KILL $_relays) &
  timer=$!
  while woken=; wait $_relays; [ -n "$woken" ]; do :; done
  kill -KILL "$timer"
fi
echo "$status" >>"$_report"
exit "$status"
