"""HTCondor's Computing On Demand, in place of the ``htcondor.Claim`` that HTCondor 25 removed.

The calls go to one child process of the ``condor_cod`` command on PATH, which reads HTCondor's
configuration and finds the user's credentials. They go on a pipe, so ``ps`` shows no claim id.
"""

from __future__ import annotations

import atexit
import contextlib
import enum
import io
import itertools
import json
import math
import os
import queue
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, Protocol, Union

__all__ = [
    "Claim",
    "CodError",
    "CompletedJob",
    "HTCondorException",
    "HTCondorIOError",
    "HTCondorValueError",
    "VacateTypes",
    "claims",
    "detach",
    "request",
    "run",
    "run_each",
    "slots",
]

_Word = Union[str, "os.PathLike[str]"]
_Words = Union[_Word, Sequence[_Word]]
_Stream = Union[int, IO[Any], None]


class Ad(Protocol):
    """A dict, or a ClassAd of HTCondor's ``classad`` or ``classad2`` module."""

    def keys(self) -> Iterable[str]: ...

    def __getitem__(self, name: str, /) -> Any: ...


class VacateTypes(enum.IntEnum):
    """How to end a job: ``Graceful`` sends TERM and later KILL, ``Fast`` sends KILL at once."""

    Graceful = 1
    Fast = 2


class CodError(Exception):
    """Any failure of this module.

    ``reason`` is a stable name, such as ``"CLAIM_NOT_FOUND"``. ``claims_left`` has the public ids
    of claims that the call may have left on the startd. ``Claim.from_id`` accepts those.
    """

    def __init__(
        self, message: str, reason: str = "INTERNAL", claims_left: Sequence[str] = ()
    ) -> None:
        self.args = (message,)
        self.reason = reason
        self.claims_left = list(claims_left)


# The original's names and base classes, so that a script's "except" clauses still match.
HTCondorException = CodError


class HTCondorValueError(CodError, ValueError, RuntimeError):
    """The call was wrong, and nothing was sent."""


class HTCondorIOError(CodError, OSError, RuntimeError, ValueError):
    """The command failed."""


class CompletedJob(subprocess.CompletedProcess):  # type: ignore[type-arg]
    """How a job ended. After signal n its ``returncode`` is 128 + n, as in a shell.

    ``slot`` is where it ran. ``error`` is why a task of ``run_each`` has no whole result.
    """

    slot: str | None = None
    error: CodError | None = None


class Claim:
    """A claim on a startd, or the startd to request one from.

    At the end of a ``with`` block, the claim is released if it still exists.
    """

    def __init__(self, ad: Ad | None = None) -> None:
        """Takes the startd from the ad's ``MyAddress``, and any claim from its ``ClaimId``."""
        self._address: str | None = None
        self._id: str | None = None
        self._lease = -1
        self._process = os.getpid()
        if ad is not None:
            self._address = _text(ad, "MyAddress")
            self._id = _text(ad, "ClaimId") or _text(ad, "Capability")
            if self._address is None:
                raise HTCondorValueError(
                    "The ad has no MyAddress. With only a claim id, use Claim.from_id.",
                    "INVALID_AD",
                )

    @classmethod
    def from_id(cls, claim_id: str) -> Claim:
        """Returns the claim with this id, whichever process requested it. Sends nothing."""
        claim = cls()
        claim._id = claim_id.strip()
        if not claim._id:
            raise HTCondorValueError("The claim id is empty.", "INVALID_ID")
        return claim

    @property
    def id(self) -> str | None:
        """The whole claim id, with its secret key. None before a request and after a release."""
        return self._id

    def requestCOD(self, constraint: object = None, lease_duration: int = -1) -> None:
        """Claims a slot that matches the constraint, which is a ClassAd expression.

        The startd ends the claim if it is not renewed for ``lease_duration`` seconds. If that is
        negative, the claim lasts until it is released.
        """
        if self._address is None:
            raise HTCondorValueError(
                "This Claim has no startd. Make it from an ad with MyAddress.", "INVALID_ARGUMENT"
            )
        options = [f"--lease={lease_duration}"] if lease_duration >= 0 else []
        if constraint is not None:
            options.append("--requirements=" + _requirements(constraint))
        self._request(f"--address={self._address}", *options, lease=lease_duration)

    def activate(self, ad: Ad) -> None:
        """Starts the job that the ad describes, or that its ``JobKeyword`` names.

        If this object requested the claim with a lease, the job ends when that lease runs out.
        """
        with tempfile.TemporaryDirectory(prefix="condor_cod-") as folder:
            path = os.path.join(folder, "job")
            with open(path, "wb") as file:
                file.write(_utf8(_expression(ad)))
            lease = [f"--lease={self._lease}"] if self._lease > 0 else []
            self._send("activate", f"--jobad={path}", *lease)

    def suspend(self) -> None:
        """Stops the job's processes until ``resume``."""
        self._send("suspend")

    def resume(self) -> None:
        """Continues a suspended job."""
        self._send("resume")

    def renew(self) -> None:
        """Starts the lease again."""
        self._send("renew")

    def deactivate(self, vacate_type: int = VacateTypes.Graceful) -> None:
        """Ends the job, and keeps the claim for another."""
        self._send("deactivate", *_vacate_options(vacate_type))

    def release(self, vacate_type: int = VacateTypes.Graceful) -> None:
        """Ends any job, and gives the claim back."""
        self._send("release", *_vacate_options(vacate_type))
        self._id = None

    def delegateGSIProxy(self, filename: str | None = None) -> None:
        """Always fails, with the cause: startds from HTCondor 9.0 on accept no proxy."""
        self._send("delegate_proxy", *([] if filename is None else [f"--x509proxy={filename}"]))

    def wait(self, *states: str, timeout: float | None = None) -> str:
        """Waits until the claim is in one of these states, by default "idle", and returns which."""
        options = [f"--state={','.join(states)}"] if states else []
        options += [] if timeout is None else [f"--timeout={_seconds(timeout)}"]
        return str(self._send("wait", *options)["state"]).lower()

    @contextlib.contextmanager
    def keep_alive(self, lease_duration: int | None = None) -> Iterator[None]:
        """Renews the lease during a ``with`` block. At its end, fails if the claim was lost.

        ``lease_duration`` is needed if another object requested the claim.
        """
        lease = self._lease if lease_duration is None else lease_duration
        if lease <= 0:
            raise HTCondorValueError(
                "Give the lease that the claim was requested with.", "INVALID_ARGUMENT"
            )
        self.renew()
        renewals = self._call("renew", f"--keep-alive={lease}")
        renewals.start()
        try:
            yield
        finally:
            renewals.stop()
        if self._id is not None and self._process == os.getpid():
            if renewals.result.get("reason") != "CANCELLED":
                renewals.check()

    def attach(
        self,
        *,
        download: _Words = (),
        keep: bool = False,
        stdout: _Stream = None,
        stderr: _Stream = None,
        capture_output: bool = False,
        text: bool = False,
        check: bool = False,
    ) -> CompletedJob:
        """Waits for the job of ``detach``, and fetches its output and files, as ``run`` would.

        Then it removes the job's folder and releases the claim, unless ``keep``.
        """
        call = self._call("attach", *_each("download", download), *(["--keep"] if keep else []))
        return _Output(stdout, stderr, capture_output, text).of(call, ["attach"], None, check)

    def __enter__(self) -> Claim:
        self._process = os.getpid()
        return self

    def __exit__(self, *exception: object) -> None:
        # A fork that exits leaves the block too, but the claim is its parent's.
        if self._id is not None and self._process == os.getpid():
            self._send("release", "--if-exists")
            self._id = None

    def __repr__(self) -> str:
        """Shows the id without its key. The claim's owner can use that form as an id too."""
        if self._id is None:
            return f"Unclaimed startd at {self._address or ''}"
        public = re.match(r"<[^>]*>#\d+#\d+#", self._id)
        return f"Claim {public[0] if public else ''}..."

    def _request(self, *options: str, lease: int) -> None:
        call = _Call(["request", *options])
        try:
            call.run()
        finally:
            # Also after Ctrl-C, so that a claim that was granted can still be released.
            if call.result.get("ok"):
                self._id, self._lease = call.result["id"], lease

    def _send(self, verb: str, *options: str) -> dict[str, Any]:
        return self._call(verb, *options).run()

    def _call(self, verb: str, *options: str) -> _Call:
        return _Call([verb, "--id=-", *self._place(), *options], _utf8(self._known_id()))

    def _known_id(self) -> str:
        if self._id is None:
            raise HTCondorValueError(
                "No claim set for object. Call requestCOD first.", "INVALID_ARGUMENT"
            )
        return self._id

    def _place(self) -> list[str]:
        return [f"--address={self._address}"] if self._address else []


def request(**choice: object) -> Claim:
    """Claims the best slot of the pool, or this machine's if it has a startd.

    Here and below, ``choice`` takes ``constraint``, ``rank``, ``cpus``, ``free_only``, ``pool``,
    ``name``, ``address`` and ``lease_duration``, which mean what the command's options do.
    """
    claim = Claim()
    lease = choice.get("lease_duration")
    try:
        claim._request(*_choice(choice), lease=lease if isinstance(lease, int) else -1)
    except KeyboardInterrupt:
        claim.__exit__()  # Nobody would get the claim.
        raise
    return claim


def claims(*, mine: bool = False, **choice: object) -> list[dict[str, Any]]:
    """Returns the COD claims, with the keys of ``condor_cod list --json``."""
    return list(_Call(["list", *_choice(choice), *(["--mine"] if mine else [])]).run()["items"])


def slots(**choice: object) -> list[dict[str, Any]]:
    """Returns the slots in the order of choice, with the keys of ``condor_cod slots --json``."""
    return list(_Call(["slots", *_choice(choice)]).run()["items"])


def run(
    args: _Words,
    *,
    input: str | bytes | None = None,
    stdout: _Stream = None,
    stderr: _Stream = None,
    capture_output: bool = False,
    text: bool = False,
    check: bool = False,
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    cwd: _Word | None = None,
    upload: _Words = (),
    download: _Words = (),
    claim: Claim | None = None,
    **choice: object,
) -> CompletedJob:
    """Runs a program on a slot, in the manner of ``subprocess.run``. No shell sees ``args``.

    It runs in a scratch folder with the uploads, or else in the execute machine's folder ``cwd``.
    ``env`` adds to the job's variables. With an idle ``claim`` it runs there, and keeps the claim.
    """
    options = _choice(choice) + _program(timeout, env, cwd, upload, download)
    options += [] if input is None else ["--stdin"]
    options += [] if claim is None else [f"--id={claim._known_id()}", *claim._place()]
    if claim is not None and claim._lease > 0:
        options.append(f"--lease={claim._lease}")
    data = _utf8(input) if isinstance(input, str) else bytes(input or b"")
    call = _Call(["run", *options, "--", *_words(args)], data)
    return _Output(stdout, stderr, capture_output, text).of(call, args, timeout, check)


def detach(
    args: _Words,
    *,
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    cwd: _Word | None = None,
    upload: _Words = (),
    download: _Words = (),
    **choice: object,
) -> Claim:
    """Starts a program as ``run`` does, and leaves it running. See ``Claim.attach``."""
    options = _choice(choice) + _program(timeout, env, cwd, upload, download)
    with tempfile.TemporaryDirectory(prefix="condor_cod-") as folder:
        path = os.path.join(folder, "id")
        _Call(["run", f"--detach={path}", *options, "--", *_words(args)]).run()
        with open(path, encoding="utf-8") as file:
            return Claim.from_id(file.read())


def run_each(
    args: _Words,
    items: Iterable[object],
    *,
    count: int = 1,
    retries: int = 0,
    text: bool = False,
    check: bool = False,
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    cwd: _Word | None = None,
    upload: _Words = (),
    download: _Words = (),
    **choice: object,
) -> list[CompletedJob]:
    """Runs a task for each item, ``count`` at a time, with ``{}`` in ``args`` replaced by the item.

    Returns their results in order, with the output captured. Uploads are shared, and the downloads
    of the n-th item, from 1, go into the folder n. ``retries`` is for tasks whose machine is lost.
    """
    lines = [os.fsdecode(item) if isinstance(item, bytes) else str(item) for item in items]
    if any(re.search("[\0\r\n]", line) for line in lines):
        raise HTCondorValueError("An item cannot hold a line end or a NUL.", "INVALID_ARGUMENT")
    if not lines:
        return []
    options = _choice(choice) + _program(timeout, env, cwd, upload, download)
    options += ["--each=-", f"--count={min(count, len(lines))}", f"--retries={retries}"]
    words = _words(args)
    # The command drops a byte order mark, which must not be the first item's own.
    call = _Call(["run", *options, "--", *words], _utf8("\ufeff" + "\n".join(lines) + "\n"))
    output = _Output(None, None, True, text)
    call.relay = output.take
    call.start()
    call.wait()
    if len(call.result.get("tasks", ())) != len(lines):
        call.check()
    call.warn()
    jobs = [
        output.job([word.replace("{}", line) for word in words], task, task["line"])
        for line, task in zip(lines, call.result["tasks"])
    ]
    for job in jobs if check else ():
        if job.error:
            raise job.error
        job.check_returncode()
    return jobs


class _Output:
    """Where jobs' output goes, as ``subprocess.run`` takes it."""

    def __init__(self, stdout: _Stream, stderr: _Stream, capture: bool, text: bool) -> None:
        self._targets = {1: stdout, 2: stderr}
        if capture:
            self._targets = {1: subprocess.PIPE, 2: subprocess.PIPE}
        if any(isinstance(target, (io.StringIO, io.BytesIO)) for target in (stdout, stderr)):
            raise HTCondorValueError("Give a real file, or capture_output.", "INVALID_ARGUMENT")
        self._text = text
        self._kept: dict[tuple[int, int], bytearray] = defaultdict(bytearray)

    def take(self, line: int, stream: int, data: bytes) -> None:
        stream = 1 if self._targets[stream] == subprocess.STDOUT else stream
        target = self._targets[stream]
        if target == subprocess.PIPE:
            self._kept[line, stream] += data
        elif target != subprocess.DEVNULL:
            target = stream if target is None else target
            descriptor = target if isinstance(target, int) else target.fileno()
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)

    def of(self, call: _Call, args: _Words, timeout: float | None, check: bool) -> CompletedJob:
        """Runs the call of one job."""
        call.relay = self.take
        call.start()
        call.wait()
        if call.status == 124 and call.result.get("reason") == "TIMEOUT":
            late = self.job(args, call.result["claims"][0], 0)
            raise subprocess.TimeoutExpired(args, timeout or 0, late.stdout, late.stderr)
        call.check()
        job = self.job(args, {**call.result["claims"][0], "exitStatus": call.status}, 0)
        if check:
            job.check_returncode()
        return job

    def job(self, args: _Words, result: dict[str, Any], line: int) -> CompletedJob:
        status = 125 if result["exitStatus"] is None else result["exitStatus"]
        job = CompletedJob(args, status, self._captured(line, 1), self._captured(line, 2))
        job.slot = result["slot"]
        if not result["ok"]:
            job.error, job.returncode = _error(result), status or 1
        return job

    def _captured(self, line: int, stream: int) -> str | bytes | None:
        if self._targets[stream] != subprocess.PIPE:
            return None
        data = bytes(self._kept.pop((line, stream), b""))
        return io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace").read() if self._text else data


class _Call:
    """One command. Afterwards, ``result`` is the JSON that it printed, with a list as "items"."""

    def __init__(self, words: Sequence[str], stdin: bytes = b"") -> None:
        if any("\0" in word for word in words):
            raise HTCondorValueError("An argument cannot hold a NUL.", "INVALID_ARGUMENT")
        self.words = _utf8("\0".join([words[0], "--json", *words[1:]]))
        self.stdin = stdin
        self.relay: Callable[[int, int, bytes], None] = lambda line, stream, data: None
        self.result: dict[str, Any] = {}
        self.status = 1
        self.number = 0
        self.child: _Child | None = None
        self._printed = {b"o": bytearray(), b"e": bytearray()}
        self._relay_failure: Exception | None = None
        self._ended = threading.Event()

    def run(self) -> dict[str, Any]:
        self.start()
        self.wait()
        self.check()
        return self.result

    def start(self) -> None:
        try:
            _Child.send(self)
        except BaseException:
            self.stop()
            raise

    def wait(self) -> None:
        try:
            self._await_end()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Does what TERM does to the command, and waits until it has cleaned up."""
        if self.child is not None:
            self.child.stop(self)
            self._await_end()

    def check(self) -> None:
        if self._relay_failure is not None:
            raise HTCondorIOError(
                f"Cannot write the job's output: {self._relay_failure}", "FILE_ERROR"
            ) from self._relay_failure
        if not self.result:
            raise HTCondorIOError(
                f"condor_cod gave no result (exit status {self.status}). {self._errors()}".strip()
            )
        if not self.result["ok"]:
            raise _error(self.result)
        self.warn()

    def warn(self) -> None:
        for warning in re.findall(r"^WARNING: (.*?)\r?$", self._errors(), re.MULTILINE):
            warnings.warn(warning, RuntimeWarning)

    def take(self, kind: bytes, number: int, data: bytes) -> None:
        """Is given each frame of the answer, on the child's reader thread."""
        if kind in self._printed:
            self._printed[kind] += data
        elif kind == b"x":
            with contextlib.suppress(ValueError):
                result = json.loads(self._printed[b"o"])
                self.result = {"ok": True, "items": result} if isinstance(result, list) else result
            self.status = number
            self._ended.set()
        elif self._relay_failure is None and self.child is not None:
            try:
                self.relay(number, int(kind), data)
            except Exception as failure:  # The thread must go on for the other calls.
                self._relay_failure = failure
                self.child.stop(self)

    def _await_end(self) -> None:
        # After a fork no answer comes here. And on Windows only a timed wait sees Ctrl-C.
        while self.child and self.child.parent == os.getpid() and not self._ended.wait(0.2):
            pass

    def _errors(self) -> str:
        return self._printed[b"e"].decode("utf-8", "replace")


class _Child:
    """The ``condor_cod`` process. It ends when its input does, so it cannot outlive its parent.

    Only its two threads use the pipes, so Ctrl-C never leaves half a frame there.
    """

    _HEADER = struct.Struct(">IcII")
    _lock = threading.Lock()
    _numbers = itertools.count(1)
    _alive: list[_Child] = []

    @classmethod
    def send(cls, call: _Call) -> None:
        """Starts the call. A child keeps its first environment, so a change takes a new one."""
        with cls._lock:
            inherited = _inherited()
            for old in cls._alive:
                if old._inherited != inherited or old._process.poll() is not None:
                    old._retire()
            child = next((each for each in cls._alive if each._inherited), None) or cls(inherited)
            call.number = next(cls._numbers)
            header = cls._HEADER.pack(call.number, b"S", len(call.words), len(call.stdin))
            frame = header + call.words + call.stdin
            child._calls[call.number] = call
            child._frames.put(frame)
            call.child = child

    @classmethod
    def end_all(cls) -> None:
        children = list(cls._alive)
        for child in children:
            child._frames.put(None)
        for child in children:
            child._process.wait()

    @classmethod
    def forget_all(cls) -> None:
        """After a fork: the children are the parent's, and must see their input end with it."""
        for child in cls._alive:
            child._input.close()
            child._process.returncode = 0
        cls._lock, cls._alive = threading.Lock(), []

    def __init__(self, inherited: object) -> None:
        # The wheel brings a command of its own. On Windows, "which" finds condor_cod.cmd.
        own = os.path.join(os.path.dirname(__file__), "condor_cod_program", "bin")
        program = shutil.which("condor_cod", path=own) or shutil.which("condor_cod")
        errors = tempfile.TemporaryFile()
        try:
            self._process = subprocess.Popen(
                [program or "condor_cod", "--calls-on-stdin"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                # A terminal's Ctrl-C is for the call that it interrupts, not for all of them.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            errors.close()
            raise HTCondorIOError(
                f"Cannot run condor_cod: {error.strerror}. Check that it is on PATH.", "FILE_ERROR"
            ) from error
        assert self._process.stdin is not None and self._process.stdout is not None
        self.parent = os.getpid()
        self._input = self._process.stdin
        self._inherited: object = inherited
        self._calls: dict[int, _Call] = {}
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._write, name="condor_cod", daemon=True).start()
        threading.Thread(
            target=self._read, args=(self._process.stdout, errors), name="condor_cod", daemon=True
        ).start()
        _Child._alive.append(self)

    def stop(self, call: _Call) -> None:
        self._frames.put(self._HEADER.pack(call.number, b"T", 0, 0))

    def _retire(self) -> None:
        """It gets no more calls, and ends with the last one that it has."""
        self._inherited = None
        if not self._calls:
            self._frames.put(None)

    def _write(self) -> None:
        with self._input, contextlib.suppress(OSError):  # The reader reports a child that has died.
            for frame in iter(self._frames.get, None):
                rest = memoryview(frame)
                while rest:
                    rest = rest[self._input.write(rest):]

    def _read(self, pipe: io.RawIOBase, errors: IO[bytes]) -> None:
        with io.BufferedReader(pipe) as answers:
            # A wrapper or the JVM may print something first.
            if b"condor_cod takes calls\n" in answers:
                while len(header := answers.read(self._HEADER.size)) == self._HEADER.size:
                    number, kind, detail, size = self._HEADER.unpack(header)
                    self._hand_on(number, kind, detail, answers.read(size))
        with _Child._lock:
            self._inherited = None
        self._frames.put(None)
        status = self._process.wait()
        with errors:
            errors.seek(0)
            last_words = errors.read()
        for number in list(self._calls):
            self._hand_on(number, b"e", 0, last_words)
            self._hand_on(number, b"x", status, b"")
        with _Child._lock:
            _Child._alive = [child for child in _Child._alive if child is not self]

    def _hand_on(self, number: int, kind: bytes, detail: int, data: bytes) -> None:
        call = self._calls.get(number)
        if kind == b"x":
            with _Child._lock:
                del self._calls[number]
                if self._inherited is None:
                    self._retire()
        if call is not None:
            call.take(kind, detail, data)


atexit.register(_Child.end_all)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_Child.forget_all)


def _inherited() -> object:
    """Returns what a new child would get from this process."""
    user = os.geteuid() if sys.platform != "win32" else None
    variables = dict(getattr(os.environ, "_data", os.environ))  # Undecoded, which is much faster.
    return variables, user, os.stat(".")[1:3]  # The folder's inode and device.


def _error(result: Mapping[str, Any]) -> CodError:
    return HTCondorIOError(result["message"], result["reason"], result["claimsLeft"] or ())


def _utf8(text: str) -> bytes:
    try:
        return text.encode("utf-8")
    except UnicodeEncodeError:
        raise HTCondorValueError(
            "A path or other text has bytes that are not UTF-8.", "INVALID_ARGUMENT"
        ) from None


def _choice(choice: Mapping[str, object]) -> list[str]:
    options = []
    for name, value in choice.items():
        if name not in "constraint rank cpus free_only pool name address lease_duration".split():
            raise HTCondorValueError(f"There is no option {name!r}.", "INVALID_ARGUMENT")
        elif value is None or (name, value) in (("free_only", False), ("lease_duration", -1)):
            continue
        elif name == "free_only":
            options.append("--free-only")
        elif name in ("constraint", "rank"):
            options.append(f"--{name.replace('constraint', 'requirements')}={_requirements(value)}")
        else:
            options.append(f"--{name.replace('_duration', '')}={value}")
    return options


def _program(
    timeout: float | None,
    env: Mapping[str, str] | None,
    cwd: _Word | None,
    upload: _Words,
    download: _Words,
) -> list[str]:
    return [
        "--scratch" if cwd is None else f"--directory={os.fsdecode(cwd)}",
        *([] if timeout is None else [f"--time-limit={_seconds(timeout)}"]),
        *(f"--env={name}={value}" for name, value in (env or {}).items()),
        *_each("upload", upload),
        *_each("download", download),
    ]


def _each(option: str, values: _Words) -> list[str]:
    return [f"--{option}={value}" for value in _words(values)]


def _words(words: _Words) -> list[str]:
    each = [words] if isinstance(words, (str, bytes, os.PathLike)) else words
    try:
        return [os.fsdecode(word) for word in each]
    except TypeError as error:
        raise HTCondorValueError(f"Give text or paths: {error}.", "INVALID_ARGUMENT") from None


def _seconds(time: float) -> int:
    """Returns whole seconds, and never 0, which to the command means no limit."""
    return max(1, math.ceil(time))


def _vacate_options(vacate_type: int) -> list[str]:
    if vacate_type not in list(VacateTypes):
        raise HTCondorValueError(f"{vacate_type!r} is not one of VacateTypes.", "INVALID_ARGUMENT")
    return ["--fast"] if vacate_type == VacateTypes.Fast else []


def _text(ad: Ad, name: str) -> str | None:
    """Returns the attribute's string. As in any ClassAd, the case of its name does not matter."""
    for key in ad.keys():
        if key.lower() == name.lower():
            value = ad[key]
            value = value.eval() if hasattr(value, "eval") else value
            return value if isinstance(value, str) and value else None
    return None


def _requirements(constraint: object) -> str:
    """Returns the constraint in the syntax of the command's option.

    There a backslash in a string is no escape, as it is in Python's ClassAds. So such a string
    goes inside ``eval``, which reads it in the same way as they do.
    """

    def keep_escapes(quoted: re.Match[str]) -> str:
        if quoted[0].startswith('"') and "\\" in quoted[0]:
            return 'eval("' + quoted[0].replace('"', '\\"') + '")'
        return quoted[0]

    text = constraint if isinstance(constraint, str) else _expression(constraint)
    return re.sub(r"""(["'])(?:\\.|(?!\1)[^\\])*\1""", keep_escapes, text)


def _expression(value: object) -> str:
    """Returns a Python value in ClassAd syntax. A str is always text, never an expression."""
    if value is None:
        return "undefined"
    if type(value).__module__.startswith("classad"):
        # classad.Value.Undefined and Error have a name. Ads and expressions print themselves.
        return str(getattr(value, "name")).lower() if isinstance(value, int) else repr(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f'real("{float(value)}")'
    if isinstance(value, (str, os.PathLike)):
        return '"' + re.sub(r'[\x00-\x1f"\\]', _octal, os.fsdecode(value)) + '"'
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(_expression, value)) + "}"
    if isinstance(value, Mapping):
        return "[" + "; ".join(f"{_name(k)} = {_expression(v)}" for k, v in value.items()) + "]"
    raise HTCondorValueError(f"A ClassAd cannot hold a {type(value).__name__}.", "INVALID_AD")


def _octal(character: re.Match[str]) -> str:
    return f"\\{ord(character[0]):03o}"


def _name(key: object) -> str:
    if isinstance(key, str) and key.isascii() and key.isidentifier():
        return key
    raise HTCondorValueError(f"{key!r} cannot be the name of an attribute.", "INVALID_AD")
