"""Calibrates on half of the sizes in a CSV file, and simulates ping-pongs of the other half.

usage: held_out.py PREFIX FILE.csv...

Prints the median error against each size's median round trip, over several seeded halves.
"""
import csv
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

PING_PONG = Path(__file__).resolve().parent.parent / "tests/accuracy/ping_pong.c"
HALVES = 20


def read_trips(path: Path) -> dict[int, list[float]]:
    trips = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            trips[int(row["bytes"])].append(float(row["round_trip_seconds"]))
    return trips


def output_of(folder: Path, *command: object) -> str:
    return subprocess.run([str(word) for word in command], cwd=folder, capture_output=True,
                          text=True, check=True).stdout


def median_error(tools: Path, folder: Path, trips: dict[int, list[float]], seed: int) -> float:
    fitted = set(random.Random(seed).sample(sorted(trips), len(trips) // 2))
    rows = [f"{size},{seconds}\n" for size in fitted for seconds in trips[size]]
    (folder / "half.csv").write_text("".join(rows))
    output_of(folder, tools / "orrery", "calibrate", "--from", "half.csv", "-o", "half.xml")
    simulated = output_of(folder, tools / "smpirun", "-np", 2, "-platform", "half.xml",
                          "--cfg=smpi/simulate-computation:no", "./ping_pong",
                          *(set(trips) - fitted))
    return statistics.median(abs(float(seconds) / statistics.median(trips[int(size)]) - 1)
                             for size, seconds in csv.reader(simulated.splitlines()))


def main(prefix: Path, paths: list[Path]) -> None:
    print("| Data | Sizes | Median error, typical half | Best half | Worst half |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        output_of(folder, prefix / "bin/smpicc", "-O2", PING_PONG, "-o", "ping_pong")
        for path in paths:
            trips = read_trips(path)
            errors = [median_error(prefix / "bin", folder, trips, seed) for seed in range(HALVES)]
            print(f"| {path.stem} | {len(trips)} | {statistics.median(errors):.1%} | "
                  f"{min(errors):.1%} | {max(errors):.1%} |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), [Path(name) for name in sys.argv[2:]])
