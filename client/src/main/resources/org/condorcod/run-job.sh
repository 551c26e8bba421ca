#!/bin/sh
# Runs a user's command as a COD job, and reports on it through files. See Spool.java.
#
#   run-job.sh LEASE FOLDER COMMAND…     with every word escaped for printf %b
spool=$CONDOR_COD_SPOOL
unset CONDOR_COD_SPOOL CONDOR_COD_SCRIPT
for word; do
  shift
  case $word in *\\*) word=$(printf '%b.' "$word") word=${word%.} ;; esac
  set -- "$@" "$word"
done
lease=$1 folder=$2
shift 2

out=/dev/null err=/dev/null report=/dev/null
if [ -w "$spool.report" ]; then out=$spool.out err=$spool.err report=$spool.report; fi
give_up() { echo "$1" >>"$report"; exit 127; }

cd "$folder" || [ "$report" = /dev/null ] || give_up no-folder
case $1 in
  */*) [ -e "$1" ] || give_up no-program; { [ -f "$1" ] && [ -x "$1" ]; } || give_up no-permission ;;
  *) command -v -- "$1" >/dev/null || give_up no-program ;;
esac

# A starter sends USR1 to this shell alone; a second claim sends TERM to every process.
trap 'woken=1; kill -TERM "$program"' USR1
trap 'woken=1' TERM
echo started >>"$report"
(trap - TERM USR1; exec "$@") >>"$out" 2>>"$err" &
program=$!

# A startd that has lost this job cannot end it when the lease runs out. So we keep the lease too.
if [ "$report" != /dev/null ]; then
  (
    trap '' TERM
    silence=0 last=
    while [ "$silence" -le "$lease" ]; do
      sleep 1
      read -r beat <"$spool.lease"
      if [ "$beat" = "$last" ]; then silence=$((silence + 1)); else silence=0 last=$beat; fi
    done
    kill -KILL "$program"
  ) &
  watchdog=$!
fi

while woken=; wait "$program"; status=$?; [ -n "$woken" ]; do :; done
[ -z "${watchdog:-}" ] || kill -KILL "$watchdog"
echo "$status" >>"$report"
exit "$status"
