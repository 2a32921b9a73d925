"""Starting the benchmark's programs, and taking times and sizes from them."""

import os
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

NOBODY = 65534
ON_HOSTS = "tests/hosts/on_hosts"
LARGEST_OPENSHMEM_HEAP = "256M"

Command = Sequence[object]
Seen = TypeVar("Seen")


class Failure(Exception):
    pass


class Programs:
    """The command lines, for one build folder."""

    def __init__(self, build: Path) -> None:
        self.build = build

    def job(self, pes: int, *program: object, options: Command = ()) -> Command:
        return [self.build / "bin/shmsim", "run", "-n", pes, *options, "--", *program]

    def shmsim(
        self,
        pes: int,
        workload: str,
        size: int = 0,
        turns: int = 1,
        cores: int = 1,
        options: Command = (),
    ) -> Command:
        program = self.build / "tools/bench/workloads"
        arguments = "{npes}", "{pe}", "{ipport}", workload, size, turns, cores
        return self.job(pes, program, *arguments, options=options)

    def _oshrun_arguments(self, pes: int, workload: str, size: int, turns: int) -> Command:
        # With the memory patcher, Open MPI 4.1 crashes as it finalizes. It would choose to yield by
        # itself, but does not know that only some of the machine's CPUs are in use.
        yields = int(pes > len(os.sched_getaffinity(0)))
        options: list[object] = ["--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]
        options += ["--mca", "memory", "^patcher", "--mca", "mpi_yield_when_idle", yields]
        options += ["-x", f"SHMEM_SYMMETRIC_HEAP_SIZE={LARGEST_OPENSHMEM_HEAP}"]
        return [*options, self.build / "tools/bench/openshmem", workload, size, turns]

    def openshmem(self, pes: int, workload: str, size: int = 0, turns: int = 1) -> Command:
        return ["oshrun", "-n", pes, *self._oshrun_arguments(pes, workload, size, turns)]

    def shmsim_on_two_hosts(self, pes: int, workload: str, size: int, turns: int) -> Command:
        program = self.build / "tools/bench/workloads", "{npes}", "{pe}", "{ipport}"
        return [self.build / ON_HOSTS, 2, pes, "--", *program, workload, size, turns]

    def openshmem_on_two_hosts(self, pes: int, workload: str, size: int, turns: int) -> Command:
        arguments = self._oshrun_arguments(pes, workload, size, turns)
        return [self.build / ON_HOSTS, 2, pes, "--mpirun", "oshrun", "--", *arguments]

    def arithmetic(self, work: str, size: int) -> Command:
        return [self.build / "tools/bench/arithmetic", work, size]

    def sgemm(self, *arguments: int) -> Command:
        return [self.build / "tools/bench/sgemm", *arguments]

    def bare(self, *arguments: object) -> Command:
        return [self.build / "tools/bench/bare_loops", *arguments]

    @contextmanager
    def readable_by_all(self) -> Iterator["Programs"]:
        """A copy of the programs, as the build may lie in a folder that only its owner enters."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder)
            copy.chmod(0o755)
            for name in "bin/shmsim", "lib/libshmsim.so", "tools/bench/workloads":
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.build / name, copy / name)
            yield Programs(copy)


def on_one_cpu(command: Command) -> Command:
    return ["taskset", "--cpu-list", min(os.sched_getaffinity(0)), *command]


def start(command: Command, **options: Any) -> subprocess.Popen[str]:
    options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT, **options}
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options)


def finish(process: subprocess.Popen[str], earlier: str = "") -> str:
    output = earlier + process.communicate()[0]
    if process.returncode != 0:
        raise Failure(f"{process.args!r} ended with {process.returncode}:\n{output}")
    return output


def word_after(label: str, text: str) -> str:
    if found := re.search(rf"^{label}\s*(\S+)", text, re.MULTILINE):
        return found[1]
    raise Failure(f"no line starts with '{label}' in:\n{text}")


def number_after(label: str, text: str) -> float:
    return float(word_after(label, text))


def reported_seconds(command: Command) -> float:
    """What the program says that one of its turns takes."""
    return number_after("seconds", finish(start(command)))


def wall_seconds(*commands: Command) -> float:
    """Until the last of the commands has ended. They run side by side, in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        for process in [start(command, cwd=folder) for command in commands]:
            finish(process)
        return time.monotonic() - began


def cpu_seconds_of_run(command: Command) -> float:
    """In user and kernel mode, of all its processes."""
    before = os.times()
    finish(start(command))
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


@contextmanager
def busy_cpus() -> Iterator[None]:
    """Other processes compute on every CPU, as a build beside the tests would."""
    loops = [start(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def family(pid: int) -> Iterator[Path]:
    """The /proc folders of a process and its descendants."""
    folder = Path(f"/proc/{pid}")
    yield folder
    for children in folder.glob("task/*/children"):
        for child in children.read_text().split():
            yield from family(int(child))


def memory_bytes(pid: int) -> float:
    """Pages and page tables. A page that processes share counts once."""
    fields = ("smaps_rollup", "Pss"), ("status", "VmPTE")
    return 1024 * sum(
        number_after(f"{field}:", (folder / file).read_text())
        for folder in family(pid)
        for file, field in fields
    )


def cpu_seconds(pid: int) -> float:
    threads = (file for folder in family(pid) for file in folder.glob("task/*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9


def as_ordinary_user() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    if os.geteuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)


@dataclass
class Held(Generic[Seen]):
    seconds: float  # On the wall, without the hold.
    seen: Seen


def look_while_held(command: Command, look: Callable[[int], Seen], **options: Any) -> Held[Seen]:
    """Runs a workload that holds still, and meanwhile calls `look` with the launcher's pid."""
    began = time.monotonic()
    process = start(command, stdin=subprocess.PIPE, cwd="/", **options)
    assert process.stdout is not None
    output = ""
    while (line := process.stdout.readline()) not in ("", "holding\n"):
        output += line
    if not line:
        raise Failure(f"{process.args!r} never held still:\n{finish(process, output)}")
    held_at = time.monotonic()
    seen = look(process.pid)
    pause = time.monotonic() - held_at
    finish(process, output)
    return Held(time.monotonic() - began - pause, seen)
