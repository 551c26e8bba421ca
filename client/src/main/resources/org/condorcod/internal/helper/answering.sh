# shellcheck shell=sh source-path=SCRIPTDIR
# How a job makes itself known to the client. Its first argument is the name of its folder, which
# is random. See StarterFinder.java.
. ./waiting.sh
. ./flags.sh
scratch=$PWD folder=$1
shift

enterFolder() { mkdir "$folder" && cd "$folder" || exit; }

announce() { echo "$folder $*" >"$scratch/.cod-id"; }

# Gives a helper's answer. A starter serves no file once its job has ended, so this waits until the
# client has read the answer. Fails if that is known not to have happened.
answer() {
  enterFolder
  lower seen
  if readsCount; then way=reads; else way=helper; fi
  announce "$way" "$@"
  waitUntil 30 isRaised seen || [ "$way" = helper ]
}
