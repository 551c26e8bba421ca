# shellcheck shell=sh disable=SC2154,SC2034  # run-job.sh and the file "settings" share the variables
# The part of run-job.sh that starts the program. See LaunchScript.java.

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
  if (cd "$wanted"); then
    if isShared; then directory=$wanted; return; fi
    if [ "$folderRule" != shared ]; then directory=$wanted; say folder other; return; fi
  fi
  [ "$folderRule" != required ] && say folder scratch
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

# Runs in a subshell, and becomes the program. The user's variables are set last, so that they
# cannot meet ours.
launch() {
  cd "$directory" || exit 127
  umask "$userMask"
  unset OLDPWD
  export _CONDOR_SCRATCH_DIR="$work"
  # To env, a word with "=" is a variable.
  case $executable in
    *=*) set -- "$(command -v nice)" -n 0 "$executable" "$@" ;;
    *) set -- "$executable" "$@" ;;
  esac
  # The starter has us ignore PIPE, and "&" adds INT and QUIT. A shell cannot undo that.
  reset=
  if /usr/bin/env --default-signal /bin/sh -c : 2>/dev/null; then reset=--default-signal; fi
  PATH=$userPath
  execute "$@"
}
