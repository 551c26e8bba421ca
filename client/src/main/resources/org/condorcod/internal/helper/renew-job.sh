#!/bin/sh
# Tells the watchdog of another claim's job that the lease has been renewed. A watchdog that has not
# started yet needs no telling, since it counts from its start.
#
#   folder=NAME key=KEY
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2154  # a list of process ids; named arguments
. ./answering.sh
. ./processes.sh

tell WINCH $(named watchdog "$key")
answer yes
