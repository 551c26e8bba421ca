#!/usr/bin/perl
# What the random programs are made of. It is Perl so that it is the same whichever coreutils the machine has.
#
#   tool write SEED SIZE CHUNK   writes SIZE bytes that depend on SEED, CHUNK at a time
#   tool read COUNT              reads no more than COUNT bytes, and prints their number and digest
#   tool make (KIND PATH MODE TIME MORE)…   makes a tree. MORE is a file's size or a link's target
#   tool list PATH               prints a tree's names, modes, times and digests
#   tool process                 prints how its parent was started
use strict;

sub digest { require Digest::MD5; Digest::MD5::md5_hex($_[0]) }

sub slurp { open my $in, '<', $_[0] or die "$_[0]: $!\n"; local $/; <$in> // '' }

# The blocks are numbered, so that one which is lost, repeated or moved shows.
sub bytes {
  my ($seed, $size) = @_;
  srand $seed;
  my $block = pack 'N*', map { rand 2**32 } 1 .. 1021;
  substr join('', map { pack('N', $_) . $block } 0 .. $size / 4088), 0, $size;
}

sub write_bytes {
  my ($seed, $size, $chunk) = @_;
  my $bytes = bytes($seed, $size);
  for (my $at = 0; $at < $size;) { $at += syswrite(STDOUT, $bytes, $chunk, $at) // die "write: $!\n" }
}

sub read_bytes {
  my ($count, $bytes) = ($_[0], '');
  while (my $wanted = $count - length $bytes) {
    (sysread(STDIN, $bytes, $wanted < 65536 ? $wanted : 65536, length $bytes) // die "read: $!\n") or last;
  }
  print length $bytes, ' ', digest($bytes), "\n";
}

sub make {
  require Time::HiRes;
  my @made;
  while (my ($kind, $path, $mode, $time, $more) = splice @_, 0, 5) {
    my $out;
    ( $kind eq 'folder' ? mkdir $path
    : $kind eq 'file' ? open($out, '>', $path) && print({$out} bytes($time, $more)) && close $out
    : $kind eq 'link' ? symlink $more, $path
    : $kind eq 'hardlink' ? link $more, $path
    : system('mkfifo', $path) == 0) or die "$path: $!\n";
    unshift @made, [$path, oct $mode, $time] if $kind =~ /^(folder|file)$/;
  }
  for (@made) {
    my ($path, $mode, $time) = @$_;
    chmod($mode, $path) && Time::HiRes::utime($time, $time, $path) or die "$path: $!\n";
  }
}

sub list {
  my $path = shift;
  my @status = lstat $path or die "$path: $!\n";
  my $isFolder = -d _;
  printf "%o %d %s %s\n", @status[2, 9], -f _ ? digest(slurp($path)) : '-', $path =~ s/\n/\\n/gr;
  return unless $isFolder;
  opendir my $folder, $path or die "$path: $!\n";
  list("$path/$_") for sort grep { !/\A\.\.?\z/ } readdir $folder;
}

sub process {
  my $parent = getppid;
  my ($group, $session) = slurp("/proc/$parent/stat") =~ /.*\) \S+ \d+ (\d+) (\d+)/;
  print 'leads its group and session: ', $group == $parent && $session == $parent ? "yes\n" : "no\n";
  printf "umask %o\n", umask;
  # The last eight digits are the 31 ordinary signals, and one that the C library keeps.
  my $status = slurp("/proc/$$/status");
  printf "%s %x\n", $1, hex($2) & 0x7fffffff while $status =~ /^(SigIgn|SigBlk):\s*\w{8}(\w{8})/mg;
  print 'writes to ', -p STDOUT ? "a pipe\n" : "something else\n";
}

my %commands = (write => \&write_bytes, read => \&read_bytes, make => \&make, list => \&list, process => \&process);
my $command = shift;
$commands{$command}->(@ARGV);
