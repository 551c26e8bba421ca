# shellcheck shell=sh
# shellcheck disable=SC2086,SC2154  # lists of process ids; the named argument key
# Finds the processes of a job, and signals them. It needs Linux's /proc.
job='' mains='' starter='' spared='' endedSession='' hidden='' inner=''

# The processes whose command line matches the pattern.
withArgument() { grep -ls "$1" /proc/[0-9]*/cmdline | cut -d/ -f3; }

# The watchdog, stand-in or other helper $1 of the claim with key $2. The brackets keep grep from finding itself.
named() { withArgument "[c]ondor_cod-$1:$2:"; }

# Sets $parent, and the process's start time $started.
parentOf() {
  read -r stat <"/proc/$1/stat" || return
  set -- ${stat##*) }
  parent=$2 started=${20}
}

# A starter has its claim's number among its arguments, as in "(slot1:COD3)".
isStarterOf() { grep -qs "[(:]COD$2[)]" "/proc/$1/cmdline"; }

# findStarterAbove PID CLAIM   Sets $starter and $startd. Under hidepid it sets $hidden instead of
# the second: the first ancestor that we cannot see is the starter, if our scratch folder is its.
findStarterAbove() {
  parent=$1
  while parentOf "$parent"; do
    [ "$parent" -gt 0 ] || return
    if isStarterOf "$parent" "$2"; then
      starter=$parent
      parentOf "$starter" && startd=$parent
      return
    fi
  done
  case ${_CONDOR_JOB_AD:-$PWD/} in */dir_"$parent"/*) starter=$parent hidden=yes ;; *) return 1 ;; esac
}

# Finds a hidden starter by the attribute that our activations have. Sets $starter and $jobAd.
findHiddenStarter() {
  jobAd=$(grep -lsx "CondorCodKey = .$key." ../dir_*/.job.ad ../../dir_*/scratch/.job.ad | tail -n 1)
  starter=${jobAd##*dir_} starter=${starter%%/*}
  [ -n "$starter" ] && ! starterIsGone
}

# findStarter OWN_CLAIM CLAIM   The startds of one machine use the same claim numbers, so this
# looks among the children of our own startd. A starter that is younger than ours is not the one:
# we have been delayed, and the claim has a new job.
findStarter() {
  findStarterAbove $$ "$1" || return
  if [ -n "$hidden" ]; then waitUntil 2 findHiddenStarter; return; fi
  ours=$started
  for starter in $(withArgument "[(:]COD$2[)]"); do
    parentOf "$starter" && [ "$parent" = "$startd" ] && [ "$started" -le "$ours" ] && return
  done
  return 1
}

starterIsGone() {
  [ -n "$hidden" ] || { [ ! -d "/proc/$starter" ]; return; }
  case $(kill -0 "$starter" 2>&1) in *'No such process'*) ;; *) return 1 ;; esac
}

# After its job has ended, a starter runs rm on the scratch folder.
isCleaning() { read -r name <"/proc/$1/comm" && [ "$name" = rm ] && grep -qs "dir_$starter" "/proc/$1/cmdline"; }

# Sets $mains to the starter's children, but for one that has not yet become the job of claim $1.
# If the job is over, this waits for the starter to end.
findMains() {
  mains=
  # shellcheck disable=SC2013  # each line is a number
  for pid in $(grep -ls "^PPid:.$starter\$" /proc/[0-9]*/status | cut -d/ -f3); do
    if isCleaning "$pid"; then waitUntil 0 starterIsGone; return; fi
    isStarterOf "$pid" "$1" || mains="$mains $pid"
  done
  [ -n "$mains" ] || starterIsGone
}

# awaitJob OWN_CLAIM CLAIM   Finds that claim's starter, and waits until it has started the job.
awaitJob() { findStarter "$1" "$2" && waitUntil 20 findMains "$2" && [ -n "$mains" ]; }

# Keeps other helpers from stopping or continuing the job, until unlockJob or this script's end.
lockJob() {
  locked=/proc/$starter
  [ -z "$hidden" ] || locked=$jobAd
  command -v flock >/dev/null && command exec 9<"$locked" && waitUntil 10 flock -n 9
}
unlockJob() { exec 9<&-; }

# Sets $job to the starter's descendants, the processes whose environment names the starter or its
# scratch folder, and the sessions that one of those leads, or is in after its leader has ended.
# $endedSession is one more such session. $spared and its descendants are left out, and so is the
# starter's rm. So are the ancestors of $inner: a site's wrapper, or an old Rust env, waits for its
# command in a process of its own, and its end would be taken for the command's.
findJob() {
  job=$({
    grep -sE '^(Name|PPid|NSsid):' /proc/[0-9]*/status
    [ -z "$starter" ] || grep -lsE \
      "_CONDOR_ANCESTOR_$starter=|_CONDOR_JOB_AD=[[:graph:]]*/dir_$starter/" /proc/[0-9]*/environ
  } | known="$mains $job" spared=$spared awk -F '[/:\t]+' -v starter="$starter" -v hidden="$hidden" -v ended="$endedSession" -v inner="$inner" '
    $4 == "environ" { member[$3] }
    $5 == "Name" && $6 == "rm" { rm[$3] }
    $5 == "PPid" { parent[$3] = $6 }
    $5 == "NSsid" { session[$3] = $6 }
    END {
      n = split(ENVIRON["known"], list, " "); while (n) member[list[n--]]
      n = split(ENVIRON["spared"], list, " "); while (n) spare[list[n--]]
      for (p in rm) if (parent[p] == starter && index(" " ENVIRON["known"] " ", " " p " ") == 0) spare[p]
      if (ended && !(ended in parent)) member[ended]
      do {
        more = 0
        for (p in parent) {
          if (!(p in spare) && (parent[p] in spare)) { spare[p]; more = 1 }
          s = session[p]
          if (p in member) {
            if (starter && !hidden && s > 0 && !(s in parent) && !(s in member) && s != session[starter]) { member[s]; more = 1 }
          } else if (parent[p] == starter || (parent[p] in member) || (s in member)) { member[p]; more = 1 }
        }
      } while (more)
      while ((inner in parent) && !(parent[inner] in spare)) { inner = parent[inner]; spare[inner] }
      for (p in member) if ((p in parent) && !(p in spare)) print p
    }' | sort)
}

# Whether a thread of the job is in one of the states $1. A main thread may end before the others.
anyThread() {
  states=$1
  set --
  for pid in $job; do set -- "$@" /proc/"$pid"/task/*/status; done
  [ $# -gt 0 ] && grep -qs "^State:.[$states]" "$@"
}

# The kernel signals a whole process group at once, so no member escapes by forking.
signalJob() {
  [ -n "${keepGroup:-}" ] || for pid in $mains; do kill -s "$1" -- "-$pid"; done
  for pid in $job; do kill -s "$1" -- "-$pid"; done
  [ -z "$job" ] || kill -s "$1" $job
}

# insist SIGNAL STATES   Signals the job until no thread is in those states. A process that forks
# and exits can slip past one search, so three in a row must agree.
insist() {
  agreed=0 rounds=0
  while [ "$agreed" -lt 3 ]; do
    [ "$agreed" -gt 0 ] || signalJob "$1"
    findJob
    if anyThread "$2"; then agreed=0; else agreed=$((agreed + 1)); fi
    rounds=$((rounds + 1))
    [ "$rounds" -lt 100 ] || return 1
    [ "$rounds" -lt 10 ] || sleep 0.02
  done
}

# Sends the signal to each of the other arguments, if there are any.
tell() { signal=$1; shift; [ $# = 0 ] || kill -s "$signal" "$@"; }
