"""The module against a stub startd. It needs condor_cod on PATH and the module on PYTHONPATH."""

from __future__ import annotations

import json
import os
import pickle
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from condor_cod import Claim, CodError, HTCondorIOError, HTCondorValueError, VacateTypes

MADE_UP_ID = "<192.0.2.7:9618?CCBID=192.0.2.8:9618#1>#1563927560#415#key"


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("The condition never held.")
        time.sleep(0.02)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    @contextmanager
    def fails(self, reason: str, text: str = "", kind: type[CodError] = CodError) -> Iterator[None]:
        with self.assertRaises(kind) as caught:
            yield
        self.assertEqual(caught.exception.reason, reason)
        self.assertIn(text, str(caught.exception))

    @contextmanager
    def command(self, script: str) -> Iterator[None]:
        """Puts a shell script on PATH in place of condor_cod."""
        file = self.folder / "condor_cod"
        file.write_text(f"#!/bin/sh\ncd '{self.folder}'\n{script}\n")
        file.chmod(0o700)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"):
            yield


class AgainstTheStub(Case):
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        stub = subprocess.Popen(["condor_cod", "stub", "--json"], stdout=subprocess.PIPE)
        cls.addClassCleanup(stub.communicate)
        cls.addClassCleanup(stub.terminate)
        assert stub.stdout is not None
        cls.address = json.loads(stub.stdout.readline())["startd"]

    def claims(self) -> list[dict[str, Any]]:
        listing = ["condor_cod", "list", "--json", "--address", self.address]
        return list(json.loads(subprocess.check_output(listing)))

    def start(self, claim: Claim, script: str, **more: object) -> None:
        (self.folder / "script").write_text(script)
        claim.activate({"Cmd": Path("/bin/sh"), "Arguments": "script", "Iwd": self.folder, **more})

    def written(self, name: str) -> str:
        file = self.folder / name
        wait_until(lambda: file.exists() and file.read_bytes().endswith(b"\n"))
        return file.read_text("utf-8")

    def test_controls_the_jobs_processes(self) -> None:
        script = "trap 'echo >term; exit' TERM; echo $$ >pid; while :; do sleep 0.1; done"
        with Claim({"myaddress": self.address}) as claim:
            claim.requestCOD(True, 600)
            self.start(claim, script)
            status = Path("/proc", self.written("pid").strip(), "status")
            claim.suspend()
            self.assertIn("(stopped)", status.read_text())
            claim.resume()
            self.assertNotIn("(stopped)", status.read_text())
            claim.deactivate(VacateTypes.Fast)
            self.assertFalse((self.folder / "term").exists())

            (self.folder / "pid").unlink()
            self.start(claim, script)
            self.written("pid")
            claim.release()
            self.assertTrue((self.folder / "term").exists())
            self.assertIsNone(claim.id)

    def test_text_stays_text(self) -> None:
        text = 'é 中 "; Cmd = "/bin/false"; X = "\\n \\\t\n\\'
        values = {"List": [1, 2.5, float("inf"), None, True], "Nested": {"A": "b"}}
        with Claim({"MyAddress": self.address}) as claim:
            claim.requestCOD(r'''size("a\\b\"\n\\") == 6 &&
                                 SlotID == 2''')
            self.assertTrue(self.claims()[0]["slot"].startswith("slot2"))
            self.start(claim, "printenv T >t; mv t text", Environment=f"'T={text}'", **values)
            self.assertEqual(self.written("text"), text + "\n")

    def test_a_with_block_releases_after_an_exception(self) -> None:
        with self.assertRaises(KeyError), Claim({"MyAddress": self.address}) as claim:
            claim.requestCOD()
            self.assertEqual(len(self.claims()), 1)
            raise KeyError
        self.assertEqual(self.claims(), [])

    def test_another_object_releases_by_the_id(self) -> None:
        with Claim({"MyAddress": self.address}) as claim:
            claim.requestCOD()
            Claim.from_id(f"{claim.id}\n").release()
            with self.fails("CLAIM_NOT_FOUND", kind=HTCondorIOError):
                claim.renew()

    def test_failures_carry_the_reason(self) -> None:
        with Claim({"MyAddress": self.address}) as claim:
            with self.fails("NO_MATCHING_SLOT"):
                claim.requestCOD("-1 > 0")
            with self.fails("INVALID_AD"):
                claim.requestCOD("Cpus >")
            claim.requestCOD()
            with self.fails("INVALID_AD", "Cmd"):
                claim.activate({"Arguments": "1"})
            (self.folder / "proxy").write_text("proxy")
            with self.fails("UNSUPPORTED"):
                claim.delegateGSIProxy(str(self.folder / "proxy"))
        with self.fails("INVALID_ID"):
            Claim.from_id("nonsense").renew()


class WithoutAStartd(Case):
    def test_the_id_is_on_standard_input_alone(self) -> None:
        claim = Claim({"MyAddress": "<192.0.2.7:9618>", "Capability": MADE_UP_ID})
        with self.command("""echo "$@" >>seen; env >>seen; cat >>input; echo '{"ok":true}'"""):
            claim.activate({"Cmd": "/bin/true"})
            for step in (claim.suspend, claim.resume, claim.renew, claim.deactivate, claim.release):
                step()
        self.assertEqual((self.folder / "input").read_text(), MADE_UP_ID * 6)
        self.assertFalse("#415#" in (self.folder / "seen").read_text())

    def test_activates_with_the_lease_of_the_request(self) -> None:
        claim = Claim({"MyAddress": "<192.0.2.7:9618>"})
        with self.command("""echo "$@" >seen; echo '{"ok":true,"id":"id"}'"""):
            for lease, options in ((90, ["--lease=90"]), (-1, [])):
                claim.requestCOD(lease_duration=lease)
                claim.activate({"Cmd": "/bin/true"})
                words = (self.folder / "seen").read_text().split()
                self.assertEqual([word for word in words if "--lease" in word], options)

    def test_prints_no_key(self) -> None:
        self.assertEqual(str(Claim.from_id(MADE_UP_ID)), f"Claim {MADE_UP_ID[:-3]}...")
        self.assertEqual(repr(Claim.from_id("damaged#key")), "Claim ...")

    def test_keeps_a_claim_that_is_granted_during_an_interrupt(self) -> None:
        grant = json.dumps({"ok": True, "id": MADE_UP_ID})
        claim = Claim({"MyAddress": "<192.0.2.7:9618>"})
        (self.folder / "grant").write_text(grant)
        previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGUSR1, previous)
        script = "trap 'cat grant; exit' TERM; cat; kill -USR1 $PPID; while :; do sleep 0.1; done"
        with self.command(script), self.assertRaises(KeyboardInterrupt):
            claim.requestCOD()
        self.assertEqual(claim.id, MADE_UP_ID)

    def test_passes_on_warnings_and_claims_left(self) -> None:
        claim = Claim.from_id(MADE_UP_ID)
        with self.command("""echo 'WARNING: Take care.' >&2; echo '{"ok":true}'"""):
            with self.assertWarnsRegex(RuntimeWarning, "^Take care.$"):
                claim.renew()
        failure = {"ok": False, "reason": "OUTCOME_UNKNOWN", "message": "m", "claimsLeft": ["c"]}
        with self.command(f"echo '{json.dumps(failure)}'"), self.assertRaises(CodError) as caught:
            claim.renew()
        copy = pickle.loads(pickle.dumps(caught.exception))  # as multiprocessing does
        self.assertEqual(str(copy), "m")
        self.assertEqual((copy.reason, copy.claims_left), ("OUTCOME_UNKNOWN", ["c"]))

    def test_says_why_the_command_cannot_run(self) -> None:
        claim = Claim.from_id(MADE_UP_ID)
        with mock.patch.dict(os.environ, PATH=str(self.folder)), self.fails("FILE_ERROR", "PATH"):
            claim.renew()
        with self.command("echo 'found no java' >&2; exit 1"):
            with self.fails("INTERNAL", "(exit status 1). found no java"):
                claim.renew()

    def test_refuses_wrong_calls(self) -> None:
        claim = Claim.from_id(MADE_UP_ID)
        calls: list[tuple[str, str, Callable[[], object]]] = [
            ("INVALID_AD", "MyAddress", lambda: Claim({"ClaimId": MADE_UP_ID})),
            ("INVALID_ID", "empty", lambda: Claim.from_id(" ")),
            ("INVALID_ARGUMENT", "requestCOD", Claim().suspend),
            ("INVALID_ARGUMENT", "MyAddress", claim.requestCOD),
            ("INVALID_ARGUMENT", "VacateTypes", lambda: claim.release(7)),
            ("INVALID_AD", "a = 1; b", lambda: claim.activate({"a = 1; b": 2})),
            ("INVALID_AD", "set", lambda: claim.activate({"Cmd": {1}})),
        ]
        with self.command("exit 1"):
            for reason, text, call in calls:
                with self.subTest(text), self.fails(reason, text, HTCondorValueError):
                    call()


if __name__ == "__main__":
    unittest.main()
