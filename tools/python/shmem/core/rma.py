from shmem import _pyshmem
from shmem.core.direct import ComparisonType, SignalOp
from shmem.core.utils import AclshmemInvalid, Buffer


def _given(stream: int | None) -> int:
    if stream is None:
        raise AclshmemInvalid("this call needs a stream; 0 is the default one")
    return stream


def put(dst: Buffer, src: Buffer, remote_pe: int = -1, stream: int | None = None) -> None:
    _pyshmem.aclshmemx_putmem_on_stream(dst.addr, src.addr, src.length, remote_pe, stream)


def get(dst: Buffer, src: Buffer, remote_pe: int = -1, stream: int | None = None) -> None:
    _pyshmem.aclshmemx_getmem_on_stream(dst.addr, src.addr, src.length, remote_pe, stream)


def put_signal(
    dst: Buffer,
    src: Buffer,
    signal_var: Buffer,
    signal_val: int,
    signal_operation: SignalOp,
    remote_pe: int = -1,
    stream: int | None = None,
) -> None:
    """The vendor's takes no notice of the stream either."""
    _pyshmem.aclshmemx_putmem_signal(
        dst.addr, src.addr, src.length, signal_var.addr, signal_val, signal_operation, remote_pe
    )


def signal_op(
    signal_var: Buffer,
    signal_val: int,
    signal_operation: SignalOp,
    remote_pe: int = -1,
    stream: int | None = None,
) -> None:
    _pyshmem.aclshmemx_signal_op_on_stream(
        signal_var.addr, signal_val, signal_operation, remote_pe, _given(stream)
    )


def signal_wait(
    signal_var: Buffer, signal_val: int, signal_operation: ComparisonType, stream: int | None
) -> None:
    _pyshmem.aclshmemx_signal_wait_until_on_stream(
        signal_var.addr, signal_operation, signal_val, _given(stream)
    )


def quiet(stream: int | None) -> None:
    _pyshmem.aclshmemx_quiet_on_stream(_given(stream))
