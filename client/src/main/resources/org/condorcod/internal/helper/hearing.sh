# shellcheck shell=sh disable=SC2154  # run-job.sh sets the variables
# The part of run-job.sh that takes what the client sends. See Acknowledgements.java and
# PieceWriter.java.

# Listing a shared folder makes NFS drop what it has cached.
refresh() { [ "$channel" != shared ] || : ./*; }

# isTold WHAT NUMBER   Whether the client has acknowledged that, by a message or by a flag.
isTold() {
  refresh
  [ ! -s "$1.told.$2" ] || { rm -f "$1.told.$2"; return 0; }
  [ "$way" = reads ] || return
  isRaised "$1-$(($2 % 2))" && return
  [ -z "$spoiled" ] || say again "$1" "$2"
  return 1
}

hasPiece() {
  refresh
  for piece in "$1" "$1.last"; do [ -e "$piece" ] && return; done
}

# Writes the pieces $1.0, $1.1 and so on to its output. The last one's name ends in ".last".
feed() {
  number=0 piece=
  until [ "$piece" = "$1.$((number - 1)).last" ]; do
    waitUntil "$patience" hasPiece "$1.$number" || return
    cat "$piece" || return
    rm -f "$piece"
    say fed "$1"
    number=$((number + 1))
  done
}

# Feeds the program. The receiver's signal ends a pause, so that a typed line does not wait.
feedInput() {
  trap '' TERM
  trap : WINCH
  # shellcheck disable=SC2317,SC2329  # waitUntil calls it
  pause() { kill -0 $$ || exit; sleep "$1" >/dev/null & wait $!; }
  feed input
  say input-closed
}

readCommand() {
  if [ "$command" = ad ]; then payload CondorCodCommand; else feed command; fi >settings && [ -s settings ]
}

unpackUploads() {
  case $upload in none) return ;; gzip) set -- z ;; esac
  if [ "$upload" = pieces ]; then feed upload; else payload CondorCodData; fi | (cd "$work" && unpack "$@") 2>notes
}
