"""The part of the vendor's pyACL that tests of kernels use. Calls give ACL's status, last."""

from ctypes import c_char_p
from typing import NoReturn

from acl import _library, rt

__all__ = ["finalize", "get_recent_err_msg", "get_soc_name", "init", "rt"]

finalize = _library.status_call("aclFinalize")


def init(config_path: str = "") -> int:
    return _library.status_call("aclInit", c_char_p)(config_path.encode() or None)


def get_soc_name() -> str:
    return _library.function("aclrtGetSocName", c_char_p)().decode()


def get_recent_err_msg() -> str | None:
    message = _library.function("aclGetRecentErrMsg", c_char_p)()
    return message and message.decode(errors="replace")


def __getattr__(name: str) -> NoReturn:
    raise _library.lacking(__name__, name)
