"""Reads the .bin file of MindStudio Insight by the rules of its design document, and refuses what
Insight would refuse. It shares nothing with the code that writes one."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any

HEAD = struct.Struct("<QBBH")
MARK = 0x5A5A
PATH_BYTES = 4096
SOURCE, TIMELINE, LINES, INSTRUCTIONS, DETAILS, PIPE_CHART = range(1, 7)


@dataclass
class Container:
    sources: dict[str, list[str]] = field(default_factory=dict)
    sections: dict[int, Any] = field(default_factory=dict)


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def read_container(data: bytes) -> Container:
    container = Container()
    at = 0
    while at < len(data):
        length, kind, padding, mark = HEAD.unpack_from(data, at)
        require(mark == MARK, f"no mark at byte {at}")
        require(length % 4 == 0 and padding < 4 and padding < length, f"bad length at byte {at}")
        at += HEAD.size
        path = None
        if kind == SOURCE:
            path = data[at : data.index(b"\0", at, at + PATH_BYTES)].decode()
            at += PATH_BYTES
        require(at + length <= len(data), "the file is cut short")
        text = data[at : at + length - padding].decode()
        at += length
        if path is not None:
            container.sources[path] = text.split("\n")
            continue
        require(kind not in container.sections, f"a second section of kind {kind}")
        container.sections[kind] = json.loads(text)
        if kind == TIMELINE:
            require('"profilingType":"op"' in text.partition("[")[0], "no operator's timeline")
    return container
