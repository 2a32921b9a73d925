"""A profiler of the tasks on this process's streams, in simulated time."""

import csv
import enum
import json
import os
import pathlib
import socket
import time
from collections.abc import Callable
from typing import Any, Self

import torch
from torch.profiler import ProfilerAction, schedule

from torch_npu import _native

__all__ = [
    "AiCMetrics",
    "ExportType",
    "ProfilerAction",
    "ProfilerActivity",
    "ProfilerLevel",
    "profile",
    "schedule",
    "supported_activities",
    "tensorboard_trace_handler",
]

ProfilerActivity = enum.Enum("ProfilerActivity", "CPU NPU")
ProfilerLevel = enum.Enum("ProfilerLevel", "Level_none Level0 Level1 Level2")
ExportType = enum.Enum("ExportType", "Text Db")
AiCMetrics = enum.Enum(
    "AiCMetrics",
    "AiCoreNone PipeUtilization ArithmeticUtilization Memory MemoryL0 MemoryUB "
    "ResourceConflictRatio L2Cache MemoryAccess",
)
_RECORDING = (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE)


class _ExperimentalConfig:
    """It asks for counters that only `shmsim report` gives."""

    def __init__(self, **details: Any) -> None:
        self.details = details


def supported_activities() -> set[ProfilerActivity]:
    return set(ProfilerActivity)


class profile:
    """The other options of the vendor's add the host's side, which takes no simulated time."""

    def __init__(
        self,
        *,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[["profile"], None] | None = None,
        **other_options: Any,
    ) -> None:
        self.step_num = 0
        self.tasks: list[_native.Task] = []
        self._schedule = schedule or (lambda _: ProfilerAction.RECORD)
        self._on_trace_ready = on_trace_ready
        self._is_recording = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        if not self._is_recording and self._schedule(self.step_num) in _RECORDING:
            torch.npu.synchronize()
            _native.start_recording()
            self._is_recording = True

    def stop(self) -> None:
        if self._is_recording:
            self._is_recording = False
            torch.npu.synchronize()
            self.tasks = sorted(_native.stop_recording(), key=lambda task: task.start_us)
            if self._on_trace_ready:
                self._on_trace_ready(self)

    def step(self) -> None:
        if self._schedule(self.step_num) is not ProfilerAction.RECORD:
            self.stop()
        self.step_num += 1
        self.start()

    def export_chrome_trace(self, output_path: str | os.PathLike[str]) -> None:
        events = [
            {
                "name": task.name,
                "ph": "X",
                "pid": os.getpid(),
                "tid": task.stream,
                "ts": task.start_us,
                "dur": task.duration_us,
            }
            for task in self.tasks
        ]
        pathlib.Path(output_path).write_text(json.dumps(events))


def tensorboard_trace_handler(
    dir_name: str | None = None, worker_name: str | None = None, **other_options: Any
) -> Callable[[profile], None]:
    def write(profiler: profile) -> None:
        worker = worker_name or f"{socket.gethostname()}_{os.getpid()}"
        folder = pathlib.Path(
            dir_name or ".", f"{worker}_{time.time_ns()}_ascend_pt", "ASCEND_PROFILER_OUTPUT"
        )
        folder.mkdir(parents=True)
        profiler.export_chrome_trace(folder / "trace_view.json")
        with (folder / "kernel_details.csv").open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["Name", "Stream ID", "Start Time(us)", "Duration(us)"])
            table.writerows(
                [task.name, task.stream, task.start_us, task.duration_us] for task in profiler.tasks
            )

    return write
