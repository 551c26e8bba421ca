# shellcheck shell=sh disable=SC2154  # run-job.sh sets the variables
# The part of run-job.sh that takes in the command, the uploads and the input. See Uploads.java.

copyBytes() { [ "$size" = 0 ] || dd bs="$size" count=1; }

# Each record is a line "KIND SIZE NAME" and then that many bytes.
unpack() {
  while read -r kind size name; do
    case $name in *\\*) name=$(printf '%b.' "$name") name=${name%.} ;; esac
    case $kind in
      command) copyBytes >>settings ;;
      folder) mkdir -p "$work/$name" ;;
      bytes) copyBytes >>"$work/$name" ;;
      runnable) chmod +x "$work/$name" ;;
      start) complete=yes ;;
    esac || return
  done
}

unpackAll() (
  umask "$userMask"
  number=0 complete=
  [ -s upload.0 ] && mkdir "$work" || return
  until [ -n "$complete" ]; do
    waitUntil 0 test -e "upload.$number"
    unpack <"upload.$number" || return
    rm -f "upload.$number"
    number=$((number + 1))
  done
)

# Copies the files input.0, input.1 and so on to the program. An empty one is the end.
feed() {
  trap '' TERM
  number=0
  while waitUntil 0 test -e "input.$number"; [ -s "input.$number" ] && cat "input.$number"; do
    rm -f "input.$number"
    say fed
    number=$((number + 1))
  done
  say input-closed
}
