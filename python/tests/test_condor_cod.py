"""The module against a stub startd. It needs condor_cod on PATH and the module on PYTHONPATH."""

from __future__ import annotations

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import condor_cod
from condor_cod import Claim, CodError, HTCondorIOError, HTCondorValueError, VacateTypes

MADE_UP_ID = "<192.0.2.7:9618?CCBID=192.0.2.8:9618#1>#1563927560#415#key"

# Stands for condor_cod: it runs the shell script beside it for each call, with TERM for a stop.
FAKE = """
import os, struct, subprocess, sys, threading
HEADER = struct.Struct(">IcII")

def answer(call, script, stdin):
    out, err = script.communicate(stdin)
    for kind, data in (b"o", out), (b"e", err), (b"x", b""):
        os.write(1, HEADER.pack(call, kind, script.returncode, len(data)) + data)

print("condor_cod takes calls", flush=True)
while header := sys.stdin.buffer.read(HEADER.size):
    call, kind, *sizes = HEADER.unpack(header)
    words, stdin = map(sys.stdin.buffer.read, sizes)
    if kind == b"S":
        script = subprocess.Popen(
            ["sh", sys.argv[0] + ".sh", *words.split(bytes(1))], stdin=-1, stdout=-1, stderr=-1)
        threading.Thread(target=answer, args=(call, script, stdin)).start()
    else:
        script.terminate()
"""


def children(parent: int) -> list[int]:
    """Returns the live processes that take that parent's calls."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if b"--calls-on-stdin" in (process / "cmdline").read_bytes():
                if f"PPid:\t{parent}\n" in (process / "status").read_text():
                    found.append(int(process.name))
        except OSError:
            pass
    return found


def has_ended(pid: int) -> bool:
    try:
        return not Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return True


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
        """Has a shell script answer each call in place of condor_cod."""
        (self.folder / "condor_cod.sh").write_text(f"cd '{self.folder}'\n{script}\n")
        file = self.folder / "condor_cod"
        file.write_text(f"#!{sys.executable}\n{FAKE}")
        file.chmod(0o700)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"):
            yield


class AgainstTheStub(Case):
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        stub = subprocess.Popen(
            ["condor_cod", "stub", "--json", "--shared-port"], stdout=subprocess.PIPE
        )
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

    def enter_folder(self) -> None:
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def test_run_is_like_subprocess_run_with_files(self) -> None:
        self.enter_folder()
        Path("up").write_text("up")
        job = condor_cod.run(
            ["sh", "-c", "cat; echo WARNING: $V >&2; cp up down; exit 3"],
            input=bytes(range(256)) * 999,
            capture_output=True,
            env={"V": "é"},
            upload=Path("up"),
            download=["down"],
            address=self.address,
        )
        self.assertEqual((job.returncode, job.stderr), (3, "WARNING: é\n".encode()))
        self.assertEqual(job.stdout, bytes(range(256)) * 999)
        self.assertEqual((Path("down").read_text(), (job.slot or "")[:4]), ("up", "slot"))
        with condor_cod.request(address=self.address, lease_duration=60) as claim:
            with open("out", "wb") as out, self.assertRaises(subprocess.CalledProcessError):
                condor_cod.run(["sh", "-c", "echo a; exit 1"], stdout=out, check=True, claim=claim)
            with self.assertRaises(subprocess.TimeoutExpired):
                condor_cod.run(["sleep", "600"], timeout=0.5, claim=claim)
            with self.fails("JOB_NOT_STARTED"):
                condor_cod.run("absent", claim=claim)
            with open("/dev/full", "wb") as full, self.fails("FILE_ERROR", "No space"):
                condor_cod.run("yes", stdout=full, claim=claim)
            self.assertEqual(claim.wait(), "idle")
        self.assertEqual(Path("out").read_text(), "a\n")

    def test_run_each_gives_each_items_own_result(self) -> None:
        command = ["sh", "-c", "echo out {}; echo err {} >&2; exit {}"]
        jobs = condor_cod.run_each(command, range(5), count=2, text=True, address=self.address)
        self.assertEqual(
            [(job.returncode, job.stdout, job.stderr, job.error) for job in jobs],
            [(n, f"out {n}\n", f"err {n}\n", None) for n in range(5)],
        )
        with self.fails("JOB_NOT_STARTED", "absent"):
            condor_cod.run_each("{}", ["true", "absent"], check=True, address=self.address)
        with self.fails("NO_MATCHING_SLOT"):
            condor_cod.run_each("{}", ["true"], constraint="false", address=self.address)

    def test_attaches_to_a_detached_job_by_its_id(self) -> None:
        started = condor_cod.detach(["sh", "-c", "echo later; exit 4"], address=self.address)
        job = Claim.from_id(started.id or "").attach(capture_output=True, text=True)
        self.assertEqual((job.returncode, job.stdout), (4, "later\n"))
        self.assertEqual(self.claims(), [])

    def test_keeps_one_claim_alive_while_another_expires(self) -> None:
        self.assertEqual(condor_cod.slots(address=self.address)[0]["codClaims"], 0)
        with condor_cod.request(address=self.address, lease_duration=6) as kept, kept.keep_alive():
            left = condor_cod.request(address=self.address, lease_duration=7)
            self.assertEqual(left.wait("gone", timeout=120), "gone")
            self.assertEqual(len(condor_cod.claims(mine=True, address=self.address)), 1)

    def test_threads_share_one_child_which_is_replaced_if_it_dies(self) -> None:
        def cycle(_: int) -> None:
            condor_cod.request(address=self.address).release()

        for _ in range(2):
            with ThreadPoolExecutor(8) as threads:
                list(threads.map(cycle, range(40)))
            wait_until(lambda: len(children(os.getpid())) == 1)
            [child] = children(os.getpid())
            os.kill(child, signal.SIGKILL)
            wait_until(lambda: not Path(f"/proc/{child}").exists())

    def test_the_next_call_sees_a_new_environment_and_folder(self) -> None:
        self.assertEqual(condor_cod.claims(address=self.address), [])
        with mock.patch.dict(os.environ, CONDOR_CONFIG="config"):
            with self.assertRaises(CodError):
                condor_cod.claims(address=self.address)
            (self.folder / "config").write_text("")
            self.enter_folder()
            self.assertEqual(condor_cod.claims(address=self.address), [])

    def test_a_job_ends_with_its_caller_though_a_fork_lives_on(self) -> None:
        script = """if True:
            import os, sys, condor_cod
            condor_cod.claims(address=sys.argv[1])
            if os.fork() == 0:
                condor_cod.claims(address=sys.argv[1])
                sys.exit(sys.stdin.read() or 0)
            condor_cod.run(["sh", "-c", "echo $$; exec sleep 600"], address=sys.argv[1])
        """
        for end in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(end), subprocess.Popen(
                [sys.executable, "-c", script, self.address],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as caller:
                assert caller.stdout is not None
                job = int(caller.stdout.readline())
                [child] = children(caller.pid)
                caller.send_signal(end)
                wait_until(lambda: has_ended(child))
                self.assertTrue(has_ended(job))
                self.assertEqual(self.claims(), [])

    def test_a_fork_that_leaves_a_with_block_keeps_the_claim(self) -> None:
        with condor_cod.request(address=self.address) as claim:
            if (fork := os.fork()) == 0:
                try:
                    claim.__exit__()
                finally:
                    os._exit(0)
            os.waitpid(fork, 0)
            claim.renew()
        self.assertEqual(self.claims(), [])

    def test_takes_a_constraint_too_long_for_a_command_line(self) -> None:
        with Claim({"MyAddress": self.address}) as claim:
            claim.requestCOD(" && ".join(f'Name != "machine-number-{n}"' for n in range(6000)))
            self.assertEqual(len(self.claims()), 1)


class WithoutAStartd(Case):
    def test_the_id_is_in_no_argument_or_variable(self) -> None:
        claim = Claim({"MyAddress": "<192.0.2.7:9618>", "Capability": MADE_UP_ID})
        with self.command("""echo "$@" >>seen; env >>seen; cat >>input; echo '{"ok":true}'"""):
            claim.activate({"Cmd": "/bin/true"})
            for step in (claim.suspend, claim.resume, claim.renew):
                step()
            claim.deactivate()
            claim.release()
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
        script = f"trap 'cat grant; exit' TERM; kill -USR1 {os.getpid()}; "
        script += "while :; do sleep 0.1; done"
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
            (self.folder / "condor_cod").write_text("#!/bin/sh\necho 'cannot start' >&2; exit 2")
            with mock.patch.dict(os.environ, ANOTHER="child"):
                with self.fails("INTERNAL", "(exit status 2). cannot start"):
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
            ("INVALID_ARGUMENT", "UTF-8", lambda: claim.activate({"Cmd": Path("\udcff")})),
            ("INVALID_ARGUMENT", "NUL", lambda: claim.delegateGSIProxy("a\0")),
            ("INVALID_ARGUMENT", "line end", lambda: condor_cod.run_each("{}", ["a\nb"])),
            ("INVALID_ARGUMENT", "'shell'", lambda: condor_cod.run("a", shell=True)),
            ("INVALID_ARGUMENT", "lease", lambda: claim.keep_alive().__enter__()),
        ]
        with self.command("exit 1"):
            for reason, text, call in calls:
                with self.subTest(text), self.fails(reason, text, HTCondorValueError):
                    call()


if __name__ == "__main__":
    unittest.main()
