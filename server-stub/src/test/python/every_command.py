"""Takes HTCondor's own client through every COD command on the startd at the given address."""

import sys

import classad
import htcondor


def main(address: str) -> None:
    """Prints the claim's state, as the startd tells it, after each command."""
    startd = htcondor.Collector(address)

    def show(step: str) -> None:
        states = [
            slot[name]
            for slot in startd.query(htcondor.AdTypes.Startd)
            for name in slot
            if name.endswith("_ClaimState")
        ]
        print(step, *states)

    claim = htcondor.Claim(startd.query(htcondor.AdTypes.Startd)[0])
    claim.requestCOD("SlotID == 2", 600)
    show("request")
    claim.activate(classad.ClassAd({"Cmd": "/bin/sleep", "Args": "600", "Requirements": True}))
    show("activate")
    for step in ("suspend", "resume", "renew", "deactivate"):
        getattr(claim, step)()
        show(step)
    claim.activate(classad.ClassAd({"JobKeyword": "NAP", "Requirements": True}))
    show("keyword")
    claim.release(htcondor.VacateTypes.Fast)
    show("release")


if __name__ == "__main__":
    main(sys.argv[1])
