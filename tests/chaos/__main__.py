"""The long runs: `make chaos` and `make soak`."""

import sys
import time
from statistics import median

import typer

from tests.chaos import soak as soaking
from tests.chaos.rig import RESUME_SECONDS, inject, rig

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def faults(count: int = 200, seed: int = 1):
    """Half of the faults on one API process and one worker, half on two of each."""
    times, started = [], time.monotonic()

    def report(fault, seconds):
        times.append(seconds)
        print(f"{len(times):4} {fault:26} resumed after {seconds:4.1f} s", flush=True)

    for processes, share in ((1, count // 2), (2, count - count // 2)):
        with rig(processes) as running:
            ledger, resumed = inject(running, share, seed + processes, report)
        print(f"\n{share} faults, {processes} of each process. {summary(ledger)}")
        print(f"{'Seconds to resume':26} faults median  worst")
        for fault, seconds in sorted(resumed.items()):
            print(f"{fault:26} {len(seconds):6} {median(seconds):6.1f} {max(seconds):6.1f}")
    print(f"\nNothing was lost or doubled ({time.monotonic() - started:.0f} s).")
    if max(times) > RESUME_SECONDS:
        sys.exit(f"But work took over {RESUME_SECONDS} s to resume.")


@app.command()
def soak(minutes: float = 10):
    """Imports, results, reads and sockets that come and go, without faults."""

    def report(samples):
        if len(samples) == 1:
            print("minute", *samples[0], sep="  ")
        figures = (f"{value:{len(name)}.0f}" for name, value in samples[-1].items())
        print(f"{len(samples) * minutes / soaking.SAMPLES:6.1f}", *figures, sep="  ", flush=True)

    with rig(1) as running:
        ledger, grown = soaking.soak(running, minutes * 60, report)
    print(summary(ledger))
    if grown:
        sys.exit(f"Still growing: {', '.join(grown)}.")
    print(f"After warming up, no figure grew by over {soaking.SLACK:.0%} + {soaking.SLACK_UNITS}.")


def summary(ledger):
    return (
        f"{sum(ledger.runs_ended):,} imports ended, {len(ledger.results):,} results were "
        f"acknowledged and stored once, {ledger.reads:,} reads were answered."
    )


app()
