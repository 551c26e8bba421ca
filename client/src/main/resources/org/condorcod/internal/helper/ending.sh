# shellcheck shell=sh disable=SC2046,SC2086,SC2154  # lists of process ids; the caller's variables
# Gives a job, as processes.sh has found it, the time $grace to end by itself.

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

askToEnd() {
  [ "$grace" -gt 0 ] || return 0
  # As a starter does, send a signal of the job's own choice to its first process alone.
  signal=$(killSignal)
  case $signal in
    '' | TERM | 15) tell TERM $job ;;
    *) kill "-$signal" $mains || tell TERM $job ;;
  esac
  signalJob CONT
  clock; end=$((now + grace))
  until hasEnded || [ "$now" -ge "$end" ]; do sleep 0.02; clock; done
}
