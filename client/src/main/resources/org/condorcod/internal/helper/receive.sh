#!/bin/sh
# Puts files into a job's folder. They come in a helper job's ad, or else on an SSH session's input:
# each as a line "NAME SIZE OFFSET COUNT" and COUNT bytes. The sender waits for the answer
# "received NAME BYTES_SO_FAR" before it sends more. See JobSender.java.
#
#   folder=NAME source=ad|input
# shellcheck source-path=SCRIPTDIR disable=SC2154,SC2046  # named arguments; a list of process ids
. ./waiting.sh
. ./reaching.sh

# A file gets its name only when it is whole. Each receiver has a copy of its own, since the one of
# a broken session may still be writing.
# shellcheck disable=SC2094  # it only measures what it has written
receive() {
  [ "$offset" = 0 ] || { head -c "$offset" "$name.part" && [ $(wc -c <"$$.part") = "$offset" ]; } || return
  [ "$count" = 0 ] || head -c "$count"
} >"$$.part"

receiveAll() {
  while read -r name size offset count; do
    receive
    sofar=$(($(wc -c <"$$.part")))
    if [ "$sofar" = "$size" ]; then mv "$$.part" "$name"; else mv "$$.part" "$name.part"; fi || return
    while read -r pid; do kill -s WINCH "$pid"; done <listeners
    echo "received $name $sofar" >received
    echo "received $name $sofar"
    [ "$sofar" = $((offset + count)) ] || return
    [ "$offset" = 0 ] || [ "$sofar" != "$size" ] || rm "$name.part"
  done
}

scratch=$PWD
umask 077
waitUntil 5 findFolder "$folder" && cd "$found" || exit
if [ "$source" = ad ]; then
  payload CondorCodData | receiveAll
elif [ ! -t 0 ]; then # A terminal would change the bytes.
  echo "ready $folder"
  receiveAll
fi
