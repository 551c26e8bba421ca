#!/bin/sh
# Ends the job of another claim. If that works, this job ends after the startd has seen the other
# one end, so the state of that claim is the answer.
#
#   own=CLAIM claim=NUMBER key=KEY grace=HUNDREDTHS_OF_A_SECOND
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2086,SC2154  # lists of process ids; named arguments
. ./waiting.sh
. ./processes.sh

clock() { read -r uptime _ </proc/uptime; now=$((${uptime%.*} * 100 + 1${uptime#*.})); }

# The job's KillSig, from the ad in its scratch folder, which lies beside ours.
killSignal() {
  sed -n 's/^KillSig = "\{0,1\}\([A-Za-z0-9]*\)"\{0,1\}$/\1/p' \
    "../dir_$starter/.job.ad" "../../dir_$starter/scratch/.job.ad" \
    $(for pid in $mains; do tr '\0' '\n' <"/proc/$pid/environ"; done | sed -n 's/^_CONDOR_JOB_AD=//p') |
    head -n 1 | tr '[:lower:]' '[:upper:]' | sed 's/^SIG//'
}

hasEnded() {
  starterIsGone && return
  for pid in $job; do [ ! -d "/proc/$pid" ] || return; done
}

findStarter "$own" "$claim" && waitUntil 20 findMains "$claim" || exit
[ -z "$mains" ] || kill -0 $mains || starterIsGone || exit
spared=$(named watchdog "$key")
findJob
if [ "$grace" -gt 0 ]; then
  # As a starter does, send a signal of the job's own choice to its first process alone.
  signal=$(killSignal)
  case $signal in
    '' | TERM | 15) tell TERM $job ;;
    *) kill "-$signal" $mains || tell TERM $job ;;
  esac
  signalJob CONT
  clock; end=$((now + grace))
  until hasEnded || [ "$now" -ge "$end" ]; do sleep 0.02; clock; done
fi

# A starter that was still running a hook starts the job afterwards, so try again.
spared='' tries=0
while [ "$tries" -lt 10 ] && insist KILL RSTD; do
  waitUntil 1 starterIsGone && break
  findMains "$claim"; findJob
  tries=$((tries + 1))
done
if starterIsGone; then tell KILL $(named stand-in "$key"); fi
