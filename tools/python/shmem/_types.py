"""The enumerations and records of SHMEM's host API, laid out as its C headers have them."""

import ctypes
import enum
from ctypes import c_char, c_int, c_int32, c_uint32, c_uint64, c_void_p
from typing import Any


class OpEngineType(enum.IntEnum):
    MTE = 1
    SDMA = 2
    ROCE = 4
    UDMA = 8


class InitStatus(enum.IntEnum):
    NOT_INITIALIZED = 0
    SHM_CREATED = 1
    INITIALIZED = 2
    INVALID = 2**31 - 1


SignalOp = enum.IntEnum("SignalOp", "SIGNAL_SET SIGNAL_ADD", start=0)
CmpOp = enum.IntEnum("CmpOp", "CMP_EQ CMP_NE CMP_GT CMP_GE CMP_LT CMP_LE", start=0)
MemType = enum.IntEnum("MemType", "HOST_SIDE DEVICE_SIDE", start=0)

_VERSION_1 = 1 << 16
_DEFAULT_TIMEOUT = 120


class _Record(ctypes.Structure):
    def __setattr__(self, name: str, value: Any) -> None:
        """Else a misspelt field would pass in silence."""
        getattr(type(self), name)
        super().__setattr__(name, value)


class OptionalAttr(_Record):
    _fields_ = (
        ("version", c_int),
        ("data_op_engine_type", c_int),
        ("shm_init_timeout", c_uint32),
        ("shm_create_timeout", c_uint32),
        ("control_operation_timeout", c_uint32),
        ("sockFd", c_int32),
    )

    def __init__(self) -> None:
        super().__init__(
            _VERSION_1 + ctypes.sizeof(self), OpEngineType.MTE, *3 * [_DEFAULT_TIMEOUT]
        )


class InitAttr(_Record):
    _fields_ = (
        ("my_rank", c_int),
        ("n_ranks", c_int),
        ("_ip_port", c_char * 64),
        ("local_mem_size", c_uint64),
        ("option_attr", OptionalAttr),
        ("_comm_args", c_void_p),
        ("_instance_id", c_uint64),
    )

    def __init__(self) -> None:
        super().__init__(option_attr=OptionalAttr())

    @property
    def ip_port(self) -> str:
        return self._ip_port.decode()

    @ip_port.setter
    def ip_port(self, address: str) -> None:
        self._ip_port = address.encode()


class UniqueId(_Record):
    _fields_ = (
        ("version", c_int32),
        ("my_pe", c_int),
        ("n_pes", c_int),
        ("internal", c_char * 124),
    )


class TeamConfig(_Record):
    _fields_ = (
        ("_version", c_int32),
        ("num_contexts", c_int32),
        ("_unique_id", c_uint64),
        ("_padding", c_char * 48),
    )
