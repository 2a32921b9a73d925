"""Devices, streams, events and memory. Handles and addresses are integers."""

from ctypes import c_float, c_int, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from typing import NoReturn

from acl._library import lacking, making, status_call

set_device = status_call("aclrtSetDevice", c_int32)
reset_device = status_call("aclrtResetDevice", c_int32)
get_device = making("aclrtGetDevice", c_int32)
get_device_count = making("aclrtGetDeviceCount", c_uint32)
get_device_info = making("aclrtGetDeviceInfo", c_int64, c_uint32, c_int)
synchronize_device = status_call("aclrtSynchronizeDevice")

create_context = making("aclrtCreateContext", c_void_p, c_int32, first=True)
destroy_context = status_call("aclrtDestroyContext", c_void_p)
get_context = making("aclrtGetCurrentContext", c_void_p)
set_context = status_call("aclrtSetCurrentContext", c_void_p)

create_stream = making("aclrtCreateStream", c_void_p)
destroy_stream = status_call("aclrtDestroyStream", c_void_p)
synchronize_stream = status_call("aclrtSynchronizeStream", c_void_p)
stream_wait_event = status_call("aclrtStreamWaitEvent", c_void_p, c_void_p)

create_event = making("aclrtCreateEvent", c_void_p)
destroy_event = status_call("aclrtDestroyEvent", c_void_p)
record_event = status_call("aclrtRecordEvent", c_void_p, c_void_p)
synchronize_event = status_call("aclrtSynchronizeEvent", c_void_p)
event_elapsed_time = making("aclrtEventElapsedTime", c_float, c_void_p, c_void_p, first=True)

malloc = making("aclrtMalloc", c_void_p, c_size_t, c_int, first=True)
free = status_call("aclrtFree", c_void_p)
malloc_host = making("aclrtMallocHost", c_void_p, c_size_t, first=True)
free_host = status_call("aclrtFreeHost", c_void_p)

_COPY = (c_void_p, c_size_t, c_void_p, c_size_t, c_int)
_FILL = (c_void_p, c_size_t, c_int32, c_size_t)
memcpy = status_call("aclrtMemcpy", *_COPY)
memcpy_async = status_call("aclrtMemcpyAsync", *_COPY, c_void_p)
memset = status_call("aclrtMemset", *_FILL)
memset_async = status_call("aclrtMemsetAsync", *_FILL, c_void_p)


def __getattr__(name: str) -> NoReturn:
    raise lacking(__name__, name)
