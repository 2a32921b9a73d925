"""Where the program stops, and what a backtrace shows there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

from .cores import (
    DEVICE_THREAD,
    is_users,
    select_users_frame,
    selected_core,
    suspended_core_unwinder,
)
from .records import address_of, read_text, read_word


def symbol_at(address: int) -> str:
    return gdb.execute(f"info symbol {address}", to_string=True).split(" in section ")[0]


class PlainFrame(FrameDecorator):
    """As gdb shows a frame when no filter is set: the types of the parameters are left out."""

    def function(self) -> str:
        return self.inferior_frame().name() or super().function()


class StartOfCore(FrameDecorator):
    def function(self) -> str:
        core = selected_core()
        assert core is not None
        return f"<start of {read_text(core.name)}>"

    def address(self) -> None:
        return None

    def filename(self) -> None:
        return None

    def line(self) -> None:
        return None

    def frame_args(self) -> None:
        return None

    def frame_locals(self) -> None:
        return None


def is_on_a_core() -> bool:
    try:
        return gdb.selected_thread().name == DEVICE_THREAD and selected_core() is not None
    except (gdb.error, gdb.GdbError):  # The records are not kept.
        return False


class CoreFrameFilter:
    """Leaves out the simulator's frames below a kernel, and those that suspended its core."""

    name = "shmsim cores"
    priority = 100
    enabled = True

    def filter(self, decorators: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        frames = [PlainFrame(decorator) for decorator in decorators]
        users = [index for index, frame in enumerate(frames) if is_users(frame.inferior_frame())]
        if not users or not is_on_a_core():
            return iter(frames)
        first = users[0] if suspended_core_unwinder.core else 0
        below = users[-1] + 1
        return iter(
            frames[first:below] + [StartOfCore(frame) for frame in frames[below : below + 1]]
        )


def keep_to_kernel_bodies(breakpoint: gdb.Breakpoint) -> None:
    """A kernel's name also names its launch and its entry, which have no source."""
    locations = getattr(breakpoint, "locations", [])
    sourceless = [each for each in locations if each.source is None and each.enabled]
    if sourceless and any(
        re.search(r"\.(vector|cube)\b", symbol_at(each.address))
        for each in locations
        if each.source is not None
    ):
        for location in sourceless:
            location.enabled = False


class FaultBreakpoint(gdb.Breakpoint):
    """Stops at an error that shmsim finds, at a trap, and before shmsim ends the process."""

    the_one: FaultBreakpoint | None = None

    def __init__(self) -> None:
        super().__init__("shmsim_stop_in_debugger", internal=True)
        self.silent = True
        gdb.events.stop.connect(self.show_the_place)

    @classmethod
    def set_once_loaded(cls, _event: object = None) -> None:
        if cls.the_one is None and any("libshmsim.so" in each.username for each in gdb.objfiles()):
            cls.the_one = cls()

    def show_the_place(self, event: gdb.StopEvent) -> None:
        if self not in getattr(event, "breakpoints", []):
            return
        print('shmsim has stopped this PE at a fault; "continue" goes on.')
        if select_users_frame() is None and read_word(address_of("shmsim_core")):
            print("The kernel was compiled without -g.")
            return
        if select_users_frame() is None:  # Host calls and deadlocks are on the device's thread.
            min(gdb.selected_inferior().threads(), key=lambda thread: thread.num).switch()
            select_users_frame()
        gdb.execute("frame")


def register() -> None:
    gdb.frame_filters[CoreFrameFilter.name] = CoreFrameFilter()
    gdb.events.breakpoint_created.connect(keep_to_kernel_bodies)
    gdb.events.breakpoint_modified.connect(keep_to_kernel_bodies)
    gdb.events.new_objfile.connect(FaultBreakpoint.set_once_loaded)
    FaultBreakpoint.set_once_loaded()
