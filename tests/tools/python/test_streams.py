"""Streams, events, graphs, the profiler, and how long memory lives."""

import json

import launches
import pytest
import torch

import torch_npu

pytestmark = pytest.mark.usefixtures("kernels")


def integers(count):
    return torch.zeros(count, dtype=torch.int32, device="npu")


def simulated_ms(work):
    """Queued beforehand, so that the host's calls are no part of it."""
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    with launches.held_stream():
        start.record()
        work()
        end.record()
    return start.elapsed_time(end)


def test_kernels_and_operators_take_turns_on_a_stream():
    x = integers(64)
    with launches.held_stream():
        launches.fill(x, 3)
        doubled = x * 2
        launches.fill(x, 4)
    assert (doubled + x).tolist() == 64 * [10]


def test_an_event_orders_another_stream():
    x, side = integers(64), torch.npu.Stream()
    with launches.held_stream():
        launches.fill(x, 3)
        filled = torch.npu.current_stream().record_event()
        side.wait_event(filled)
        with torch.npu.stream(side):
            assert torch.npu.current_stream() == side
            back = x.to("cpu", non_blocking=True)
        assert back.is_pinned() and not filled.query()
    side.synchronize()
    assert back.tolist() == 64 * [3]


def test_a_block_outlives_its_tensor_until_its_stream_needs_such_a_one():
    other = integers(1 << 19)
    workspace = torch.empty(1 << 19, dtype=torch.int32, device="npu").data_ptr()
    integers(4)
    launches.fill(workspace, 7, count=64)
    storage = torch_npu._C._construct_storage_from_data_pointer(workspace, other.device, 256)
    assert other[:0].set_(storage).tolist() == 64 * [7]


def test_memory_comes_back():
    before = torch.npu.memory_allocated()
    free, total = torch.npu.mem_get_info()
    for _ in range(5):
        large = None
        large = torch.empty(free * 2 // 3, dtype=torch.int8, device="npu")
        assert total > torch.npu.memory_allocated() - before >= large.nbytes
    del large
    torch.npu.empty_cache()
    torch.npu.synchronize()
    assert torch.npu.memory_allocated() == before and torch.npu.mem_get_info()[0] >= free


def test_a_product_takes_the_cube_its_time_whether_or_not_it_is_kept():
    left = torch.ones(2048, 2048, device="npu")
    kept = []
    times = [simulated_ms(lambda: left @ left), simulated_ms(lambda: kept.append(left @ left))]
    assert kept[0].unique().tolist() == [2048]
    assert times[0] == pytest.approx(times[1], rel=0.1)
    # An Ascend910B1 is rated at about 100 TFLOPS in float.
    assert times[0] == pytest.approx(2 * 2048**3 / 100e12 * 1e3, rel=0.5)


def test_a_graph_replays_kernels_and_operators():
    x, counts = torch.ones(8, device="npu"), integers(8)
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        assert torch.npu.is_current_stream_capturing()
        launches.fill(counts, 2)
        result = (x + 1).softmax(0) * 8 + x * counts
        noise = torch.rand(8, device="npu")
    assert counts.tolist() == 8 * [0]
    drawn = []
    for value in (3, 5):
        x.fill_(value)
        others = [torch.full((8,), 9.0, device="npu") for _ in range(20)]
        graph.replay()
        assert result.tolist() == pytest.approx(8 * [1 + 2 * value])
        assert torch.stack(others).unique().tolist() == [9]
        drawn.append(noise.tolist())
    assert drawn[0] != drawn[1]


def test_the_profiler_records_its_active_steps_in_simulated_time(tmp_path):
    x, profiler = integers(4096), torch_npu.profiler
    with profiler.profile(
        activities=[profiler.ProfilerActivity.NPU],
        schedule=profiler.schedule(wait=1, warmup=1, active=2, repeat=1),
        on_trace_ready=profiler.tensorboard_trace_handler(str(tmp_path)),
    ) as profile:
        elapsed = []
        for step in range(5):
            elapsed.append(simulated_ms(lambda n=512 * (step + 1): launches.fill(x, 1, n)) * 1000)
            x.neg_()
            profile.step()
    (trace,) = tmp_path.glob("*/*/trace_view.json")
    all_events = json.loads(trace.read_text())
    events = [event for event in all_events if event["name"] in ("fill", "aten::neg")]
    assert [event["name"] for event in events] == 2 * ["fill", "aten::neg"]
    assert [event["dur"] for event in events[::2]] == pytest.approx(elapsed[2:4], rel=1e-5)
    assert len(trace.with_name("kernel_details.csv").read_text().splitlines()) == 1 + len(
        all_events
    )
