"""The hccl backend, against what each collective's definition gives."""

import pytest
import torch
import torch.distributed as dist


def part(rank, rows=6, dtype=torch.float32):
    return (torch.arange(rows * 2).view(rows, 2) % 5 + rank + 1).to(dtype)


def assert_equal(results, expected):
    for result, wanted in zip(results, expected, strict=True):
        torch.testing.assert_close(result.cpu(), wanted)


def check_reductions(me, ranks):
    everyones = torch.stack([part(rank) for rank in ranks])
    for op, expected in [
        (dist.ReduceOp.SUM, everyones.sum(0)),
        (dist.ReduceOp.AVG, everyones.mean(0)),
        (dist.ReduceOp.PRODUCT, everyones.prod(0)),
        (dist.ReduceOp.MIN, everyones.amin(0)),
    ]:
        x = part(me).npu()
        dist.all_reduce(x, op)
        assert_equal([x], [expected])
    for dtype in (torch.bfloat16, torch.int64, torch.uint8, torch.bool):
        x = part(me, dtype=dtype).npu()
        dist.reduce(x, dst=1)
        assert_equal([x], [everyones.sum(0).to(dtype) if me == 1 else part(me, dtype=dtype)])
    mine, listed = torch.empty(2, 2, device="npu"), torch.empty(me + 1, 2, device="npu")
    dist.reduce_scatter_tensor(mine, part(me).npu())
    dist.reduce_scatter(listed, list(part(me).npu().split([1, 2, 3])))
    total = everyones.sum(0)
    assert_equal([mine, listed], [total.chunk(3)[me], total.split([1, 2, 3])[me]])


def check_moves(me, ranks):
    x = part(me, dtype=torch.complex64).npu()
    dist.broadcast(x, src=2)
    assert_equal([x], [part(2, dtype=torch.complex64)])

    whole = torch.empty(18, 2, device="npu")
    uneven = [torch.empty(rank + 1, 2, device="npu") for rank in ranks]
    pending = dist.all_gather_into_tensor(whole, part(me).npu(), async_op=True)
    dist.all_gather(uneven, part(me, me + 1).npu())
    pending.wait()
    assert_equal(whole.chunk(3), map(part, ranks))
    assert_equal(uneven, [part(rank, rank + 1) for rank in ranks])

    gathered = [torch.empty(6, 2, device="npu") for _ in ranks]
    dist.gather(part(me).npu(), gathered if me == 1 else None, dst=1)
    dist.scatter(whole[:6], gathered[::-1] if me == 1 else None, src=1)
    assert_equal([whole[:6]], [part(2 - me)])

    received = torch.empty(3 * (me + 1), 2, device="npu")
    dist.all_to_all_single(received, part(me).npu(), 3 * [me + 1], [1, 2, 3])
    assert_equal(received.chunk(3), [part(rank).split([1, 2, 3])[me] for rank in ranks])
    dist.all_to_all(gathered, [part(10 * me + rank).npu() for rank in ranks])
    assert_equal(gathered, [part(10 * rank + me) for rank in ranks])

    names = [None for _ in ranks]
    dist.all_gather_object(names, f"rank {me}")
    assert names == [f"rank {rank}" for rank in ranks]


def check_pairs_and_groups(me):
    x = part(me).npu()
    if me != 1:
        dist.send(x, 2) if me == 0 else dist.recv(x, 0)
    assert_equal([x], [part(me % 2)])

    ring = [
        dist.P2POp(dist.isend, part(me).npu(), (me + 1) % 3),
        dist.P2POp(dist.irecv, x, (me - 1) % 3),
    ]
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    assert_equal([x], [part((me - 1) % 3)])

    upper = dist.new_group([1, 2])
    if me != 0:
        x = part(me).npu()
        dist.all_reduce(x, group=upper)
        assert_equal([x], [part(1) + part(2)])
        names = {
            group._get_backend(x.device).get_hccl_comm_name(me)
            for group in (upper, dist.group.WORLD)
        }
        assert len(names) == 2


def check_data_parallel(me):
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(2, 1).npu())
    model(part(me).npu()).sum().backward()
    assert_equal([model.module.weight.grad[0]], [part(1).sum(0)])


@pytest.mark.parametrize(
    "schedule",
    [
        pytest.param("plain", marks=pytest.mark.shmsim(pes=3)),
        pytest.param("hostile", marks=pytest.mark.shmsim(pes=3, seed=2)),
    ],
)
def test_collectives(pe, schedule):
    check_reductions(pe.rank, range(3))
    check_moves(pe.rank, range(3))
    check_pairs_and_groups(pe.rank)
    check_data_parallel(pe.rank)
    with pytest.raises(ValueError, match="contiguous"):
        dist.all_reduce(part(0).npu()[:, 0])
    dist.destroy_process_group()


def test_misuse_is_found(script):
    run = script.launch(
        """
    torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("hccl")
    x = torch.ones(64, device="npu")
    dist.all_reduce(x, async_op=True)  # The sum.
    x.neg()  # The early use.
    torch.npu.synchronize()
    dist.barrier()
    dist.all_reduce(x[: 8 + dist.get_rank()])  # The mismatch.
    """,
        2,
        "--check",
    )
    assert run.status == 66
    assert "The sum" in run.lines_of("race") and "The early use" in run.lines_of("race")
    assert "The mismatch" in run.lines_of("collective-mismatch")
