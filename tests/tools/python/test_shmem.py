"""The packages shmem and acl."""

import ctypes

import pytest
import torch
import torch.distributed as dist

import acl
import shmem
from shmem import core


@pytest.mark.shmsim(pes=2)
def test_tensors_on_the_symmetric_heap(pe):
    unique_id = [shmem.aclshmem_get_unique_id() if pe.rank == 0 else None]
    dist.broadcast_object_list(unique_id)
    core.init(uid=unique_id[0], rank=pe.rank, nranks=2, mem_size=8 << 20, initializer_method="uid")
    assert (shmem.my_pe(), shmem.pe_count()) == (pe.rank, 2)
    assert core.direct.init_status() == shmem.InitStatus.INITIALIZED
    other, stream = 1 - pe.rank, torch.npu.current_stream().npu_stream
    mine, inbox = (shmem.aclshmem_create_tensor((4, 8), torch.int32, pe.rank) for _ in range(2))
    flag = core.memory.Buffer(shmem.aclshmem_calloc(16, 4), 4)

    mine.copy_(torch.arange(32, device="npu").view(4, 8) + 100 * pe.rank)
    shmem.aclshmemx_putmem_on_stream(inbox.data_ptr(), mine.data_ptr(), mine.nbytes, other, stream)
    core.quiet(stream)
    core.signal_op(flag, 5, core.direct.SignalOp.SIGNAL_SET, other, stream)
    core.signal_wait(flag, 5, core.direct.ComparisonType.CMP_EQ, stream)
    assert (inbox - 100 * other).flatten().tolist() == list(range(32))
    assert shmem._pyshmem.aclshmem_int32_g(mine[1].data_ptr(), other) == 8 + 100 * other

    word = ctypes.c_int32()
    assert acl.rt.memcpy(ctypes.addressof(word), 4, flag.addr, 4, 2) == 0 and word.value == 5

    last = shmem.team_split_strided(0, 1, 1, 1)
    assert shmem.team_my_pe(last) == (0 if pe.rank == 1 else -1)
    with pytest.raises(core.utils.AclshmemError):
        core.buffer(1 << 30)
    dist.barrier()
    shmem.aclshmem_free_tensor(mine)
    core.finalize()


@pytest.mark.parametrize("barrier", ["dist.barrier()", "time.sleep(1)"])
def test_gloo_orders_hosts(script, barrier):
    run = script.launch(
        f"""
    import shmem, time
    me = int(os.environ["RANK"])
    torch.npu.set_device(me)
    dist.init_process_group("gloo")
    job = shmem.InitAttr()
    job.my_rank, job.n_ranks, job.local_mem_size = me, 2, 2 << 20
    job.ip_port = os.environ["SHMSIM_IPPORT"]
    assert shmem.aclshmem_init(job) == 0
    inbox = shmem.aclshmem_create_tensor([64], device_id=me)
    mine = torch.full([64], 1.0 + me, device="npu")
    stream = torch.npu.current_stream()
    put = shmem.aclshmemx_putmem_on_stream
    put(inbox.data_ptr(), mine.data_ptr(), 256, 1 - me, stream.npu_stream)
    stream.synchronize()
    {barrier}
    print(inbox.sum().item())
    shmem.aclshmem_finalize()
    """,
        2,
        "--check",
    )
    if barrier == "dist.barrier()":
        assert (run.status, sorted(run.out.split())[:2]) == (0, ["128.0", "64.0"])
    else:
        assert "inbox.sum" in run.lines_of("race")


def test_what_is_misspelt_or_lacking_is_named():
    with pytest.raises(AttributeError, match="my_pe"):
        shmem.InitAttr().my_pe = 1
    with pytest.raises(AttributeError, match=r"shmsim lacks acl\.mdl"):
        acl.mdl  # noqa: B018
    with pytest.raises(core.utils.AclshmemInvalid):
        core.quiet(None)


@pytest.mark.parametrize("wait", ["torch.npu.synchronize()", "torch.accelerator.synchronize()"])
def test_pytorch_waits_for_a_device_that_only_acl_has_used(script, wait):
    run = script.launch(
        f"""
    import acl, ctypes
    torch.npu.set_device(0)
    block, _ = acl.rt.malloc(4, 0)
    launches.fill(block, 6, count=1)
    {wait}
    word = ctypes.c_int32()
    acl.rt.memcpy(ctypes.addressof(word), 4, block, 4, 2)
    print(word.value)
    """,
        1,
        "--check",
    )
    assert (run.status, run.out) == (0, "6\n")
