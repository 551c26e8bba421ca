# shellcheck shell=sh disable=SC2154  # the caller sets $own
# Unpacks the uploads and packs the downloads, with tar or else Python. See UploadArchive.java and
# Downloads.java. Only GNU tar reads TAR_OPTIONS. The Python has no indented line, because each line
# is trimmed when it is sent, and -I keeps the job's own files from being imported.

hasTools() { for tool; do command -v "$tool" || return; done >/dev/null; }

# Extracts its input into the current folder. With the argument z, the input is gzipped.
unpack() (
  if hasTools tar ${1:+gzip}; then
    # Busybox sets a mode only as it creates. So a read-only folder first comes writable and sticky.
    umask 0
    TAR_OPTIONS='-b128 --warning=no-timestamp' tar "-xpo${1-}f" - &&
      case $(tar --version 2>&1) in *[Bb]usy*) find . ! -name . -type d -perm -1000 -exec chmod u-w,a-t {} + ;; esac
  else
    umask 077
    python3 -Ic 'import sys,tarfile as T
sys.tracebacklimit=0
t=T.open(fileobj=sys.stdin.buffer,mode="r|*",errorlevel=2)
t.extraction_filter=lambda m,p:m;t.chown=lambda*a,**k:0
for m in t:t.extract(m)'
  fi || exit
  # No tar minds an archive that is cut between two entries, so this file comes last.
  rm .condor_cod-end
)

# Writes the archives of one file or folder. A last archive tells how that went: it holds /dev/null
# if nothing was left out, and otherwise /dev/zero.
pack() (
  export TAR_OPTIONS='-Hgnu --no-unquote --numeric-owner' COPYFILE_DISABLE=1
  end=zero
  if [ -d "$1" ]; then
    archive "$1/." && end=null
  elif [ -f "$1" ]; then
    archive "$1" && end=null
  else
    echo "$1 is not a file or a folder" >&2
  fi
  cd /dev && archive "$end" && [ "$end" = null ]
)

# shellcheck disable=SC2016  # the inner shell expands these
archive() {
  if ! hasTools tar find xargs; then
    python3 -Ic 'import os,sys,tarfile as T
sys.tracebacklimit=0;T.pwd=T.grp=None;P=os.path
t=T.open(fileobj=sys.stdout.buffer,mode="w|",format=T.GNU_FORMAT);info=t.gettarinfo
t.gettarinfo=lambda n,a:info(P.realpath(n) if P.islink(n) and P.isfile(n) else n,a) or info(os.devnull,a)
with t:t.add(sys.argv[1])' "$1"
  elif [ -d "$1" ]; then
    # tar follows all links or none, so the links to files are sent again, as files.
    tar cf - "$1" && find "$1" -type l -exec sh -c \
      'for f; do [ ! -f "$f" ] || printf "%s\0" "$f"; done | xargs -0r tar chf -' sh {} +
  else
    tar chf - "$1"
  fi
}

# Passes on the first things that tar has said.
sayNotes() { [ ! -s "$own/notes" ] || head -n 10 "$own/notes" | cut -c 1-500 | sed 's/^/note /' >>"$own/status"; }

# packDownload INDEX PATH
packDownload() {
  result=packed
  if [ ! -e "$2" ]; then
    result=missing
  elif [ -r "$2" ] && { [ -f "$2" ] || { [ -d "$2" ] && [ -x "$2" ]; }; }; then
    (pack "$2") 2>"$own/notes" || result=failed
    sayNotes
  else
    result=unreadable
  fi
  say download "$1" "$result"
}
