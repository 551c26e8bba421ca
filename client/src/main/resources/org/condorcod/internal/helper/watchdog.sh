#!/bin/sh
# Runs beside a job, and kills it when its lease has run out or its dynamic slot has gone. Since
# 8.9.12 a startd cannot do that. A renewal arrives as the signal WINCH. Beside run-job.sh, it can
# also arrive as a flag or a message, and the watchdog passes on the client's signals.
#
#   main=PID claim=NUMBER birth=STARTDS_START address=STARTD dynamic=true|false
#   lease=SECONDS log=STARTD_LOG hearsRenewals=true|false, and from run-job.sh: channel=… way=…
#   helpers=… kept=…
#
# The lease is 0 for none. See Expiry.java.
# shellcheck source-path=SCRIPTDIR disable=SC2086,SC2154  # lists of process ids; named arguments
. ./flags.sh
. ./home.sh
. ./processes.sh
. ./signalling.sh
silence=0 ticks=0
trap '' HUP INT TERM USR1
mains=$main spared=$$
[ -z "$channel" ] || echo $$ >>listeners

# Where we cannot see our starter, helper jobs cannot see us, and no signal would arrive.
findStarterAbove "$main" "$claim" || { [ "${channel:-none}" != none ] && [ -z "$kept" ]; } || hearsRenewals=false
trap 'silence=0' WINCH
[ -n "$log" ] && { [ -r "$log" ] || [ -r "$log.old" ]; } || log=
[ -n "$log" ] || [ "$hearsRenewals" = true ] || lease=0

# Rotation gives the log the ending .old, or a time. The line moves only from the first to those.
expiryIsLogged() {
  for rotated in "$log".[0-9]*T[0-9]*; do :; done
  grep -qs "COD claim .*#$birth#$claim#.* lease expired" "$log" "$log.old" "$rotated"
}

# Our count has run out, but another client may be renewing. A claim that such a client has released
# from under the job never expires.
leaseIsOver() {
  [ -n "$log" ] || return 0
  overdue=$((silence - lease - 1))
  { [ $((overdue % 3)) = 0 ] && expiryIsLogged; } || { [ $((overdue % 15)) = 0 ] && claimHasGone; }
}

# Only an answer counts: a startd may refuse a query from this account.
claimHasGone() {
  shown=$(CONDOR_CONFIG=ONLY_ENV "${_CONDOR_BIN:-/usr/bin}/condor_status" -direct "$address" \
    -af "COD${claim}_ClaimState") &&
    [ -n "$shown" ] && ! echo "$shown" | grep -qvx undefined
}

killJob() {
  kill -0 "$main" || exit
  removeUnlessStarted
  findJob
  insist KILL RSTD
  kill -s KILL "$main"
  exit
}

# In doubt the job lives: anybody's read is a renewal, and so is a folder that the job has removed.
hearClient() {
  [ "$channel" != shared ] || : ./*
  [ "$channel" = none ] || [ -e status ] || silence=0
  if [ -s lease.told ]; then silence=0; rm -f lease.told; fi
  obeyMessages
  # A look starts a process. It is urgent only at the lease's end, or if flags carry the signals.
  [ "$helpers" != yes ] || [ $((silence % 4)) = 3 ] || [ "$silence" -ge "$lease" ] || return 0
  if [ "$way" = reads ] && wasRead lease; then silence=0; lower lease; obeyFlags; fi
}

# Counting sleeps can only make the end late, also if this process or the whole machine stood still.
while kill -0 "$main"; do
  if [ -n "$channel" ]; then
    if [ -z "$kept" ] || { [ -e status ] && [ ! -e detached ]; }; then hearClient; fi
    # Nobody could read the program's output any more.
    if [ -n "$starter" ] && starterIsGone; then break; fi
  fi
  if [ "$lease" -gt 0 ] && [ "$silence" -gt "$lease" ] && leaseIsOver; then
    [ -z "$kept" ] || true >"$kept/expired"
    break
  fi
  sleep 1 &
  wait $! || continue
  silence=$((silence + 1)) ticks=$((ticks + 1))
  if [ "$dynamic" = true ] && [ $((ticks % 3)) = 0 ] && claimHasGone; then break; fi
done
killJob
