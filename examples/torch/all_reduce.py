"""An ordinary program for the cards: the ranks sum a tensor, and time that on their devices."""

import os

import torch
import torch.distributed as dist

import torch_npu  # noqa: F401

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
rank, ranks = dist.get_rank(), dist.get_world_size()

values = torch.arange(1 << 18, device="npu") * (rank + 1)
start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
dist.barrier()
start.record()
dist.all_reduce(values)
end.record()

assert torch.equal(values.cpu(), torch.arange(1 << 18) * sum(range(ranks + 1)))
print(f"rank {rank}: the sum is right, and took {start.elapsed_time(end) * 1000:.0f} simulated us")
dist.destroy_process_group()
