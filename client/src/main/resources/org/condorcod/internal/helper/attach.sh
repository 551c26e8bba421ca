#!/bin/sh
# Reads or removes the folder of a detached job. It runs as an ordinary program. See DetachedJob.java.
#
#   name=NAME action=describe|copy|follow|remove, and for the middle two: out=OFFSET err=OFFSET
# shellcheck source-path=SCRIPTDIR disable=SC2154  # named arguments
. ./home.sh

# Our own complaints must not pass for the job's output.
exec 5>&2 2>/dev/null

# An id may lack the startd's socket, which ends the name.
findKept "$name"
if [ ! -e "$kept" ]; then set -- "$kept"-*; [ $# != 1 ] || kept=$1; fi
[ -e "$kept/version" ] || { [ "$action" != copy ] && [ "$action" != follow ]; exit; }
cd "$kept" || exit

# A job's scratch folder goes with the job. In a container, we never see it.
scratch=$(tr '\n\0' '?\n' <job | sed -n 3p)
isAlive() { [ -e running ] && [ -d "$scratch" ]; }

# The names come before the sizes, so that the sizes of a job that has ended are final.
describe() {
  if isAlive; then alive=yes; else alive=no; fi
  printf '%s\0' "$(cat version)" "$kept" "$alive" "$(echo ./*)" || exit
  printf '%s\0' $(($(wc -c <out))) $(($(wc -c <err))) && cat job downloads
}

# Each cat goes on where the last one stopped. Rust's tail would not move that place.
skip() { [ "$1" = 0 ] || dd bs=1 skip="$1" count=0; }
copy() { exec 3<out 4<err && skip "$out" <&3 && skip "$err" <&4 && cat <&3 && cat <&4 >&5; }
follow() {
  if isAlive; then goesOn() { isAlive; }; else goesOn() { [ -e running ]; }; fi
  copy || exit
  while goesOn; do cat <&3 && cat <&4 >&5 && sleep 0.2 || exit; done
  cat <&3 && cat <&4 >&5
}

case $action in
  describe) describe ;;
  copy) copy ;;
  follow) follow ;;
  remove) cd / && removeKept ;;
esac
