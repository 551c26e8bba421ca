# shellcheck shell=sh disable=SC2154,SC2034  # run-job.sh and the file "settings" share the variables
# The part of run-job.sh and worker.sh that starts the program. See LaunchScript.java.

# Whether the wanted folder is the very one that the client has. Inode numbers are the same on both
# sides of a network file system, but device numbers only on one machine.
isShared() {
  # shellcheck disable=SC2012  # the number comes first, whatever the name
  [ "$(ls -di "$wanted/." | awk '{ print $1; exit }')" = "$inode" ] || return
  [ "$onNetwork" = no ] || return 0
  case $(stat -f -c %T "$wanted") in
    nfs* | smb* | cifs | afs | lustre | gpfs | ceph | panfs | fhgfs | fuse*) return 0 ;;
  esac
  [ "$(cat /proc/sys/kernel/random/boot_id)" = "$boot" ] &&
    [ "$(stat -c %d "$wanted/." || echo "$device")" = "$device" ]
}

# Sets $directory.
chooseFolder() {
  directory=$work
  [ "$folderRule" != scratch ] || return 0
  [ "$folderRule" != exact ] || { directory=$wanted; (cd "$wanted" || exit); return; }
  if (cd "$wanted"); then
    if isShared; then directory=$wanted; return; fi
    if [ "$folderRule" != shared ]; then directory=$wanted; say folder other; return; fi
  fi
  [ "$folderRule" != required ] && say folder scratch
}

# Sets $account, $home and $searchPath: what a login gives, unless the site or the user sets them.
findAccount() {
  findHome
  home=${home:-$work}
  searchPath=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
  while read -r line; do
    case $line in PATH=*) line=${line#PATH=} line=${line#[\"\']} searchPath=${line%[\"\']} ;; esac
  done </etc/environment
  # shellcheck disable=SC1091  # start.sh writes it
  searchPath=${userPath-$(set -- "$searchPath"; unset PATH; . "$scratch/.cod-env"; printf %s "${PATH-$1}")}
}

# Sets $executable, or else $problem.
findProgram() {
  problem=no-program
  case $1 in
    /*) places=/: ;;
    */*) places=.: ;;
    *) places=$searchPath: ;;
  esac
  while [ -n "$places" ]; do
    place=${places%%:*} places=${places#*:}
    case $place in
      /) executable=$1 ;;
      /*) executable=$place/$1 ;;
      *) executable=$directory/${place:-.}/$1 ;;
    esac
    if [ -f "$executable" ] && [ -x "$executable" ]; then return 0; fi
    [ ! -e "$executable" ] || problem=no-permission
  done
  return 1
}

# The system's own message for a script without its interpreter is that the script is missing.
checkInterpreter() (
  line=$(head -c 256 "$executable" | head -n 1)
  case $line in '#!'*) ;; *) return 0 ;; esac
  set -f
  # shellcheck disable=SC2086  # the line's words
  set -- ${line#??}
  case $1:$#:$2 in */env:2:[!-]*) shift ;; :*) return 0 ;; */*) ;; *) set -- "./$1" ;; esac
  findProgram "$1" && return
  case $1 in *"$(printf '\r')") say refused line-ends ;; *) say note "$1"; say refused no-interpreter ;; esac
  return 1
)

# It runs in a new shell, and uses no variable: any name may be the site's or the user's.
# shellcheck disable=SC2016
becomeProgram='. ./settings; echo $$ >pid; echo started >>status; cd "$2" || exit 127; unset PATH; . "$1"; unset OLDPWD
export PWD="$2" PATH="$3" USER="${USER-$4}" LOGNAME="${LOGNAME-$4}" HOME="${HOME-$5}" _CONDOR_SCRATCH_DIR="$6"
condor_cod_execute "$7"'

envResetsSignals() { env --default-signal /bin/sh -c : 2>/dev/null; }

# Runs in a subshell, and becomes the program, in a session of its own.
launch() {
  # shellcheck disable=SC2046  # nothing, where there is no setsid
  set -- $(command -v setsid) /bin/sh -c "$becomeProgram" sh \
    "$scratch/.cod-env" "$directory" "$searchPath" "$account" "$home" "$work" "$executable"
  # The starter has us ignore PIPE, and "&" adds INT and QUIT. A shell cannot undo that.
  if envResetsSignals; then
    set -- --default-signal "$@"
  elif reset=$(command -v perl); then
    # shellcheck disable=SC2016  # for Perl
    set -- "$reset" -e '$SIG{$_} = "DEFAULT" for qw(INT QUIT PIPE); exec @ARGV' "$@"
  elif reset=$(command -v python3); then
    set -- "$reset" -c 'import os, signal as s, sys; [s.signal(n, s.SIG_DFL) for n in (2, 3, 13, s.SIGXFSZ)]; os.execve(sys.argv[1], sys.argv[1:], {})' "$@"
  fi
  exec env -i "$@"
}
