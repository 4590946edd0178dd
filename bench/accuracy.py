"""Measures how far load, short bursts, tracing and sampling move a prediction, as a table.

usage: accuracy.py PREFIX [load] [bursts] [tracing] [sampling]

Each figure is a ratio of medians of interleaved runs, with a 95% bootstrap interval. Sampling has
means too: where the machine's speed jumps, a short run sees one speed and a long run their mix.
"""
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BURST_SECONDS = 2e-6
BURSTS = 25000
CORES = 2
BUSY_PROCESSES = 4
RESAMPLES = 2000
FREE_MESSAGES = "--cfg=network/model:ideal,smpi/os:0,smpi/ois:0,smpi/or:0"


@dataclass(frozen=True)
class Run:
    predicted: float
    real: float


def keep_to_one_core() -> None:
    """The cores of a virtual machine may differ in speed by more than any effect measured here."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Program:
    def __init__(self, prefix: Path, source: Path, folder: Path) -> None:
        self.smpirun = prefix / "bin/smpirun"
        self.path = folder / source.stem
        subprocess.run([prefix / "bin/smpicc", "-O2", source, "-o", self.path, "-lm"], check=True)

    def run(self, ranks: int, setting: str, *arguments: int) -> Run:
        began = time.perf_counter()
        job = subprocess.run([self.smpirun, "-np", str(ranks), setting, self.path,
                              *map(str, arguments)], capture_output=True, text=True, check=True,
                             cwd=self.path.parent, preexec_fn=keep_to_one_core)
        real = time.perf_counter() - began
        return Run(float(re.findall(r"predicted time (\S+) s", job.stderr)[0]), real)


def interleave(count: int, first: Callable[[], Run],
               second: Callable[[], Run]) -> list[tuple[Run, Run]]:
    pairs = []
    for _ in range(count):
        if random.random() < 0.5:
            pairs.append((first(), second()))
        else:
            later = second()
            pairs.append((first(), later))
    return pairs


def report(title: str, pairs: list[tuple[Run, Run]],
           middle: Callable[[list[float]], float] = statistics.median) -> None:
    def ratio_of(times: list[tuple[float, float]]) -> float:
        return middle([b for _, b in times]) / middle([a for a, _ in times])

    predicted = [(a.predicted, b.predicted) for a, b in pairs]
    resampled = [ratio_of(random.choices(predicted, k=len(pairs))) for _ in range(RESAMPLES)]
    low, *_, high = statistics.quantiles(resampled, n=40)
    real = ratio_of([(a.real, b.real) for a, b in pairs])
    pace = f"{real:.1f} times longer" if real >= 1 else f"{1 / real:.0f} times shorter"
    print(f"| {title} | {len(pairs)} | {ratio_of(predicted) - 1:+.1%} "
          f"({low - 1:+.1%} to {high - 1:+.1%}) | {pace} |", flush=True)


def steps_in_a_burst(bursts: Program) -> int:
    steps = 10**7
    seconds = statistics.median(bursts.run(1, FREE_MESSAGES, 1, steps).predicted for _ in range(5))
    return round(steps * BURST_SECONDS / seconds)


@contextmanager
def busy_processes() -> Iterator[None]:
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(BUSY_PROCESSES)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def measure_load(bursts: Program) -> None:
    steps = steps_in_a_burst(bursts)

    def compare(title: str, count: int, steps_each: int) -> None:
        def idle() -> Run:
            return bursts.run(2, FREE_MESSAGES, count, steps_each)

        def loaded() -> Run:
            with busy_processes():
                return idle()

        report(f"{BUSY_PROCESSES} busy processes on {CORES} cores, {title}",
               interleave(41, idle, loaded))

    compare("bursts of 10 ms", BURSTS // 5000, steps * 5000)
    compare("bursts of 2 µs", BURSTS, steps)


def measure_bursts(bursts: Program) -> None:
    steps = steps_in_a_burst(bursts)

    def compare(title: str, ranks: int) -> None:
        report(f"One burst cut into bursts of 2 µs, {title}",
               interleave(41, lambda: bursts.run(ranks, FREE_MESSAGES, 1, BURSTS * steps),
                          lambda: bursts.run(ranks, FREE_MESSAGES, BURSTS, steps)))

    compare("on one rank", 1)
    compare("two ranks in turn", 2)


def measure_tracing(bursts: Program) -> None:
    steps = steps_in_a_burst(bursts)

    def compare(title: str, keys: str, count: int, steps_each: int) -> None:
        report(title,
               interleave(101, lambda: bursts.run(2, FREE_MESSAGES, count, steps_each),
                          lambda: bursts.run(2, f"{FREE_MESSAGES},{keys}", count, steps_each)))

    for flags, keys in (("`-trace -report`", "tracing:yes,orrery/report:run.json"),
                        ("`-trace-ti`", "tracing:yes,tracing/smpi/format:TI")):
        compare(f"{flags}, bursts of 100 µs", keys, BURSTS // 50, steps * 50)
        compare(f"{flags}, bursts of 2 µs", keys, BURSTS, steps)


def measure_sampling(kernel: Program) -> None:
    pairs = interleave(61, lambda: kernel.run(4, "--cfg=orrery/sampling:no"),
                       lambda: kernel.run(4, "--cfg=orrery/sampling:yes"))
    report("Sampling in `sampled_kernel` on 4 ranks", pairs)
    report("The same, by means", pairs, statistics.mean)


def main(prefix: Path, parts: list[str]) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print("| Change | Pairs of runs | The prediction moves by | The real time is |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bursts = Program(prefix, HERE / "bursts.c", Path(scratch))
        if "load" in parts:
            measure_load(bursts)
        if "bursts" in parts:
            measure_bursts(bursts)
        if "tracing" in parts:
            measure_tracing(bursts)
        if "sampling" in parts:
            measure_sampling(Program(prefix, HERE.parent / "examples/sampled_kernel.c",
                                     Path(scratch)))


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[2:]) <= {"load", "bursts", "tracing", "sampling"}:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
