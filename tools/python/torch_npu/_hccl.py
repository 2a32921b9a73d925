"""Makes `hccl` a backend of torch.distributed."""

from typing import Any

import torch.distributed as dist

from torch_npu import _native, _process


class Options:
    """Of these, only hccl_config["hccl_buffer_size"], in MiB, changes what a program can do."""

    def __init__(self, is_high_priority_stream: bool = False) -> None:
        self.is_high_priority_stream = is_high_priority_stream
        self.hccl_config: dict[str, Any] = {}


def _make_backend(group: Any, options: Options | None) -> Any:
    if not group.global_ranks_in_group:  # The world's.
        _native.count_as_rank(group.group_rank, group.group_size)
        _process.share_cpus(group.group_size)
    config = options.hccl_config if options else {}
    return _native.ProcessGroupHCCL(
        group.store,
        group.group_rank,
        group.group_size,
        config.get("group_name", f"group_name_{group.group_id}"),
        config.get("hccl_buffer_size"),
    )


def register() -> None:
    _native.ProcessGroupHCCL.Options = Options
    dist.Backend.register_backend("hccl", _make_backend, extended_api=True, devices=["npu"])
    dist.is_hccl_available = lambda: True
