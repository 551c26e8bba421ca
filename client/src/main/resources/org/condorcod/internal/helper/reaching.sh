# shellcheck shell=sh
# How a helper job reaches the files of another job of the same user.

# Sets $found to the folder named $1 in that job's scratch folder. The path through /proc is for
# jobs that have mounts of their own.
findFolder() {
  for found in ../*/"$1" ../../*/scratch/"$1"; do [ -d "$found" ] && return; done
  for found in /proc/[0-9]*/cwd/../"$1"; do [ -d "$found" ] && return; done
  return 1
}

# attribute NAME SCRATCH   A string in this job's ad.
attribute() { grep "^$1 = " "${_CONDOR_JOB_AD:-$2/.job.ad}" | cut -d\" -f2; }

# payload SCRATCH   The bytes that came in this job's ad.
payload() { attribute CondorCodData "$1" | base64 -d; }
