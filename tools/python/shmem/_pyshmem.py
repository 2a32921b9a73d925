"""SHMEM's host API under the names that the vendor's module gives it. Addresses are integers."""

import ctypes
import traceback
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from acl._library import function, lacking, making, status_call
from shmem._typed_calls import typed_calls
from shmem._types import (  # noqa: F401
    CmpOp,
    InitAttr,
    InitStatus,
    MemType,
    OpEngineType,
    OptionalAttr,
    SignalOp,
    TeamConfig,
    UniqueId,
)

_TYPED_CALLS = typed_calls()
_WITH_ADDRESS, _WITH_UNIQUE_ID = 1, 8
_init = status_call("aclshmemx_init_attr", c_uint32, POINTER(InitAttr))
_Logger = ctypes.CFUNCTYPE(None, c_int, c_char_p)
_Decrypter = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, c_void_p, POINTER(c_size_t))
_callbacks: list[Any] = []  # The library may call any of them while it is being replaced.

team_my_pe = status_call("aclshmem_team_my_pe", c_int)
team_n_pes = status_call("aclshmem_team_n_pes", c_int)
team_translate_pe = status_call("aclshmem_team_translate_pe", c_int, c_int, c_int)
team_destroy = function("aclshmem_team_destroy", None, c_int)
get_ffts_config = function("util_get_ffts_config", c_uint64)
set_log_level = status_call("aclshmemx_set_log_level", c_int)


def __getattr__(name: str) -> Callable[..., Any]:
    if name in _TYPED_CALLS:
        return _TYPED_CALLS[name]
    raise lacking(__name__, name)


def _require(status: int, call: str) -> None:
    if status != 0:
        raise RuntimeError(f"{call} failed with {status}")


def aclshmem_init(attributes: InitAttr) -> int:
    return _init(_WITH_ADDRESS, attributes)


def aclshmem_get_unique_id() -> bytes:
    unique_id = UniqueId()
    _require(status_call("aclshmemx_get_uniqueid", POINTER(UniqueId))(unique_id), "get_uniqueid")
    return bytes(unique_id)


def aclshmem_init_using_unique_id(mype: int, npes: int, mem_size: int, uid: bytes) -> int:
    unique_id, attributes = UniqueId.from_buffer_copy(uid), InitAttr()
    describe = status_call(
        "aclshmemx_set_attr_uniqueid_args",
        *(c_int, c_int, c_int64, POINTER(UniqueId), POINTER(InitAttr)),
    )
    return describe(mype, npes, mem_size, unique_id, attributes) or _init(
        _WITH_UNIQUE_ID, attributes
    )


def aclshmemx_init_status() -> InitStatus:
    return InitStatus(status_call("aclshmemx_init_status")())


def set_conf_store_tls(enable: bool, tls_info: str) -> int:
    text = tls_info.encode()
    call = status_call("aclshmemx_set_conf_store_tls", c_bool, c_char_p, c_uint32)
    return call(enable, text, len(text))


def set_conf_store_tls_key(
    tls_pk: str, tls_pk_pw: str, py_decrypt_func: Callable[[str], str] | None
) -> int:
    def decrypt(cipher: int, cipher_length: int, plain: int, plain_length: Any) -> int:
        assert py_decrypt_func is not None
        try:
            text = py_decrypt_func(ctypes.string_at(cipher, cipher_length).decode()).encode()
        except Exception:
            traceback.print_exc()  # It cannot pass through the library, whose init then fails.
            return -1
        if len(text) > plain_length[0]:
            return -1
        ctypes.memmove(plain, text, len(text))
        plain_length[0] = len(text)
        return 0

    _callbacks.append(_Decrypter(decrypt) if py_decrypt_func else _Decrypter())
    key, password = tls_pk.encode(), tls_pk_pw.encode()
    call = status_call("aclshmemx_set_config_store_tls_key", *2 * (c_char_p, c_uint32), _Decrypter)
    return call(key, len(key), password, len(password), _callbacks[-1])


def set_extern_logger(func: Callable[[int, str], None]) -> int:
    _callbacks.append(_Logger(lambda level, text: func(level, text.decode(errors="replace"))))
    return status_call("aclshmemx_set_extern_logger", _Logger)(_callbacks[-1])


def _allocate(call: str, *sizes: int) -> int:
    address = function(call, c_void_p, *len(sizes) * [c_size_t])(*sizes)
    if address is None:
        raise RuntimeError(f"{call}({', '.join(map(str, sizes))}) failed")
    return address


def aclshmem_malloc(size: int) -> int:
    return _allocate("aclshmem_malloc", size)


def aclshmem_calloc(nmemb: int, size: int) -> int:
    return _allocate("aclshmem_calloc", nmemb, size)


def aclshmem_align(alignment: int, size: int) -> int:
    return _allocate("aclshmem_align", alignment, size)


def aclshmem_ptr(ptr: int, peer: int) -> int:
    return function("aclshmem_ptr", c_void_p, c_void_p, c_int)(ptr, peer) or 0


def aclshmemx_get_heap_base(mem_type: MemType = MemType.DEVICE_SIDE) -> int:
    return function("aclshmemx_get_heap_base", c_void_p, c_int)(mem_type) or 0


def aclshmem_quiet() -> None:
    _TYPED_CALLS["aclshmemx_quiet_on_stream"](None)


def my_pe(team: int | None = None) -> int:
    return status_call("aclshmem_my_pe")() if team is None else team_my_pe(team)


def pe_count(team: int | None = None) -> int:
    return status_call("aclshmem_n_pes")() if team is None else team_n_pes(team)


def team_split_strided(parent: int, start: int, stride: int, size: int) -> int:
    split = making("aclshmem_team_split_strided", c_int, *4 * [c_int])
    team, status = split(parent, start, stride, size)
    return team if status == 0 else -1


def team_split_2d(parent: int, x_range: int) -> tuple[int, int]:
    x_team, y_team = c_int(), c_int()
    split = status_call("aclshmem_team_split_2d", c_int, c_int, POINTER(c_int), POINTER(c_int))
    _require(split(parent, x_range, x_team, y_team), "aclshmem_team_split_2d")
    return x_team.value, y_team.value


def aclshmem_team_get_config(team: int) -> TeamConfig:
    config = TeamConfig()
    get = status_call("aclshmem_team_get_config", c_int, POINTER(TeamConfig))
    _require(get(team, config), "aclshmem_team_get_config")
    return config


def aclshmem_info_get_version() -> tuple[int, int]:
    major, minor = c_int(), c_int()
    function("aclshmem_info_get_version", None, POINTER(c_int), POINTER(c_int))(major, minor)
    return major.value, minor.value


def aclshmem_info_get_name() -> str:
    name = ctypes.create_string_buffer(256)
    function("aclshmem_info_get_name", None, c_char_p)(name)
    return name.value.decode()
