"""torch.npu, which has the calls of torch.cuda."""

from typing import NoReturn

from acl._library import lacking
from torch_npu.npu.devices import *  # noqa: F403
from torch_npu.npu.devices import _is_in_bad_fork, _lazy_init  # noqa: F401
from torch_npu.npu.graphs import *  # noqa: F403
from torch_npu.npu.memory import *  # noqa: F403
from torch_npu.npu.random import *  # noqa: F403
from torch_npu.npu.streams import *  # noqa: F403


def __getattr__(name: str) -> NoReturn:
    raise lacking("torch.npu", name)
