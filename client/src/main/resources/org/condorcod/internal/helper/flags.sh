# shellcheck shell=sh disable=SC2034  # the callers read $spoiled
# A flag tells a job one thing with no helper job: the client peeks at a file, and the job sees the
# file's access time change. A backup reads files too, so each flag has a folder to itself, with a
# decoy on either side. The folder is a decoy as well: whoever searches for files lists it first,
# and the client never does. Only one process may look at a flag.

age() { touch -a -t 200001010000 "$@"; }

# The folders are aged while they are empty, so that no listing of their files goes unnoticed.
makeFlags() {
  mkdir "$@" && age "$@" || return
  for flag; do
    shift
    for file in a z flag; do echo . >"$flag/$file"; set -- "$@" "$flag/$file"; done
  done
  age "$@"
}

lower() { if [ -d "$1" ]; then age "$1/flag"; else makeFlags "$1"; fi; }

# Sets $reads to a letter each for the flag, its two decoys and its folder: R if it has been read.
# The year 2000 has nine digits. The second stat is that of BSD.
look() {
  set -- "$1/flag" "$1/a" "$1/z" "$1"
  reads=
  times=$(stat -c %X "$@") || times=$(stat -f %a "$@")
  for time in $times; do
    case $time in *[!0-9]*) reads=$reads.x ;; ??????????) reads=${reads}R ;; *) reads=$reads- ;; esac
  done
}

# Whether the client has raised the flag. If somebody else has been reading, the round counts for
# nothing: the flag is made anew, and $spoiled is set.
isRaised() {
  spoiled=
  look "$1"
  case $reads in
    R---) return 0 ;;
    R--R) sleep 0.3; look "$1" ;; # A search may be just about to read a decoy.
    R???) ;;
    *) return 1 ;;
  esac
  rm -r "$1"
  [ "$reads" != R--R ] || return 0
  spoiled=yes
  makeFlags "$1"
  : "$1"/* # A search may still hold the names, so the folder counts as listed.
  return 1
}

# Whether the flag has been read by anyone, for messages that do no harm if they are false.
wasRead() { look "$1"; case $reads in R???) ;; *) return 1 ;; esac; }

# Whether the file system records reads. It raises this flag to find out.
readsCount() { cat "$1/flag" >/dev/null; wasRead "$1"; }
