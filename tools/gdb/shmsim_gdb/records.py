"""The records of view.h and abi.h, in 64-bit words. A list is its address and its length."""

import collections
import struct
from typing import Any

import gdb

View = collections.namedtuple("View", "cores core_count windows window_count numbers number_count")
Memory = collections.namedtuple("Memory", "name start bytes contents")
Core = collections.namedtuple(
    "Core", "name block kernel registers buffers buffer_count state waits_for pc sp frame_pointer"
)
Number = collections.namedtuple("Number", "name bits values value_count")
Site = collections.namedtuple("Site", "file function callee line_and_column")

BLOCKED = 3  # Fiber::State.
VECCALC = 11  # TPosition.
UB_WINDOW = 1 << 62  # abi::kUbWindow.


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def read_word(address: int) -> int:
    return struct.unpack("Q", read(address, 8))[0]


def read_text(address: int) -> str:
    return gdb.Value(address).cast(gdb.lookup_type("char").pointer()).string("utf-8", "replace")


def read_records(record: Any, address: int, count: int = 1) -> list[Any]:
    words = struct.Struct(f"{len(record._fields)}Q")
    data = read(address, count * words.size) if count else b""
    return [record(*fields) for fields in words.iter_unpack(data)]


def address_of(symbol: str) -> int:
    return int(gdb.parse_and_eval(f"(unsigned long)&{symbol}"))


def read_view() -> View:
    view = read_records(View, address_of("shmsim_debugger_view"))[0]
    if not view.numbers:
        raise gdb.GdbError(
            "The device has not started, or the job runs without --gdb or --patient."
        )
    return view
