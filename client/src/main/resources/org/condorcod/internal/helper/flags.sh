# shellcheck shell=sh
# A flag is a small file in the current folder, by which the client tells a job one thing. It is
# raised once it has been read or removed. A starter reads a file when the client peeks at it, so
# the client needs no helper job where the file system records reads.

lower() {
  for flag; do [ -s "$flag" ] || echo . >"$flag"; done
  touch -a -t 200001010000 "$@"
}

# Lists the flags for wasRaised. Listing the folder too makes NFS drop what it has cached.
readFlags() { flags=$(LC_ALL=C ls -lnu . "$@"); }

wasRaised() {
  [ -e "$1" ] || return 0
  case $flags in *"Jan  1  2000 $1"*) return 1 ;; *" $1"*) return 0 ;; *) return 1 ;; esac
}

isRaised() { readFlags "$1"; wasRaised "$1"; }

# Whether the file system records reads.
readsCount() { lower trial; read -r _ <trial; isRaised trial; }
