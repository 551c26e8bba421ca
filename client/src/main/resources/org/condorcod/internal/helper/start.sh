# shellcheck shell=sh
# How each of our scripts begins. A site's profile can change what any utility does, so the script
# gets an empty environment, but for its named arguments. See Script.java.
#
#   start.sh THIS_TEXT FILE NAME=VALUE… COMMAND…

# What the site has set goes to the file, for the user's program. Bash could not set its options.
{
  printf 'umask '; umask
  # shellcheck disable=SC3045  # only for bash
  [ -z "${BASH_VERSION-}" ] || { export -n SHELLOPTS BASHOPTS; export -pf; }
  export -p
} >"$2"
shift 2
umask 077

# By these marks the starter, and our helpers, know the processes of a job.
set -f
for word in $(export -p); do
  word=${word%%=*}
  case $word in
    *[!A-Z0-9_]*) ;;
    _CONDOR_ANCESTOR_* | _CONDOR_JOB_AD | _CONDOR_BIN) eval "set -- \"$word=\${$word-}\" \"\$@\"" ;;
  esac
done
exec /usr/bin/env -i PATH=/usr/bin:/bin LC_ALL=C "$@"
