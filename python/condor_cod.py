"""HTCondor's Computing On Demand, in place of the ``htcondor.Claim`` that HTCondor 25 removed.

Each method runs the ``condor_cod`` command on PATH, which reads HTCondor's configuration and
finds the user's credentials. Claim ids go to it on standard input, so ``ps`` never shows them.
"""

from __future__ import annotations

import enum
import json
import math
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

__all__ = [
    "Claim",
    "CodError",
    "HTCondorException",
    "HTCondorIOError",
    "HTCondorValueError",
    "VacateTypes",
]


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


class Claim:
    """A claim on a startd, or the startd to request one from.

    At the end of a ``with`` block, the claim is released if it still exists.
    """

    def __init__(self, ad: Ad | None = None) -> None:
        """Takes the startd from the ad's ``MyAddress``, and any claim from its ``ClaimId``."""
        self._address: str | None = None
        self._id: str | None = None
        self._lease = -1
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
        command = _Command("request", f"--address={self._address}", *options)
        try:
            command.run()
        finally:
            # Also after Ctrl-C, so that a claim that was granted can still be released.
            if command.result.get("ok"):
                self._id, self._lease = command.result["id"], lease_duration

    def activate(self, ad: Ad) -> None:
        """Starts the job that the ad describes, or that its ``JobKeyword`` names.

        If this object requested the claim with a lease, the job ends when that lease runs out.
        """
        with tempfile.TemporaryDirectory(prefix="condor_cod-") as folder:
            path = os.path.join(folder, "job")
            with open(path, "w", encoding="utf-8") as file:
                file.write(_expression(ad))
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

    def __enter__(self) -> Claim:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._id is not None:
            self._send("release", "--if-exists")
            self._id = None

    def __repr__(self) -> str:
        """Shows the id without its key. The claim's owner can use that form as an id too."""
        if self._id is None:
            return f"Unclaimed startd at {self._address or ''}"
        public = re.match(r"<[^>]*>#\d+#\d+#", self._id)
        return f"Claim {public[0] if public else ''}..."

    def _send(self, verb: str, *options: str) -> None:
        if self._id is None:
            raise HTCondorValueError(
                "No claim set for object. Call requestCOD first.", "INVALID_ARGUMENT"
            )
        address = [f"--address={self._address}"] if self._address else []
        _Command(verb, "--id=-", *address, *options).run(self._id)


class _Command:
    """One run of ``condor_cod``. Afterwards, ``result`` is the JSON object that it printed."""

    def __init__(self, verb: str, *options: str) -> None:
        self._argv = ["condor_cod", verb, "--json", *options]
        self.result: dict[str, Any] = {}

    def run(self, stdin: str = "") -> None:
        with self._start() as process:
            try:
                out, err = process.communicate(stdin)
            except BaseException:
                # TERM lets the command release a claim that it cannot deliver. KILL would not.
                process.terminate()
                self._read(process.communicate()[0])
                raise
        self._read(out)
        if not self.result:
            raise HTCondorIOError(
                f"condor_cod gave no result (exit status {process.returncode}). {err}".strip()
            )
        if not self.result["ok"]:
            raise HTCondorIOError(
                self.result["message"], self.result["reason"], self.result["claimsLeft"] or ()
            )
        for warning in re.findall(r"^WARNING: (.*)", err, re.MULTILINE):
            warnings.warn(warning, RuntimeWarning)

    def _start(self) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                self._argv, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace"
            )
        except OSError as error:
            raise HTCondorIOError(
                f"Cannot run condor_cod: {error.strerror}. Check that it is on PATH.", "FILE_ERROR"
            ) from error

    def _read(self, out: str) -> None:
        try:
            result = json.loads(out)
        except ValueError:
            return
        if isinstance(result, dict) and "ok" in result:
            self.result = result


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
