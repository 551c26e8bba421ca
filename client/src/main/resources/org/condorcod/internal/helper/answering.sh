# shellcheck shell=sh source-path=SCRIPTDIR disable=SC2154  # a named argument
# How a job makes itself known to the client. Its argument $folder is a random name. See
# StarterFinder.java.
. ./waiting.sh
. ./flags.sh
scratch=$PWD

# The line of the announcement counts only once it is complete.
enterFolder() { mkdir "$folder" && cd "$folder" && printf '%s ' "$folder" >"$scratch/.cod-id" || exit; }
announce() { echo "$*" >>"$scratch/.cod-id"; }

# Takes the room for an answer, so that on a full disk a helper ends before it has done anything.
prepareAnswer() { (enterFolder; makeFlags seen-0 trial; [ -s trial/flag ]) || exit; }

answerWasRead() { [ -s seen.told.0 ] || isRaised seen-0 || [ -n "$spoiled" ]; }

# Gives a helper's answer. A starter serves no file once its job has ended, so this waits until the
# client has read the answer. Fails if that is known not to have happened.
answer() {
  cd "$folder" || exit
  if readsCount trial; then way=reads; else way=helper; fi
  announce "$way" "$@"
  waitUntil 30 answerWasRead || [ "$way" = helper ] || return
  # It cannot be known now whether the client has been here, so it gets some more time.
  [ -z "$spoiled" ] || sleep 3
}
