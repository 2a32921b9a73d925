"""What shmsim says of a PyTorch program, and where."""

import signal
import subprocess
import sys

import pytest

SET_UP = """
    torch.npu.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    x = torch.zeros(64, dtype=torch.int32, device="npu")
    side = torch.npu.Stream()
    torch.npu.synchronize()
"""


def test_faults_name_the_kernels_line_and_the_python_lines(script):
    run = script.launch(
        SET_UP
        + """
    launches.fill(x, 1)  # The writer.
    with torch.npu.stream(side):
        y = x + 1  # The reader.
    torch.npu.synchronize()

    short = torch.empty(8, dtype=torch.int32, device="npu")  # The short one.
    launches.fill(short, 1, count=200)  # The overrun.

    torch.empty(64, device="npu").exp()  # The garbage.

    lent = torch.zeros(64, dtype=torch.int32, device="npu")
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        launches.fill(lent, 2)  # The borrower.
    del lent
    torch.empty(64, device="npu")
    """,
        1,
        "--check",
    )
    assert run.status == 66
    for kind, lines in {
        "race": ["The store", "The writer", "The reader"],
        "out-of-bounds": ["The store", "The overrun", "The short one"],
        "uninitialized": ["The garbage"],
        "use-after-free": ["The store", "The borrower"],
    }.items():
        assert all(line in run.lines_of(kind) for line in lines), kind


@pytest.mark.parametrize("schedule", [[], ["--seed", "3"]])
def test_their_right_forms_are_clean(script, schedule):
    run = script.launch(
        SET_UP
        + """
    launches.fill(x, 1)
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        y = x + 1
    torch.npu.synchronize()

    rows = x.view(4, 16)
    with torch.npu.stream(side):
        rows[:, :8].add_(1)
    rows[:, 8:].add_(2)
    torch.npu.synchronize()

    cache = torch.empty(64, 64, device="npu")
    chosen = torch.tensor([3, 9]).npu()
    cache[chosen] = 1
    assert cache[chosen].sum() == 128

    lent = torch.zeros(64, dtype=torch.int32, device="npu")
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        launches.fill(lent, 2)
    lent.record_stream(side)
    del lent
    launches.fill(torch.empty(64, device="npu").data_ptr(), 1, count=64)
    weights = torch.ones(512, 512, device="npu", requires_grad=True)
    (weights @ weights).sum().backward()
    with launches.held_stream():
        z = x * y
    assert z.sum() == 32 * 4 + 32 * 6
    """,
        1,
        "--check",
        *schedule,
    )
    assert (run.status, run.findings) == (0, [])


@pytest.mark.parametrize("backend", ["hccl", "gloo"])
def test_idle_threads_do_not_hide_a_deadlock(script, backend):
    run = script.launch(
        SET_UP
        + f"""
    import threading
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    torch.set_num_threads(2)
    torch.ones(1 << 20).sum()
    torch.ones(1 << 20, device="npu", requires_grad=True).sum().backward()
    dist.init_process_group("{backend}")
    import shmem
    job = shmem.InitAttr()
    job.my_rank, job.n_ranks, job.local_mem_size = dist.get_rank(), 2, 2 << 20
    job.ip_port = os.environ["SHMSIM_IPPORT"]
    shmem.aclshmem_init(job)
    dist.barrier()
    if dist.get_rank() == 0:
        launches.await_flag(x)  # The launch.
        x.cpu()
    dist.barrier()  # The barrier.
    """,
        2,
    )
    assert run.status == 66
    assert [finding["severity"] for finding in run.findings][:1] == ["error"]
    assert all(
        line in run.lines_of("deadlock") for line in ["The wait", "The launch", "The barrier"]
    )


def test_a_thread_that_will_wake_is_no_deadlock(script):
    run = script.run(
        SET_UP
        + """
    import threading
    def release():
        with torch.npu.stream(side):
            x.fill_(1)
    launches.await_flag(x)
    threading.Timer(3, release).start()
    torch.npu.current_stream().synchronize()
    """
    )
    assert (run.status, run.findings) == (0, [])


@pytest.mark.parametrize(
    ("wait", "status", "words"),
    [("torch.npu.synchronize()", 130, "await_flag"), ("time.sleep(300)", -2, "KeyboardInterrupt")],
)
def test_ctrl_c_ends_a_job_that_could_go_on(script, wait, status, words):
    path = script.write(
        SET_UP
        + f"""
    import threading, time
    def announce():
        while open(f"/proc/self/task/{{os.getpid()}}/stat").read().split()[2] != "S":
            pass
        print("waiting", flush=True)
        time.sleep(300)
    launches.await_flag(x)
    timer = threading.Timer(1, announce)
    timer.daemon = True
    timer.start()
    {wait}
    """
    )
    with subprocess.Popen(
        [sys.executable, path],
        env=script.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as job:
        assert job.stdout and job.stdout.readline() == "waiting\n"
        job.send_signal(signal.SIGINT)
        assert words in job.communicate(timeout=60)[1]
    assert job.returncode == status
