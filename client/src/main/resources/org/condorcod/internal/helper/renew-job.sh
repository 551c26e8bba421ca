#!/bin/sh
# Tells the watchdog of another claim's job that the lease has been renewed. It gives no answer.
#
#   key=KEY
# shellcheck source-path=SCRIPTDIR disable=SC2046,SC2154  # a list of process ids; a named argument
. ./processes.sh

tell WINCH $(named watchdog "$key")
