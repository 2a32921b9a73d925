"""Users' own files: an extension's setup.py, the example, and the tutorial's chapter."""

import pathlib
import shutil
import subprocess
import sys

HERE = pathlib.Path(__file__).parent
REPOSITORY = HERE.parents[2]


def test_an_extension_builds_by_its_setup_and_runs(script, tmp_path):
    shutil.copytree(HERE / "extension", tmp_path, dirs_exist_ok=True)
    subprocess.run([sys.executable, "setup.py", "build_ext", "-i"], cwd=tmp_path, check=True)
    run = script.launch(
        """
    import glob
    torch.ops.load_library(*glob.glob("filling*.so"))
    like = torch.empty(2, 3, dtype=torch.int32, device="npu:2")
    print(torch.ops.filling.filled_like(like, 7) + 1)
    """,
        1,
        "--check",
    )
    assert (run.status, run.out.count("8, 8, 8")) == (0, 2) and "npu:2" in run.out


def test_the_example(script):
    run = script.launch((REPOSITORY / "examples/torch/all_reduce.py").read_text(), 2, "--check")
    assert (run.status, run.out.count("the sum is right")) == (0, 2)


def test_the_tutorial():
    programs = pathlib.Path(shutil.which("shmsim") or "").parent
    follow, page = REPOSITORY / "tests/docs/follow_page.py", REPOSITORY / "docs/tutorial.md"
    subprocess.run([sys.executable, follow, page, programs, "--pytorch"], check=True)


def test_a_trace_has_the_scripts_lines(script):
    trace, page = script.path.with_name("run.trace"), script.path.with_name("run.html")
    run = script.launch(
        """
    x = torch.zeros(1 << 12, dtype=torch.int32, device="npu")
    launches.fill(x, 1)
    negated_by_torch = x.neg()
    """,
        1,
        f"--trace={trace}",
    )
    assert run.status == 0
    report = subprocess.check_output(["shmsim", "report", trace, "--html", page], text=True)
    assert "aten::neg" in report
    assert "negated_by_torch" in page.read_text() and "The store" in page.read_text()
