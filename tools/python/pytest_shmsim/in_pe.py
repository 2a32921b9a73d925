"""A PE's side: the same pytest command, which runs only the one test and tells how it went."""

import json
import os
import pathlib
import sys
from typing import Self

import pytest

VARIABLE = "SHMSIM_PYTEST"

# Options that would have each PE write the same file, or run other tests, with their defaults.
_PARENTS_OPTIONS = {
    "dist": "no",
    "lf": False,
    "no_cov": True,
    "numprocesses": None,
    "stepwise": False,
    "usepdb": False,
    "xmlpath": None,
}


class InPe:
    def __init__(self, test: str, folder: str) -> None:
        self._test = test
        self._outcome = pathlib.Path(folder, f"{os.environ['RANK']}.json")

    @classmethod
    def from_environment(cls) -> Self | None:
        """It takes the variable away, since the test may start a pytest of its own."""
        order = json.loads(os.environ.pop(VARIABLE, "null"))
        return order and cls(order["test"], order["folder"])

    @staticmethod
    def restrict(config: pytest.Config) -> None:
        if order := json.loads(os.environ.get(VARIABLE, "null")):
            vars(config.option).update(
                _PARENTS_OPTIONS,
                basetemp=os.path.join(order["folder"], os.environ["RANK"]),
                runxfail=True,
            )
            config.args = [order["file"]]

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.pluginmanager.unregister(name="terminalreporter")

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid == self._test]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._tell(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self._tell(report)

    def _tell(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
        self._outcome.write_text(json.dumps({"outcome": report.outcome, "text": text}))
        if report.failed:
            # Its peers may never come, so neither its fixtures nor its streams may wait for them.
            sys.stdout.flush()
            os._exit(1)
