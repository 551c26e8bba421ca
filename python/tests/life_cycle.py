"""A script for HTCondor 23's Claim. PythonIT runs it as it is, and with its import changed.

It takes a folder for the job to write in, and prints what it sees after each step.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from htcondor import Claim, HTCondorIOError, HTCondorValueError, VacateTypes

SUFFIX = "" if find_spec("htcondor") else "2"  # HTCondor 25 has only classad2 and htcondor2.
classad = import_module("classad" + SUFFIX)
htcondor = import_module("htcondor" + SUFFIX)

TEXT = 'café "quoted" back\\slash'


def claims(address: str) -> list[str]:
    """Each COD claim's slot and state, as the startd itself tells them."""
    return [
        f"slot{slot['SlotID']} {slot[name]}"
        for slot in htcondor.Collector(address).query(htcondor.AdTypes.Startd)
        for name in slot.keys()
        if name.endswith("_ClaimState")
    ]


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.05)


def show_failure(step: str, call: Callable[[], Any]) -> None:
    try:
        call()
        print(step, "succeeded")
    except HTCondorIOError as error:
        print(step, "HTCondorIOError", isinstance(error, OSError), isinstance(error, RuntimeError))
    except HTCondorValueError as error:
        print(step, "HTCondorValueError", isinstance(error, ValueError))


def release(address: str, claim_id: str) -> None:
    Claim(classad.ClassAd({"MyAddress": address, "ClaimId": claim_id})).release()


def main(folder: Path) -> None:
    startd = htcondor.Collector().query(htcondor.AdTypes.Startd)[0]
    address = startd["MyAddress"]
    claim = Claim(startd)
    print(str(claim) == f"Unclaimed startd at {address}")
    show_failure("no address", lambda: Claim(classad.ClassAd({"Name": "node"})))
    show_failure("no claim", claim.renew)
    show_failure("no match", lambda: claim.requestCOD("SlotID == 99"))

    claim.requestCOD(classad.ExprTree(r'regexp("^slot2\\@", TARGET.Name)'), lease_duration=600)
    print("request", claims(address))
    claim.renew()
    show_failure("no job", claim.suspend)

    job = {
        "Cmd": "/bin/sh",
        "Arguments": "-c 'printenv TEXT >text; until test -e stop; do sleep 0.1; done'",
        "Environment": f"'TEXT={TEXT}'",
        "Iwd": str(folder),
        "JobUniverse": 5,
        "Owner": "coduser",
        "Requirements": classad.ExprTree("1 < 2"),
    }
    claim.activate(classad.ClassAd(job))
    written = folder / "text"
    wait_until(lambda: written.exists() and written.read_text("utf-8").endswith("\n"))
    print("activate", claims(address), written.read_text("utf-8") == TEXT + "\n")
    claim.suspend()
    claim.resume()

    # The original cannot end a job on today's startds, so this one ends by itself.
    (folder / "stop").touch()
    wait_until(lambda: claims(address) == ["slot2 Idle"])
    show_failure("job has ended", lambda: claim.deactivate(VacateTypes.Graceful))
    claim.release(VacateTypes.Fast)
    print("release", claims(address))
    show_failure("released", claim.release)

    claim.requestCOD("SlotID == 1")
    print("second request", claims(address))
    claim_id = str(claim).split()[1].encode()
    subprocess.run([sys.executable, __file__, "release", address], input=claim_id, check=True)
    print("release elsewhere", claims(address))
    show_failure("gone", claim.renew)


if __name__ == "__main__":
    if sys.argv[1] == "release":
        release(sys.argv[2], input())
    else:
        main(Path(sys.argv[1]))
