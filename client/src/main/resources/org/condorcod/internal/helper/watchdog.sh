#!/bin/sh
# Runs beside a job, and kills it when its lease has run out or its dynamic slot has gone. Since
# 8.9.12 a startd cannot do that. A renewal arrives as the signal WINCH, or as the flag "lease".
#
#   watchdog.sh MAIN_PID CLAIM SECONDS STARTD flags|signals
#
# SECONDS is 0 for no lease. STARTD is the startd's address on a dynamic slot, and otherwise "-".
# shellcheck source-path=SCRIPTDIR disable=SC2086  # lists of process ids are meant to be split
. ./flags.sh
. ./processes.sh
main=$1 claim=$2 lease=$3 address=$4 way=$5 silence=0 ticks=0
trap 'silence=0' WINCH
trap '' HUP INT TERM USR1
mains=$main spared=$$

# Where we cannot see our starter, helper jobs cannot see us, and no renewal would arrive.
findStarterAbove "$main" "$claim" || [ "$way" = flags ] || lease=0

# Only an answer counts: a startd may refuse a query from this account.
claimHasGone() {
  shown=$(CONDOR_CONFIG=ONLY_ENV "${_CONDOR_BIN:-/usr/bin}/condor_status" -direct "$address" \
    -af "COD${claim}_ClaimState") &&
    [ -n "$shown" ] && ! echo "$shown" | grep -qvx undefined
}

obeyFlags() {
  readFlags lease stop kill
  if wasRaised lease; then silence=0; lower lease; fi
  [ -e status ] || return
  if wasRaised stop; then
    lower stop
    findJob
    tell TERM ${job:-$(cat pid)}
    tell CONT $job
  fi
  if wasRaised kill; then
    lower kill
    findJob
    tell KILL "$(cat pid)"
    tell CONT $job
  fi
}

# Counting sleeps can only make the end late, also if this process or the whole machine stood still.
while sleep 1; kill -0 "$main"; do
  silence=$((silence + 1)) ticks=$((ticks + 1))
  [ "$way" != flags ] || obeyFlags
  if [ "$lease" -gt 0 ] && [ "$silence" -gt "$lease" ]; then break; fi
  if [ "$address" != - ] && [ $((ticks % 3)) = 0 ] && claimHasGone; then break; fi
done
kill -0 "$main" || exit
findJob
insist KILL RSTD
kill -s KILL "$main"
