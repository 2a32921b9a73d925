from shmem import _pyshmem
from shmem.core.utils import AclshmemError, Buffer


def buffer(size: int, release: bool = False, except_on_del: bool = True) -> Buffer:
    try:
        return Buffer(_pyshmem.aclshmem_malloc(size), size)
    except RuntimeError as error:
        raise AclshmemError(error) from None


def free(buf: Buffer) -> None:
    _pyshmem.aclshmem_free(buf.addr)


def get_peer_buffer(buf: Buffer, pe: int) -> Buffer:
    address = _pyshmem.aclshmem_ptr(buf.addr, pe) if 0 <= pe < _pyshmem.pe_count() else 0
    if not address:
        raise AclshmemError(f"PE {pe} has no copy of {buf}")
    return Buffer(address, buf.length)
