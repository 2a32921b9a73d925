from shmem import _pyshmem
from shmem.core.utils import AclshmemError, AclshmemInvalid

UniqueID = _pyshmem.UniqueId


def get_version() -> str:
    return "libaclshmem_version={}.{}".format(*_pyshmem.aclshmem_info_get_version())


def get_unique_id(empty: bool = False) -> bytes:
    try:
        return _pyshmem.aclshmem_get_unique_id()
    except RuntimeError as error:
        raise AclshmemError(error) from None


def init(
    device: int | None = None,
    uid: bytes | None = None,
    rank: int | None = None,
    nranks: int | None = None,
    mpi_comm: object = None,
    initializer_method: str = "",
    mem_size: int | None = None,
) -> None:
    if initializer_method != "uid":
        raise AclshmemInvalid(f"initializer_method is {initializer_method!r}, and must be 'uid'")
    if uid is None or rank is None or nranks is None or mem_size is None:
        raise AclshmemInvalid("init needs uid, rank, nranks and mem_size")
    if status := _pyshmem.aclshmem_init_using_unique_id(rank, nranks, mem_size, uid):
        raise AclshmemError(f"init failed with {status}")


def finalize() -> None:
    if status := _pyshmem.aclshmem_finalize():
        raise AclshmemError(f"finalize failed with {status}")
