#!/bin/sh
# Tells the watchdog of another claim's job that the lease has been renewed. A watchdog that has not
# started yet needs no telling, since it counts from its start.
#
#   renew-job.sh FOLDER KEY
# shellcheck source-path=SCRIPTDIR disable=SC2046  # lists of process ids are meant to be split
. ./answering.sh
. ./processes.sh

tell WINCH $(named watchdog "$1")
answer yes
