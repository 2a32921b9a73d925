"""The rows of the benchmark's table: what each measures, beside what, and its target."""

import random
import statistics
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import (
    Command,
    Programs,
    as_ordinary_user,
    busy_cpus,
    cpu_seconds,
    cpu_seconds_of_run,
    finish,
    look_while_held,
    memory_bytes,
    on_one_cpu,
    reported_seconds,
    start,
    wall_seconds,
    word_after,
)
from simt_rows import MOST_TIMES_THE_LOOP, kernels_and_loops

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
Measure = Callable[[Command], float]


def seconds(value: float) -> str:
    scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "us")
    return f"{value * scale:.3g} {unit}"


def size(value: float) -> str:
    return f"{value / GIB:.3g} GiB" if value >= 1000 * MIB else f"{value / MIB:.3g} MiB"


def percent(value: float) -> str:
    return f"{100 * value:.2g}%"


@dataclass
class Row:
    """A cost, so less is better. Without a baseline, `most` bounds the cost itself."""

    what: str
    ours: float
    most: float
    baseline: float | None = None
    baseline_name: str = ""
    spell: Callable[[float], str] = seconds

    @property
    def met(self) -> bool:
        return self.ours <= self.most * (self.baseline or 1)

    def cells(self) -> list[str]:
        if self.baseline is None:
            return [self.what, self.spell(self.ours), "", "", self.spell(self.most)]
        beside = f"{self.spell(self.baseline)}, {self.baseline_name}"
        ratio = f"{self.ours / self.baseline:.2f}"
        return [self.what, self.spell(self.ours), beside, ratio, f"{self.most:.3g}"]


class Groups:
    """Each public method measures one group of rows."""

    def __init__(
        self, programs: Programs, rounds: int, cmo: Path | None, fused: Path | None
    ) -> None:
        self._programs = programs
        self._rounds = rounds
        self._cmo = cmo
        self._fused = fused

    def _medians(self, measure: Measure, *commands: Command) -> Iterator[float]:
        """The sides take turns, so that a slow spell of the machine falls on all of them."""
        rounds = [[measure(command) for command in commands] for _ in range(self._rounds)]
        return map(statistics.median, zip(*rounds, strict=True))

    def transfers(self) -> Iterator[Row]:
        run = self._programs
        for count, turns in (MIB, 1000), (64 * MIB, 8):
            for way in "put", "get":
                mte, sdma, memcpy, peer = self._medians(
                    reported_seconds,
                    run.shmsim(2, f"{way}_mte", count, turns),
                    run.shmsim(2, f"{way}_sdma", count, turns),
                    run.bare("copy", count, turns),
                    run.openshmem(2, way, count, turns),
                )
                for engine, ours in ("MTE", mte), ("SDMA", sdma):
                    what = f"{way.capitalize()} of {size(count)} by {engine}"
                    yield Row(what, ours, 1.1, memcpy, "`memcpy`")
                    yield Row(what, ours, 1, peer, "Open MPI")

    def _beside_open_mpi(self, what: str, most: float, measure: Measure, *job: Any) -> Row:
        run = self._programs
        ours, peer = self._medians(measure, run.shmsim(*job), run.openshmem(*job))
        return Row(what, ours, most, peer, "Open MPI")

    def barrier(self) -> Iterator[Row]:
        for pes, turns, most in (8, 4000, 1), (32, 400, 0.5):
            what = f"Device barrier, {pes} PEs"
            yield self._beside_open_mpi(what, most, reported_seconds, pes, "barrier", 0, turns)

    def all_gather(self) -> Iterator[Row]:
        what = "All-gather of 1 MiB per PE, 8 PEs"
        yield self._beside_open_mpi(what, 1, reported_seconds, 8, "all_gather", MIB, 20)

    def hosts(self) -> Iterator[Row]:
        run = self._programs
        for what, most, pes, ours, theirs, *amounts in (
            ("Put of 64 MiB by MTE", 1.1, 2, "put_mte", "put", 64 * MIB, 8),
            ("Put of 64 MiB by SDMA", 1.1, 2, "put_sdma", "put", 64 * MIB, 8),
            ("Device barrier, 32 PEs", 1, 32, "barrier", "barrier", 0, 400),
            ("All-gather of 1 MiB per PE, 8 PEs", 1, 8, "all_gather", "all_gather", MIB, 20),
        ):
            cost, peer = self._medians(
                reported_seconds,
                run.shmsim_on_two_hosts(pes, ours, *amounts),
                run.openshmem_on_two_hosts(pes, theirs, *amounts),
            )
            yield Row(f"{what}, two hosts", cost, most, peer, "Open MPI")

    def start(self) -> Iterator[Row]:
        for pes in 8, 32:
            what = f"Start, one barrier, exit, {pes} PEs"
            yield self._beside_open_mpi(what, 0.1, wall_seconds, pes, "start")

    def cmo(self) -> Iterator[Row]:
        run = self._programs
        bare = wall_seconds(*2 * [run.bare("copy_sweep", 100)])
        ours = wall_seconds(run.shmsim(2, "copy_sweep", 0, 100))
        yield Row("The copies and launches of `cmo`, 2 PEs", ours, 1.4, bare, "two bare loops")
        if self._cmo:
            arguments = "{npes}", "{pe}", "{ipport}", "{npes}", 0, 0, "int"
            known = "--suppressions", Path(__file__).resolve().with_name("cmo.suppressions")
            job = run.job(2, self._cmo, *arguments, options=known)
            yield Row("`cmo` itself, 2 PEs", wall_seconds(job), 1.4, bare, "two bare loops")

    def cpus(self) -> Iterator[Row]:
        run = self._programs
        side = 4096
        product, gelu = run.arithmetic("product", side), run.arithmetic("gelu", 4 * MIB)
        two, one, native = self._medians(
            reported_seconds, product, on_one_cpu(product), run.sgemm(side, 2)
        )
        what = f"One PE's product of {side} x {side} x {side} halves"
        yield Row(what, two, 1 / 1.7, one, "one CPU")
        kernels = word_after("kernels", finish(start(run.sgemm(1, 1))))
        yield Row(what, two, 1.3, native, f"OpenBLAS's `{kernels}` kernels on two threads")
        two, one = self._medians(reported_seconds, gelu, on_one_cpu(gelu))
        yield Row("One PE's `Gelu` of 4 Mi floats", two, 1, one, "one CPU")

    def fused(self) -> Iterator[Row]:
        if not self._fused:
            return
        run = self._programs
        pes, m, n, k = 8, 4096, 4096, 2048
        line = struct.pack(f"{k}e", *(random.Random(at).uniform(-1, 1) for at in range(k)))
        with tempfile.TemporaryDirectory() as folder:
            for pe in range(pes):
                Path(folder, f"rank_{pe}_a.bin").write_bytes(line * m)
                Path(folder, f"rank_{pe}_b.bin").write_bytes(line * n)
            ours, native = self._medians(
                cpu_seconds_of_run,
                run.job(pes, self._fused, "{npes}", "{pe}", "{ipport}", m, n, k, folder),
                run.sgemm(m, n, k, pes),
            )
        yield Row("`matmul_allreduce`, 8 PEs: CPU time", ours, 1.8, native, "OpenBLAS")

    def simt(self) -> Iterator[Row]:
        for what, kernel, loop in kernels_and_loops(self._programs):
            ours, native = self._medians(reported_seconds, kernel, loop)
            yield Row(what, ours, MOST_TIMES_THE_LOOP, native, "a scalar loop")

    def launch(self) -> Iterator[Row]:
        (ours,) = self._medians(reported_seconds, self._programs.shmsim(1, "launch", 0, 2000))
        yield Row("Launch and synchronise an empty kernel", ours, 20e-6)

    def crowded(self) -> Iterator[Row]:
        with busy_cpus():
            (launch,) = self._medians(reported_seconds, self._programs.shmsim(1, "launch", 0, 500))
            what = "Device barrier, 8 PEs, on busy CPUs"
            barrier = self._beside_open_mpi(what, 1, reported_seconds, 8, "barrier", 0, 200)
            product = self._programs.arithmetic("product", 2048)
            ours, alone = self._medians(
                reported_seconds, product, ["env", "SHMSIM_CPUS_PER_PE=1", *product]
            )
        yield Row("Launch and synchronise, on busy CPUs", launch, 200e-6)
        yield barrier
        what = "A product of 2048 x 2048 x 2048 halves, on busy CPUs"
        yield Row(what, ours, 1.1, alone, "`--cpus-per-pe 1`")

    def compile(self) -> Iterator[Row]:
        ours, plain = self._medians(
            wall_seconds,
            [self._programs.build / "bin/shmsim-c++", "-O2", EXAMPLES / "all_gather.cpp"],
            ["clang++-19", "-O2", Path(__file__).with_name("compile_baseline.cpp")],
        )
        yield Row("Compile and link `examples/all_gather.cpp`", ours, 6, plain, "`clang++ -O2`")

    def supernode(self) -> Iterator[Row]:
        with self._programs.readable_by_all() as run:
            job = run.shmsim(384, "supernode", 4 * KIB)
            held = look_while_held(job, memory_bytes, preexec_fn=as_ordinary_user)
        what = "384 PEs of 48 cores: start, all-gather 4 KiB, verify"
        yield Row(what, held.seconds, 30)
        yield Row("Its memory, with page tables", held.seen, 8 * GIB, spell=size)

    def idle(self) -> Iterator[Row]:
        def share_of_a_cpu(pid: int, span: float = 24) -> float:
            time.sleep(30)  # Past the one warning of a stall, for which every PE wakes.
            before = cpu_seconds(pid)
            time.sleep(span)
            return (cpu_seconds(pid) - before) / span

        for pes in 8, 384:
            held = look_while_held(self._programs.shmsim(pes, "idle"), share_of_a_cpu)
            yield Row(f"CPU while {pes} PEs wait for one host", held.seen, 0.01, spell=percent)

    def scaling(self) -> Iterator[Row]:
        run = self._programs
        jobs: dict[str, Callable[[int], Command]] = {
            "320 PEs in a ring": lambda scale: run.shmsim(32 * scale, "ring", 4 * KIB),
            "A put of 320 MiB": lambda scale: run.shmsim(2, "ring", 32 * MIB * scale),
            "20,000 queued launches": lambda scale: run.shmsim(1, "launches", 0, 2000 * scale),
            "100,000 allocations": lambda scale: run.shmsim(2, "allocations", KIB, 10000 * scale),
        }
        for what, job in jobs.items():
            rounds = [
                [look_while_held(job(scale), memory_bytes) for scale in (1, 10)]
                for _ in range(self._rounds)
            ]
            for aspect, spell, field in ("time", seconds, "seconds"), ("memory", size, "seen"):
                small, large = (
                    statistics.median(getattr(held, field) for held in side)
                    for side in zip(*rounds, strict=True)
                )
                yield Row(f"{what}: {aspect}", large, 10, small, "a tenth as much", spell)

    def _cost_of_rounds(self, workload: str, cores: int, *options: str) -> tuple[float, float]:
        """The CPU time of a round, from a short job and a long one, and the long one's memory."""
        few, many = 5, 55
        (short, _), (long, memory) = (
            look_while_held(
                self._programs.shmsim(8, workload, 0, rounds, cores, options),
                lambda pid: (cpu_seconds(pid), memory_bytes(pid)),
            ).seen
            for rounds in (few, many)
        )
        return (long - short) / (many - few), memory

    def check(self) -> Iterator[Row]:
        for name, workload in (
            ("All-gather", "gather_by_gets"),
            ("All-to-all", "all_to_all"),
            ("Ring all-reduce", "all_reduce"),
            ("Scalar copying", "scalar_dispatch"),
        ):
            for cores in 8, 48:
                runs = [
                    self._cost_of_rounds(workload, cores)
                    + self._cost_of_rounds(workload, cores, "--check")
                    for _ in range(self._rounds)
                ]
                plain_time, plain_memory, checked_time, checked_memory = map(
                    statistics.median, zip(*runs, strict=True)
                )
                what = f"{name} under `--check`, {cores} cores"
                yield Row(f"{what}: time", checked_time, 2.5, plain_time, "a plain run")
                yield Row(f"{what}: memory", checked_memory, 3, plain_memory, "a plain run", size)
