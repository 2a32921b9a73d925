import dataclasses
import json
import os
import pathlib
import subprocess
import sys
import textwrap

import pytest

HERE = pathlib.Path(__file__).parent


@pytest.fixture(scope="session")
def kernels(tmp_path_factory):
    library = tmp_path_factory.mktemp("kernels") / "libkernels.so"
    subprocess.run(["shmsim-c++", "-shared", HERE / "kernels.cpp", "-o", library], check=True)
    os.environ["TEST_KERNELS"] = str(library)


@dataclasses.dataclass
class Run:
    status: int
    out: str
    err: str
    findings: list[dict]

    def lines_of(self, kind):
        """The text of each line that the findings of this kind name."""
        found = [finding for finding in self.findings if finding["kind"] == kind]
        places = [place for finding in found for place in [finding, *finding["notes"]]]
        return "\n".join(
            pathlib.Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]
            for place in places
            for frame in [place, *place["callers"]]
            if frame["line"]
        )


class Script:
    def __init__(self, folder):
        self.path = folder / "a script.py"
        self.findings = folder / "findings.json"
        self.environment = {
            **os.environ,
            "PYTHONPATH": str(HERE),
            "SHMSIM_FINDINGS": str(self.findings),
        }

    def write(self, text):
        imports = "import os, torch, torch.distributed as dist\nimport launches\n"
        self.path.write_text(imports + textwrap.dedent(text))
        return self.path

    def run(self, text, *starter):
        result = subprocess.run(
            [*(starter or [sys.executable]), self.write(text)],
            env=self.environment,
            cwd=self.path.parent,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        lines = self.findings.read_text().splitlines() if self.findings.exists() else []
        print(result.stdout, result.stderr)
        return Run(result.returncode, result.stdout, result.stderr, list(map(json.loads, lines)))

    def launch(self, text, pes, *flags):
        return self.run(text, "shmsim", "run", "-n", str(pes), *flags, "--", sys.executable)


@pytest.fixture
def script(tmp_path, kernels):
    return Script(tmp_path)
