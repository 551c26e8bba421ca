# shellcheck shell=sh disable=SC2154  # the caller sets $scratch
# How a helper job or an SSH session reaches the files of a job of the same user.

# Sets $found to the folder named $1 in that job's scratch folder. The path through /proc is for
# jobs that have mounts of their own.
findFolder() {
  for found in ./"$1" ../*/"$1" ../../*/scratch/"$1"; do [ -d "$found" ] && return; done
  for found in /proc/[0-9]*/cwd/../"$1"; do [ -d "$found" ] && return; done
  return 1
}

# The bytes that this job's ad carries under that name.
payload() { grep "^$1 = " "${_CONDOR_JOB_AD:-$scratch/.job.ad}" | cut -d\" -f2 | base64 -d; }
