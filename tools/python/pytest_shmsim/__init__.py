"""A test that is marked `shmsim` runs as a job, in each of its PEs, and fails on a finding."""

import dataclasses
import os

import pytest

from pytest_shmsim.in_pe import InPe
from pytest_shmsim.job import Job


@dataclasses.dataclass(frozen=True)
class Pe:
    rank: int
    size: int


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "shmsim(pes, check=True, **options): run the test on this many simulated NPUs, with "
        "these options of `shmsim run`",
    )
    if in_pe := InPe.from_environment():
        config.pluginmanager.register(in_pe)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    InPe.restrict(config)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if not any(isinstance(plugin, InPe) for plugin in config.pluginmanager.get_plugins()):
        items[:] = [
            Job.for_test(item) if item.get_closest_marker("shmsim") else item for item in items
        ]


@pytest.fixture
def pe(request: pytest.FixtureRequest) -> Pe:
    """This PE, with its device set and torch.distributed's world on hccl."""
    if not request.node.get_closest_marker("shmsim"):
        pytest.fail("the fixture `pe` needs the mark shmsim(pes=N)", pytrace=False)
    import torch

    torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
    torch.distributed.init_process_group("hccl")
    return Pe(torch.distributed.get_rank(), torch.distributed.get_world_size())
