"""The side of the pytest that the user has started. It runs none of the test's fixtures."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import Any, Self

import pytest

from pytest_shmsim.in_pe import VARIABLE

_LAUNCHER = pathlib.Path(__file__).with_name("shmsim").resolve()


def launcher_flags(pes: int, check: bool = True, **options: object) -> list[str]:
    flags = ["-n", str(pes)]
    for name, value in {"check": check, **options}.items():
        flag = "--" + name.replace("_", "-")
        if value is not None and value is not False:
            flags.append(flag if value is True else f"{flag}={value}")
    return flags


class Job(pytest.Item):
    test: pytest.Item

    @classmethod
    def for_test(cls, test: pytest.Item) -> Self:
        job = cls.from_parent(test.parent, name=test.name, nodeid=test.nodeid)
        job.test = test
        job.own_markers = test.own_markers
        job.keywords.update(test.keywords)
        return job

    def reportinfo(self) -> tuple[os.PathLike[str] | str, int | None, str]:
        return self.test.reportinfo()

    def runtest(self) -> None:
        with tempfile.TemporaryDirectory(prefix="shmsim-pytest-") as folder:
            job = self._run(folder)
            outcomes = {
                int(file.stem): json.loads(file.read_text() or "{}")
                for file in pathlib.Path(folder).glob("*.json")
            }
        print(job.stdout, end="")
        failures = [
            f"in PE {pe}:\n{told['text']}\n"
            for pe, told in sorted(outcomes.items())
            if told.get("outcome") == "failed"
        ]
        if job.returncode != 0 or not outcomes:
            ending = f"the job ended with status {job.returncode}"
            pytest.fail("\n".join([*failures[:1], job.stderr, ending]).lstrip(), pytrace=False)
        print(job.stderr, end="", file=sys.stderr)
        if all(told["outcome"] == "skipped" for told in outcomes.values()):
            pytest.skip(outcomes[min(outcomes)]["text"].removeprefix("Skipped: "))

    def _run(self, folder: str) -> subprocess.CompletedProcess[str]:
        mark: Any = self.get_closest_marker("shmsim")
        try:
            flags = launcher_flags(*mark.args, **mark.kwargs)
        except TypeError:
            pytest.fail("the mark needs a number of PEs, as in shmsim(pes=8)", pytrace=False)
        order = {"test": self.nodeid, "file": str(self.path), "folder": folder}
        started = self.config.invocation_params
        return subprocess.run(
            [_LAUNCHER, "run", *flags, "--", sys.executable, "-m", "pytest", "-s", *started.args],
            cwd=started.dir,
            env={**os.environ, VARIABLE: json.dumps(order)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
