"""Listing the cores, and looking into one that does not run."""

from __future__ import annotations

import contextlib
import os
import re
import types
from collections.abc import Iterator

import gdb
import gdb.unwinder

from .records import (
    BLOCKED,
    Core,
    Site,
    address_of,
    read,
    read_records,
    read_text,
    read_view,
    read_word,
)

DEVICE_THREAD = "shmsim"
LIBRARY = re.compile(r"/(libc|libstdc\+\+|libshmsim)\.so")
LIBRARY_HEADER = re.compile(r"/usr/include/|/include/(c\+\+|shmsim)/|/(device|runtime)/include/")


def all_cores() -> list[Core]:
    view = read_view()
    cores = read_records(Core, view.cores, view.core_count)
    return sorted(cores, key=lambda core: ("cube" in read_text(core.name), core.block))


def running_core() -> Core | None:
    registers = read_word(address_of("shmsim_core"))
    return next((core for core in all_cores() if core.registers == registers), None)


def selected_core() -> Core | None:
    return suspended_core_unwinder.core or running_core()


def line_of(core: Core) -> str:
    """A core notes its line only as it calls shmsim, so the running one may be further."""
    if core == running_core():
        with looking_at(core) as frame:
            if frame is not None:
                place = frame.find_sal()
                return f"{os.path.basename(place.symtab.filename)}:{place.line}"
    site = read_records(Site, read_word(core.registers))[0]
    return f"{os.path.basename(read_text(site.file))}:{site.line_and_column & 0xFFFFFFFF}"


def activity_of(core: Core) -> str:
    if core == running_core():
        return "running"
    return read_text(core.waits_for) if read(core.state, 1)[0] == BLOCKED else "ready to run"


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def is_users(frame: gdb.Frame) -> bool:
    """Whether the frame is the program's own, and not of a library or of shmsim's headers."""
    source = frame.find_sal().symtab
    if suspended_core_unwinder.stands_in_front(frame):
        return False
    return not (
        source is None
        or LIBRARY_HEADER.search(source.fullname())
        or LIBRARY.search(gdb.solib_name(frame.pc()) or "")
    )


def select_users_frame() -> gdb.Frame | None:
    frame = next(filter(is_users, frames()), None)
    if frame is not None:
        frame.select()
    return frame


class SuspendedCoreUnwinder(gdb.unwinder.Unwinder):
    """While `core` is set, its stack seems to be the caller of the newest frame."""

    def __init__(self) -> None:
        super().__init__("shmsim suspended core")
        self.core: Core | None = None
        self.newest_sp: int | None = None

    def show(self, core: Core | None) -> None:
        self.newest_sp = int(gdb.newest_frame().read_register("sp")) if core else None
        self.core = core
        gdb.invalidate_cached_frames()

    def stands_in_front(self, frame: gdb.Frame | gdb.PendingFrame) -> bool:
        return self.core is not None and int(frame.read_register("sp")) == self.newest_sp

    def __call__(self, pending: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        if self.core is None or not self.stands_in_front(pending):
            return None
        frame_pointer = "x29" if "aarch64" in pending.architecture().name() else "rbp"
        saved = {"pc": self.core.pc, "sp": self.core.sp, frame_pointer: self.core.frame_pointer}
        values = {
            name: gdb.Value(word).cast(pending.read_register(name).type)
            for name, word in saved.items()
        }
        frame_id = types.SimpleNamespace(sp=values["sp"], pc=values["pc"])
        caller = pending.create_unwind_info(frame_id)
        for name, value in values.items():
            caller.add_saved_register(name, value)
        return caller


suspended_core_unwinder = SuspendedCoreUnwinder()


@contextlib.contextmanager
def looking_at(core: Core) -> Iterator[gdb.Frame | None]:
    """Selects the core's innermost frame of the program's own code, if it has one, for a while."""
    thread, level = gdb.selected_thread(), gdb.selected_frame().level()
    try:
        threads = gdb.selected_inferior().threads()
        next(each for each in threads if each.name == DEVICE_THREAD).switch()
        suspended_core_unwinder.show(None if core == running_core() else core)
        yield select_users_frame()
    finally:
        suspended_core_unwinder.show(None)
        thread.switch()
        next(frame for frame in frames() if frame.level() == level).select()


class InfoCores(gdb.Command):
    """List the cores that are in a kernel: their source lines, and what they wait for.
    The one that runs has a star. The Id is for "on-core"."""

    def __init__(self) -> None:
        super().__init__("info cores", gdb.COMMAND_STATUS)

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        running = running_core()
        rows = [
            (
                "*" if core == running else " ",
                str(number),
                read_text(core.name),
                read_text(core.kernel),
                line_of(core),
                activity_of(core),
            )
            for number, core in enumerate(all_cores())
        ]
        if not rows:
            print("No core is in a kernel.")
            return
        rows.insert(0, (" ", "Id", "Core", "Kernel", "Line", "State"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())


class OnCore(gdb.Command):
    """Run a command in the innermost frame of a core, even one that waits.
    Usage: on-core ID [COMMAND]
    The ID is from "info cores", and the default command is "backtrace". The command must not resume
    the program."""

    def __init__(self) -> None:
        super().__init__("on-core", gdb.COMMAND_STACK, gdb.COMPLETE_COMMAND)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        number, _, command = argument.strip().partition(" ")
        cores = all_cores()
        if not number.isdecimal() or int(number) >= len(cores):
            raise gdb.GdbError('Usage: on-core ID [COMMAND], with an Id from "info cores".')
        try:
            with looking_at(cores[int(number)]) as frame:
                if frame is None:
                    raise gdb.GdbError("The kernel was compiled without -g.")
                gdb.execute(command or "backtrace")
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


class CoreIndex(gdb.Function):
    """The running core's GetBlockIdx(), or -1. Usage: break LINE if $core() == 3"""

    def __init__(self) -> None:
        super().__init__("core")

    def invoke(self) -> int:
        core = selected_core()
        return core.block if core else -1


def register() -> None:
    gdb.unwinder.register_unwinder(None, suspended_core_unwinder, replace=True)
    InfoCores()
    OnCore()
    CoreIndex()
