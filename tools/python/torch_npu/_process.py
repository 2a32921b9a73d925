"""This process as a PE: whose its lines are, its share of the CPUs, Ctrl-C, and its end."""

import atexit
import os
import pathlib
import signal
import sys
import sysconfig
from typing import NoReturn

import torch

from torch_npu import _native

_LIBRARIES = ("_pytest", "acl", "pluggy", "pytest", "pytest_shmsim", "shmem", "torch", "torch_npu")


def begin() -> None:
    _native.begin(_users_folders())
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        _native.watch_interrupts()
    if os.environ.get("WORLD_SIZE", "").isdecimal():
        share_cpus(int(os.environ["WORLD_SIZE"]))
    atexit.register(_finish)
    _watch_abrupt_exits()


def share_cpus(ranks: int) -> None:
    """All ranks are on this host, and OpenMP's idle threads would spin on each other's CPUs."""
    share = max(1, len(os.sched_getaffinity(0)) // max(1, ranks))
    if "OMP_NUM_THREADS" not in os.environ and torch.get_num_threads() > share:
        torch.set_num_threads(share)


def _users_folders() -> dict[str, bool]:
    paths = sysconfig.get_paths()
    packages = {pathlib.Path(file).parents[1] for file in (__file__, torch.__file__)}
    return {
        "<frozen": False,
        "<string>": False,
        f"{paths['stdlib']}/": False,
        f"{paths['scripts']}/pytest": False,
        f"{paths['purelib']}/": True,
        **{f"{folder / name}/": False for folder in packages for name in _LIBRARIES},
    }


def _finish(has_failed: bool = False) -> None:
    """Lets the devices end their work, unless the script has failed: that work may never end."""
    try:
        if not (has_failed or hasattr(sys, "last_value") or _native.is_in_bad_fork()):
            for device in filter(_native.is_open, range(_native.device_count())):
                _native.synchronize(device)
    finally:
        _native.end()


def _watch_abrupt_exits() -> None:
    """multiprocessing ends its forks so. Peers would take them for dead, and findings be lost."""
    leave = os._exit

    def leave_as_pe(status: int) -> NoReturn:
        try:
            _finish(has_failed=status != 0)
        finally:
            leave(_native.prepare_to_exit(status))

    os._exit = leave_as_pe
