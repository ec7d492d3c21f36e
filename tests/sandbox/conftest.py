import pytest


@pytest.fixture(autouse=True)
def new_launchers(monkeypatch):
    """Here the launcher is the point. With any variable changed, a command starts its own."""
    monkeypatch.setenv("NEW_LAUNCHERS", "1")
