# shellcheck shell=sh source-path=SCRIPTDIR disable=SC2154  # a named argument
# How a job makes itself known to the client. Its argument $folder is a random name. See
# StarterFinder.java.
. ./waiting.sh
. ./flags.sh
scratch=$PWD

enterFolder() { mkdir "$folder" && cd "$folder" || exit; }

announce() { echo "$folder $*" >"$scratch/.cod-id"; }

answerWasRead() { [ -s seen.told.0 ] || isRaised seen-0 || [ -n "$spoiled" ]; }

# Gives a helper's answer. A starter serves no file once its job has ended, so this waits until the
# client has read the answer. Fails if that is known not to have happened.
answer() {
  enterFolder
  makeFlags seen-0 trial
  if readsCount trial; then way=reads; else way=helper; fi
  announce "$way" "$@"
  waitUntil 30 answerWasRead || [ "$way" = helper ] || return
  # It cannot be known now whether the client has been here, so it gets some more time.
  [ -z "$spoiled" ] || sleep 3
}
