# shellcheck shell=sh disable=SC2034  # the callers read the variables
# The account's home, and the folders of detached jobs in it. docs/architecture.md has their layout.

# Sets $account, and $home if it has one.
findHome() {
  account=$(id -un) home=
  case $account in '' | *[!A-Za-z0-9._@-]*) ;; *) eval "home=~$account" ;; esac
  case $home in /*) ;; *) home= ;; esac
}

# Sets $kept to the folder of the detached job $1.
findKept() { findHome; kept=${home:-/dev/null}/.condor_cod/jobs/$1; }

# Only folders get other modes: a file may be a hard link to one that stays.
removeTree() { rm -rf "$1" || { find "$1" -type d ! -perm -700 -exec chmod u+rwx {} \; ; rm -rf "$1"; }; }

removeKept() { rm -f "$kept/version"; removeTree "$kept"; }

# A folder has no version until its program starts, and until then holds no results.
removeUnlessStarted() { [ -z "$kept" ] || [ -e "$kept/version" ] || removeKept; }
