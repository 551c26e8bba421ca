# shellcheck shell=sh disable=SC2154,SC2034,SC2086  # run-job.sh shares the variables; a list of process ids
# The part of run-job.sh that keeps a program's output and status in the account's home, with no
# client. Whatever is recorded after the start changes only names, so a full disk cannot lose it.

# A site can give each job a /tmp of its own, or a container whose home ends with it.
endsWithJob() {
  [ -z "$(find "${scratch%/scratch}" -name "$detached")" ] || return 0
  [ -d /.singularity.d ] || return
  case $(stat -f -c %T "$kept") in tmpfs | overlay* | fuseblk) ;; *) return 1 ;; esac
}

# Sets $work, or else $problem.
makeKeptFolder() {
  problem=not-fetched
  [ ! -e "$kept/version" ] || { say note "$kept"; return 1; }
  problem=no-home work=$kept/work
  removeKept
  (umask 077; [ -d "$home" ] && mkdir -p "$kept") && ! endsWithJob && return
  say note "$home"
  return 1
}

# The version comes last, and shows that the folder is complete.
describeJob() (
  umask 077
  cd "$kept" || exit
  for file in out err out.whole err.whole exit.unknown running ${copy:+"copy.$copy"}; do true >"$file" || exit; done
  printf '%s\0' "$slot" "$directory" "$scratch" >job && listDownloads >downloads &&
    echo 1 >version.part && mv version.part version
)

# Copies its input to the file $1. After a failure the program goes on, as it does in relay.
store() {
  trap '' TERM
  cat >"$kept/$1" || { rm -f "$kept/$1.whole"; exec cat >/dev/null; }
}

# A client removes a shared folder as it leaves.
clientHasLeft() { [ ! -e status ] || isTold seen 0; }

enforceTimeLimit() {
  trap '' TERM
  deadline=$(($(date +%s) + timeLimit))
  until [ "$(date +%s)" -gt "$deadline" ]; do pause 0.5; done
  true >"$kept/timed-out"
  kill -s USR1 $$
  deadline=$(($(date +%s) + grace))
  until [ "$(date +%s)" -gt "$deadline" ]; do pause 0.5; done
  kill -s KILL "$program"
}

# A starter serves no file once its job has ended, so the client must first have seen the start.
detach() {
  timer=
  if [ "$timeLimit" != 0 ]; then enforceTimeLimit & timer=$!; fi
  waitUntil 30 clientHasLeft
  true >detached
  # shellcheck disable=SC2317,SC2329  # for what awaitRelays says
  say() { [ "$1" = exit ] || true >"$kept/$1"; }
}

endDetached() {
  tell KILL $timer
  mv "$kept/exit.unknown" "$kept/exit.$status"
  awaitRelays
  killLeftovers
  rm -f "$kept/running"
  chmod u+r .
  exit "$status"
}
