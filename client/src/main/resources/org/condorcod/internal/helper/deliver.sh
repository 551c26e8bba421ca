#!/bin/sh
# Puts this job's payload into another job's folder, or raises one of that job's flags.
#
#   deliver.sh FOLDER file|flag NAME
# shellcheck source-path=SCRIPTDIR
. ./waiting.sh
. ./reaching.sh

waitUntil 5 findFolder "$1" || exit
if [ "$2" = flag ]; then
  rm -f "$found/$3"
elif payload . >"$found/$$.part" && mv "$found/$$.part" "$found/$3"; then
  echo "delivered $3" >>"$found/status"
fi
