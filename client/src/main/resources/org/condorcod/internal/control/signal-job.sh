#!/bin/sh
# Runs as a job on a second claim, and signals the job of another claim. See Signaller.java.
#
#   signal-job.sh find|inspect|stop|continue|end CLAIM OWN_CLAIM PAUSE REFUSAL GRACE
#
# Claims are given by sequence number, PAUSE and REFUSAL in seconds, GRACE in hundredths.
# shellcheck disable=SC2086  # lists of process ids are meant to be split
action=$1 claim=$2 own=$3 pause=$4 refusal=$5 grace=$6
export PATH=/usr/bin:/bin LC_ALL=C

no() { exit 0; }
yes() { exec sleep "$pause"; }
cannot() { exec sleep "$refusal"; }

# The processes that have a match in their file /proc/PID/$1.
having() { file=$1; shift; grep -ls "$@" /proc/[0-9]*/"$file" | cut -d/ -f3; }
# The processes whose status field $1 is one of the other arguments.
whose() { (IFS='|' field=$1; shift; [ $# = 0 ] || having status -E "^$field:.($*)([^0-9]|\$)"); }
# The processes with a starter's "(slot1:COD3)" among their arguments.
tagged() { having cmdline -zxE "[(](.*:)?COD$1[)]"; }
# The lines of the input that are, or are not, in the list $1.
among() { grep -xF "${1:-none}"; }
except() { grep -vxF "${1:-none}"; }
parent() { sed -n 's/^PPid:.//p' "/proc/$1/status"; }
alive() { for pid; do [ -d "/proc/$pid" ] && echo "$pid"; done; }
clock() { read -r up _ </proc/uptime; now=$((${up%.*} * 100 + 1${up#*.})); }

# Claim numbers repeat between the startds of one machine, so first find our own startd.
ours=$(tagged "$own") pid=$$ startd=
while pid=$(parent "$pid") && [ "${pid:-0}" -gt 0 ]; do
  if echo "$pid" | among "$ours" >/dev/null; then startd=$(parent "$pid"); fi
done
[ "${startd:-0}" -gt 0 ] || cannot

# The job's main process is its starter's child, which may be some moments in coming.
clock; limit=$((now + 300)) mains=
while [ -z "$mains" ]; do
  launchers=$(tagged "$claim")
  starters=$(whose PPid "$startd" | among "$launchers") || no
  launchers=$(echo "$starters"; whose PPid $starters | among "$launchers")
  mains=$(whose PPid $launchers | except "$launchers") || sleep 0.02
  clock; [ -n "$mains" ] || [ "$now" -lt "$limit" ] || cannot
done
scratch=$(for pid in $mains; do tr '\0' '\n' <"/proc/$pid/environ"; done | grep -m1 ^_CONDOR_SCRATCH_DIR=)
[ "$scratch" != "_CONDOR_SCRATCH_DIR=${_CONDOR_SCRATCH_DIR:-}" ] || scratch=

# A process that has left the tree still has the job's session, or its scratch folder's name.
job=$mains
collect() {
  found=$(alive $job; whose NSsid $mains; [ -z "$scratch" ] || having environ -zxF -e "$scratch")
  job=
  while found=$(echo "$found" | sort -u); [ "$found" != "$job" ]; do
    job=$found
    found=$(echo "$job"; whose PPid $job)
  done
}
inState() { whose State "$@" | among "$job"; }
isStopped() { inState T >/dev/null && ! inState R S >/dev/null; }
# Sends signal $1 until no process is in the other arguments' states: one may fork meanwhile.
insist() {
  signal=$1; shift
  clock; limit=$((now + 200))
  while kill "-$signal" $job; collect; inState "$@" >/dev/null; do
    clock; [ "$now" -lt "$limit" ] || return 1
    sleep 0.01
  done
}

collect
case $action in
  inspect)
    isStopped && yes ;;
  stop)
    isStopped && no
    insist STOP R S && yes
    kill -CONT $job; cannot ;;
  continue)
    inState T >/dev/null || no
    insist CONT T && yes
    cannot ;;
  end)
    kill -0 $mains || cannot
    if [ "$grace" -gt 0 ]; then
      kill -TERM $job; kill -CONT $job
      clock; limit=$((now + grace))
      while job=$(alive $job); [ -n "$job" ] && [ -n "$(alive $starters)" ] && [ "$now" -lt "$limit" ]; do
        sleep 0.03; clock
      done
      collect
    fi
    insist KILL R S T D
    # The startd calls the claim idle when it has reaped the starter.
    clock; limit=$((now + 1000))
    while [ -n "$(alive $starters)" ] && [ "$now" -lt "$limit" ]; do sleep 0.01; clock; done ;;
esac
