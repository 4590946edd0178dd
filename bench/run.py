"""Times Orrery, beside SimGrid if that is installed, and prints Markdown tables.

usage: run.py PREFIX [speed] [computing] [internals] [scale]

SIMGRID_PREFIX (default /usr) says where SimGrid is. `scale` also writes scaling.svg, with gnuplot.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

MACHINES = {
    "switch": 'radical="0-1048575"',
    "small switch": 'radical="0-4095"',
    "backbone": 'radical="0-511" bb_bw="40GBps" bb_lat="1us"',
    "torus": 'radical="0-511" topology="TORUS" topo_parameters="8,8,8"',
    "fat tree": 'radical="0-1023" topology="FAT_TREE" topo_parameters="2;32,32;1,16;1,1"',
}


@dataclass(frozen=True)
class Case:
    arguments: str
    machine: str
    ranks: int
    per_host: int = 1
    settings: str = ""
    global_mib: int = 0
    program: str = "patterns"

    def title(self) -> str:
        notes = [f"{self.per_host} ranks a host"] * (self.per_host > 1)
        notes += [f"{self.global_mib} MiB of globals"] * (self.global_mib > 0)
        return ", ".join([f"`{self.arguments}`", self.machine, *notes, *self.settings.split()])


SPEED_CASES = [
    Case("latency 200000 8", "backbone", 2),
    Case("halo 40 4096", "torus", 512),
    Case("halo 40 4096", "fat tree", 512, per_host=8),
    Case("halo 300 4096", "torus", 64, global_mib=16),
    Case("irregular 20 100000", "fat tree", 512),
    Case("irregular 20 100000", "backbone", 512),
    Case("pool 20000 4", "small switch", 1024),
    Case("allreduce 10 8", "fat tree", 1024, settings="smpi/allreduce:rdb"),
    Case("allgather 10 64", "torus", 300, settings="smpi/coll-selector:mpich"),
    Case("alltoall 1 2048", "backbone", 160),
    Case("bcast 1 8", "small switch", 4096),
]
COMPUTING_CASES = [Case(arguments, "fat tree", ranks, program="computing") for arguments, ranks in (
    ("stencil 100 500", 64), ("stencil 200 100", 512), ("pipeline 100 200000", 64),
    ("pool 4000 50000", 64))]
SCALE_SETTINGS = "contexts/stack-size:64"
SCALE_RANKS = [10**3, 10**4, 10**5, 10**6]
LARGE_CASES = [Case(arguments, "switch", 1 << 18, settings=SCALE_SETTINGS)
               for arguments in ("communicators 1 1", "barrier 1 1", "reduce 1 8")]


@dataclass(frozen=True)
class Outcome:
    seconds: float
    mib: float
    output: str


class Simulator:
    def __init__(self, prefix: Path, folder: Path, *settings: str) -> None:
        self.bin = prefix / "bin"
        self.settings = settings
        self.folder = folder
        folder.mkdir()

    def build(self, name: str, global_mib: int = 0) -> Path:
        program = self.folder / f"{name}{global_mib}"
        flags = [f"-DGLOBAL_MIB={global_mib}"] if global_mib else []
        if not program.exists():
            subprocess.run([str(self.bin / "smpicc"), "-O2", *flags, str(HERE / f"{name}.c"),
                            "-o", str(program), "-lm"], check=True)
        return program

    def start(self, arguments: list[str]) -> Outcome:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began = time.perf_counter()
            child = subprocess.Popen([str(self.bin / "smpirun"), *arguments], cwd=self.folder,
                                     stdout=output, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            output.seek(0)
            errors.seek(0)
            if status != 0:
                sys.exit(f"smpirun {' '.join(arguments)} failed:\n{errors.read()}")
            return Outcome(seconds, usage.ru_maxrss / 1024, output.read())

    def run(self, case: Case, *more_settings: str) -> Outcome:
        (self.folder / "machine.xml").write_text(
            '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n'
            '<platform version="4.1"><cluster id="c" prefix="h" suffix="" speed="1Gf" core="8" '
            'bw="2GBps" lat="1us" loopback_bw="8GBps" loopback_lat="100ns" '
            f'{MACHINES[case.machine]}/></platform>\n')
        with (self.folder / "hosts").open("w") as hosts:
            hosts.writelines(f"h{rank // case.per_host}\n" for rank in range(case.ranks))
        measures = "yes" if case.program == "computing" else "no"
        settings = [f"smpi/simulate-computation:{measures}", "smpi/host-speed:1Gf", *self.settings,
                    *case.settings.split(), *more_settings]
        return self.start(["-np", str(case.ranks), "-hostfile", "hosts", "-platform", "machine.xml",
                           *(f"--cfg={setting}" for setting in settings),
                           str(self.build(case.program, case.global_mib)), *case.arguments.split()])

    def median_run(self, case: Case, *more_settings: str) -> Outcome:
        runs = (self.run(case, *more_settings) for _ in range(3))
        return sorted(runs, key=lambda run: run.seconds)[1]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def shift(case: Case, outcome: Outcome, reference: Outcome) -> float:
    """How far one prediction lies from another of the same results."""
    date, checksum = outcome.output.split()
    reference_date, reference_checksum = reference.output.split()
    if checksum != reference_checksum:
        sys.exit(f"{case.title()}: the checksums differ")
    return float(date) / float(reference_date) - 1


def speed(ours: Simulator, simgrid: Simulator | None) -> None:
    ratios = []
    beside = ["Times faster", "SimGrid's MiB", "Prediction"] if simgrid else []
    heading("Case", "Ranks", "Seconds", "MiB", *beside)
    for case in SPEED_CASES:
        own = ours.median_run(case)
        cells = [case.title(), case.ranks, f"{own.seconds:.3f}", f"{own.mib:.0f}"]
        if simgrid:
            theirs = simgrid.run(case)
            ratios.append(theirs.seconds / own.seconds)
            cells += [f"{ratios[-1]:.0f}", f"{theirs.mib:.0f}", f"{shift(case, own, theirs):+.2%}"]
        row(*cells)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.0f} times faster" if ratios
          else "\nSimGrid is not installed, so there are no ratios.")


def computing(ours: Simulator, simgrid: Simulator | None) -> None:
    ratios = []
    heading("Case", "Ranks", "Seconds", "Times one worker's speed", "Prediction",
            *["Times SimGrid's"] * bool(simgrid))
    for case in COMPUTING_CASES:
        own, alone = ours.median_run(case), ours.median_run(case, "contexts/nthreads:1")
        cells = [case.title(), case.ranks, f"{own.seconds:.2f}",
                 f"{alone.seconds / own.seconds:.2f}", f"{shift(case, own, alone):+.1%}"]
        if simgrid:
            theirs = simgrid.run(case)
            shift(case, own, theirs)
            ratios.append(theirs.seconds / own.seconds)
            cells.append(f"{ratios[-1]:.1f}")
        row(*cells)
    if ratios:
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f} times as fast as SimGrid")


def internals(ours: Simulator) -> None:
    heading("Real time of", "Ratio")
    # It reads its kernel thread's CPU clock, so its ranks must stay on one.
    arguments = ["-np", "2", "--cfg=contexts/nthreads:1", str(ours.build("internals"))]
    for line in ours.start(arguments).output.splitlines():
        row(*line.split("\t"))


def scale(ours: Simulator) -> None:
    points = []
    heading("Case", "Ranks", "Seconds", "KiB a rank")
    halos = [Case("halo 2 64", "switch", ranks, settings=SCALE_SETTINGS) for ranks in SCALE_RANKS]
    for case in halos + LARGE_CASES:
        run = ours.run(case)
        row(f"`{case.arguments}`", case.ranks, f"{run.seconds:.2f}",
            f"{run.mib * 1024 / case.ranks:.1f}")
        if case in halos:
            points.append(f"{case.ranks} {run.seconds} {run.mib}\n")
    Path("scaling.txt").write_text("".join(points))
    subprocess.run(["gnuplot", str(HERE / "scaling.gnuplot")], check=True)


def main(prefix: Path, parts: list[str]) -> None:
    simgrid_prefix = Path(os.environ.get("SIMGRID_PREFIX", "/usr"))
    with tempfile.TemporaryDirectory() as scratch:
        ours = Simulator(prefix, Path(scratch) / "ours", "orrery/like:simgrid")
        has_simgrid = (simgrid_prefix / "include/simgrid").is_dir()
        simgrid = Simulator(simgrid_prefix, Path(scratch) / "simgrid") if has_simgrid else None
        if "speed" in parts:
            speed(ours, simgrid)
        if "computing" in parts:
            computing(ours, simgrid)
        if "internals" in parts:
            internals(ours)
        if "scale" in parts:
            scale(ours)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[2:]) <= {"speed", "computing", "internals", "scale"}:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
