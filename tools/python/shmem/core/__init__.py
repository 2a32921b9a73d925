"""SHMEM's calls on buffers, which raise where the others return a status."""

from shmem.core import direct
from shmem.core.init_final import UniqueID, finalize, get_unique_id, get_version, init
from shmem.core.memory import buffer, free, get_peer_buffer
from shmem.core.rma import get, put, put_signal, quiet, signal_op, signal_wait

__all__ = [
    "UniqueID",
    "buffer",
    "direct",
    "finalize",
    "free",
    "get",
    "get_peer_buffer",
    "get_unique_id",
    "get_version",
    "init",
    "put",
    "put_signal",
    "quiet",
    "signal_op",
    "signal_wait",
]
