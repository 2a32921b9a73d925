"""The ways in which users start a job, and in which it ends."""

import pathlib
import shutil
import subprocess
import sys

import pytest

import torch_npu

RANKS = """
    def main(rank, **where):
        torch.npu.set_device(rank + 14)
        dist.init_process_group("hccl", rank=rank, world_size=2, **where)
        x = torch.full((4,), rank + 1, dtype=torch.int32, device="npu")
        dist.all_reduce(x)
        if rank == 1:
            import time
            time.sleep(1)  # Longer than a PE goes on once a peer has died.
            print(x.device, x.tolist(), flush=True)
            launches.fill(x, 0, count=int(os.environ["COUNT"]))

    def meeting_in_file(rank):
        main(rank, init_method="file://" + os.path.abspath("store"))
"""
STARTS = {
    "torchrun": (
        'main(int(os.environ["RANK"]))',
        ["torchrun", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"],
    ),
    "spawn": ("torch.multiprocessing.spawn(meeting_in_file, nprocs=2)", []),
    "fork": (
        'torch.multiprocessing.start_processes(meeting_in_file, nprocs=2, start_method="fork")',
        [],
    ),
    "launcher": (
        'main(int(os.environ["RANK"]))',
        ["shmsim", "run", "-n", "2", "--", sys.executable],
    ),
}


def text_for(start):
    return RANKS + f'    if __name__ == "__main__":\n        {start}\n'


@pytest.mark.parametrize("way", STARTS)
def test_a_job_starts_and_ends_cleanly(script, way):
    start, starter = STARTS[way]
    script.environment |= {"COUNT": "4", "SHMSIM_CHECK": "1"}
    run = script.run(text_for(start), *starter)
    assert (run.status, run.findings, run.out) == (0, [], "npu:15 [3, 3, 3, 3]\n")


@pytest.mark.parametrize("way", ["spawn", "fork"])
def test_a_childs_last_finding_reaches_the_launcher(script, way):
    script.environment["COUNT"] = "400"
    run = script.launch(text_for(STARTS[way][0]), 1, "--check")
    assert run.status == 66 and "exit code 66" in run.err
    assert "PE 1 core 0" in run.findings[0]["message"]


def test_a_fork_after_a_devices_use_is_refused(script):
    run = script.run("""
    torch.ones(1).npu()
    torch.multiprocessing.start_processes(lambda _: torch.ones(1).npu(), start_method="fork")
    """)
    assert run.status == 1 and "Cannot re-initialize NPU in forked subprocess" in run.err


def test_another_version_of_pytorch_is_refused(tmp_path):
    shutil.copytree(pathlib.Path(torch_npu.__file__).parent, tmp_path / "torch_npu", symlinks=True)
    (tmp_path / "torch_npu/built_for.txt").write_text("2.1.0\n")
    command = [sys.executable, "-c", "import torch_npu"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "was built for PyTorch 2.1.0, and this is 2." in result.stderr
