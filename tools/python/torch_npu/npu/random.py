"""The seeds of the devices' generators."""

import torch

from torch_npu import _native
from torch_npu.npu.devices import Device, index_of

__all__ = [
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "manual_seed_all",
    "seed",
    "set_rng_state",
]


def _generator(device: Device = None) -> torch.Generator:
    return _native.default_generator(index_of(device))


def manual_seed(seed: int) -> None:
    _generator().manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    _native.seed_all_devices(int(seed) % 2**64)


def seed() -> None:
    _generator().seed()


def initial_seed() -> int:
    return _generator().initial_seed()


def get_rng_state(device: Device = None) -> torch.Tensor:
    return _generator(device).get_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    _generator(device).set_state(new_state)
