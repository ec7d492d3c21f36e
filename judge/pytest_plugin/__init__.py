"""`pytest --judge`. Every pytest run on the machine loads this file, so it holds just the flag."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    text = "collect each expectation of the judge's workspace as a test"
    parser.addoption("--judge", action="store_true", help=text)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("judge"):
        config.pluginmanager.import_plugin("judge.pytest_plugin.collection")
