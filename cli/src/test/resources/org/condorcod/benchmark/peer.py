"""HTCondor's own client, driven by the benchmark: a line of words in, a line of numbers out."""

import subprocess
import sys
import time
from typing import Callable

import classad
import htcondor

# What a user's script would be, with nothing else to import.
REQUEST = """
import sys, classad, htcondor
claim = htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1]}))
for _ in range(int(sys.argv[2])):
    claim.requestCOD()
    print(claim)
"""
RELEASE = """
import sys, classad, htcondor
htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1], "ClaimId": sys.argv[2]})).release()
"""


def timed(script: str, *args: str) -> tuple[int, str]:
    """Runs a script in a new process; returns the nanoseconds that it took, and its output."""
    start = time.perf_counter_ns()
    output = subprocess.check_output([sys.executable, "-c", script, *args], text=True)
    return time.perf_counter_ns() - start, output.strip()


def warm(startd: str, cycles: str) -> list[int]:
    claim = htcondor.Claim(classad.ClassAd({"MyAddress": startd}))
    times = []
    for _ in range(int(cycles)):
        start = time.perf_counter_ns()
        claim.requestCOD()
        claim.release()
        times.append(time.perf_counter_ns() - start)
    return times


def cold(startd: str) -> list[int]:
    request_time, printed = timed(REQUEST, startd, "1")
    return [request_time, timed(RELEASE, startd, printed.removeprefix("Claim "))[0]]


def request_many(startd: str, count: str) -> list[int]:
    return [timed(REQUEST, startd, count)[0]]


def advertise(slots: str) -> list[int]:
    """Fills the collector with copies of a real slot that has a claim, ten to a machine."""
    collector = htcondor.Collector()
    claimed = 'NumCODClaims > 0 && Machine == "localhost"'
    real = collector.query(htcondor.AdTypes.Startd, claimed)[0]
    text = real.printOld()
    for first in range(0, int(slots), 10):
        machine = f"node{first}.pool.test"
        ad = classad.parseOne(text.replace("sock=startd", f"sock=node{first}"))
        ad["Machine"], ad["ClassAdLifetime"] = machine, 3600
        for slot in range(10):
            ad["Name"] = f"slot{slot + 1}@{machine}"
            collector.advertise([ad], "UPDATE_STARTD_AD")
    return []


def list_claims() -> list[int]:
    start = time.perf_counter_ns()
    slots = htcondor.Collector().query(htcondor.AdTypes.Startd, "NumCODClaims > 0")
    ids = [slot[name] for slot in slots for name in slot.keys() if name.endswith("_ClaimId")]
    return [time.perf_counter_ns() - start, len(ids)]


TASKS: dict[str, Callable[..., list[int]]] = {
    "warm": warm,
    "cold": cold,
    "request_many": request_many,
    "advertise": advertise,
    "list_claims": list_claims,
}

for line in sys.stdin:
    task, *arguments = line.split()
    print(*TASKS[task](*arguments), flush=True)
