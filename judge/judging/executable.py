"""A built program, and how to ask the sandbox for a run of it."""

import functools
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.languages import placeholders
from judge.languages.sources import LIBRARY
from judge.languages.table import Language
from judge.model import GRACE, MIB, GivenFile, Limits
from judge.sandbox.client import Sandbox
from judge.sandbox.spec import RunSpec
from judge.text import decode

if TYPE_CHECKING:
    from judge.solutions.drivers import DriverSources
else:  # so that its field needs no quotes; see judge.model
    DriverSources = object

_STACK = 1024 * MIB  # enough for a debug build


def idle_limit(time: float) -> float:
    return 2 * time + 1


class Executable(NamedTuple):
    language: Language
    name: str  # as the user knows it
    folder: Path
    values: tuple[tuple[str, str], ...]  # for the language's placeholders
    readable: tuple[str, ...]
    data: tuple[str, ...]  # files of the build that belong in the folder of each run
    warnings: str = ""
    trace: str = ""  # the file in a run's folder that its instruments write
    home: str = ""  # as in Staged
    renamed: tuple[tuple[str, str], ...] = ()
    sources: tuple[str, ...] = ()  # the user's own, in `folder`
    debug: bool = False
    own_main: str = ""  # as in Staged
    driver: DriverSources | None = None  # what starts it, if it is a function

    @property
    def main(self) -> str:
        return dict(self.values)["main"]

    def copy_files_in(
        self, sandbox: Sandbox, files: tuple[GivenFile, ...] = (), always: bool = False
    ) -> bool:
        """Puts its own data, and then `files`, in the next run's folder. Returns whether it did.

        They are copies, so no run can change what the next one finds.
        """
        if not (self.data or files or always):
            return False
        folder = sandbox.next_folder()
        for name in self.data:
            if not (source := self.folder / self.home / name).is_symlink() and source.is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, folder / name)
        for name, path in files:
            if name != ".":
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
            elif path.exists():  # an empty folder does not travel to a cluster
                shutil.copytree(path, folder, dirs_exist_ok=True)
        return True

    def with_command(self, *words: str) -> "Executable":
        """Another program with the same rights, such as one that reads this build."""
        return self._replace(language=self.language._replace(run=("/usr/bin/env", *words)))

    def spec(self, limits: Limits, args: Iterable[str] = ()) -> RunSpec:
        argv, env = _command(self, self.language.run, limits.memory)
        cpu, idle = GRACE * limits.time, idle_limit(limits.time)
        spec = RunSpec((*argv, *args), env, self.readable, cpu, idle, limits.memory, limits.output)
        if self.debug and self.language.sanitized:
            # Endless recursion then meets the stack's end, which has a line, before the limit.
            return spec._replace(stack=min(limits.memory * 5 // 8, max(limits.memory // 4, _STACK)))
        return spec

    def build_spec(self, command: tuple[str, ...], limits: Limits) -> RunSpec:
        argv, env = _command(self, command, limits.memory)
        return self.spec(limits)._replace(
            argv=argv, env=env, cpu=limits.time, merge=True, stack=0, look_every=0.05
        )

    @property
    def _noise(self) -> bytes:
        """A pattern for what a debug build's checks print, which its fault says better."""
        return self.language.debug_noise.encode() if self.debug else b""

    def without_noise(self, stderr: bytes) -> bytes:
        return re.sub(self._noise, b"", stderr) if self._noise else stderr

    def noise_at_end(self, stderr: bytes) -> bytes:
        """The noise that standard error ends with so far, which its next bytes may continue."""
        found = re.finditer(self._noise, stderr) if self._noise else ()
        return next((noise[0] for noise in found if noise.end() == len(stderr)), b"")

    def tidy(self, message: bytes) -> str:
        """A compiler's or runtime's words, naming the user's file in place of our copy."""
        if not message:
            return ""
        text = decode(message).replace(f"{self.folder}/", "")
        if self.home:
            text = text.replace(self.home, "")
        if names := dict(self.renamed):
            copies = "|".join(map(re.escape, names))
            text = re.sub(rf"(?<![\w/-])(?:\./)?({copies})\b", lambda found: names[found[1]], text)
        return text.replace(f"{LIBRARY}/", "")


@functools.lru_cache(maxsize=64)
def _command(
    executable: Executable, words: tuple[str, ...], memory: int
) -> tuple[tuple[str, ...], dict[str, str]]:
    language, mib = executable.language, memory // MIB
    heap = max(mib - language.runtime_mib, mib // 2, 8)
    values = {
        **dict(executable.values),
        "build": str(executable.folder),
        "home": os.path.expanduser("~"),
        "memory_mib": str(mib),
        "heap_mib": str(heap),
        "young_mib": str(min(max(heap // 16, 2), 64)),
        "stack_kib": str(min(max(mib, 1), 1024) * 1024),
    }

    def fill(word: str) -> str:
        return placeholders.PATTERN.sub(lambda found: values.get(found[1], found[0]), word)

    is_toolchain = words[0] == language.command and "{" not in words[0]
    argv = [values["program"] if is_toolchain else fill(words[0]), *map(fill, words[1:])]
    if "/" not in argv[0]:
        argv[:1] = ["/usr/bin/env", argv[0]]
    env = {"PATH": f"{fill(values['bin'])}:/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
    env |= {"ONLINE_JUDGE": "1", **{key: fill(value) for key, value in language.env}}
    return tuple(argv), env
