"""An entry of the cache that is damaged or stale is made again."""

import os

import pytest
from programs import c, needs, wait_until

from judge.files import cache

DAMAGES = {
    "cut short": lambda path: os.truncate(path, 1),
    "overwritten": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "removed": os.unlink,
}


@needs("gcc")
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("files", ["**/*", "build-*/main"])
def test_damage_costs_no_verdict(ws, tmp_path, damage, files):
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    ws.submit(c('puts("5");'), "a.c", env=env)
    assert (found := [path for path in (tmp_path / "cache/judge").glob(files) if path.is_file()])
    for path in found:
        DAMAGES[damage](path)
    assert ws.submit(c('puts("5");'), "a.c", env=env)["verdict"] == "AC"


def test_half_of_a_remembered_number_is_not_taken_for_it(tmp_path):
    key = cache.digest(tmp_path)
    assert [cache.remember(key, lambda n=n: n) for n in (12, 34)] == [12, 12]
    os.truncate(path := cache.root() / f"fact-{key}", path.stat().st_size - 1)
    assert cache.remember(key, lambda: 56) == 56


def test_a_source_saved_while_it_was_read_does_not_look_current(tmp_path):
    source = tmp_path / "header"
    source.write_text("old")

    def fill(place):
        (place / "made").write_text(text := source.read_text())
        if text == "old":
            started = place.stat().st_ctime_ns
            wait_until(lambda: source.write_text("new") and source.stat().st_ctime_ns > started)
        return [str(source)]

    made = [(cache.folder("test", cache.digest(tmp_path), fill) / "made").read_text() for _ in "12"]
    assert made == ["old", "new"]
