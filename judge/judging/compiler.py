"""What a toolchain is told of a solution's layout, and which other files it reads."""

import glob
import os
import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from judge.errors import CompileError
from judge.languages.table import Language
from judge.solutions.staging import Staged

# Takes a command, its files, the folder for what it makes, and more folders that it may read.
Compile = Callable[[list[str], dict[str, bytes], Path, tuple[str, ...]], None]
DIAGNOSTICS = ".judge-said"  # in a build: what its compiler said, if anything
_LISTING = ".judge-headers"  # in a build: the headers that its compiler read
_SYSTEM = ("/usr/", "/bin/", "/lib/", "/lib64/", "/dev/", "/proc/", "/sys/", "/etc/", "/nix/")
_PACKAGED = ("/usr/include/", "/usr/lib/gcc/")
_LINKED = (".a", ".o", ".so", ".dylib")


class Precompile(Enum):
    """What a build may make to speed up later ones. It uses what is there in any case."""

    ANYTHING = auto()
    STANDARD = auto()  # only what does not depend on the source, as for other people's code
    NOTHING = auto()


class BuildFailed(CompileError):
    """The build's command was run, and it failed."""

    def __init__(
        self, text: str, status: int = 1, said: bytes = b"", names_a_line: bool = False
    ) -> None:
        super().__init__(text)
        self.status, self.said = status, said
        self.names_a_line = names_a_line  # of a source, which the compiler has therefore read


def names_a_line(said: bytes, files: Iterable[str]) -> bool:
    """Whether a message has a place such as `a.c:3`, `a.cs(3,1)` or `"a.py", line 3`."""
    names = b"|".join(re.escape(os.fsencode(os.path.basename(name))) for name in files)
    return bool(names and re.search(rb"(?:%s)\W{1,3}(?:on )?(?:line )?\d" % names, said))


def with_sources(command: tuple[str, ...], sources: list[str]) -> list[str]:
    return [part for word in command for part in (sources if word == "{sources}" else [word])]


def command(language: Language, staged: Staged, flags: list[str]) -> list[str]:
    """The build's command. Flags go in with the sources, so a user's own command gets them too."""
    words, flags = language.build, list(flags)
    if staged.roots and language.scanner == "c":
        # These are searched after the standard headers, and -I. would be before them.
        words = tuple(word for word in words if word != "-I.")
        flags += [part for root in staged.roots for part in ("-idirafter", root)]
    elif staged.roots and language.scanner == "java" and "-sourcepath" not in words:
        flags += ["-sourcepath", staged.home or "."]
    elif prefix := {"haskell": "-i", "pascal": "-Fu"}.get(language.scanner):
        flags += [prefix + root for root in staged.roots]
    if "{sources}" not in words and "{main}" in words:
        at = words.index("{main}")
        return [*words[:at], *flags, *words[at:]]
    sources = [f"./{name}" if name[0] in "-@" else name for name in staged.compiled]
    return with_sources(words, [*flags, *sources])


def with_roots(language: Language, staged: Staged) -> Language:
    """The language, with the solution's folders on the search path that its environment holds."""
    takes_flags = "{sources}" in language.build or "{main}" in language.build
    variable = {"python": "PYTHONPATH", "c": "" if takes_flags else "CPATH"}.get(language.scanner)
    if not (variable and staged.roots):
        return language
    env = dict(language.env)
    folders = [
        *(f"{{build}}/{root}".removesuffix("/.") for root in staged.roots),
        env.get(variable),
    ]
    return language._replace(env=tuple((env | {variable: ":".join(filter(None, folders))}).items()))


def listing_env(language: Language, folder: Path) -> dict[str, str]:
    """Variables that make gcc, or clang, list the headers that it reads."""
    if language.scanner != "c":
        return {}
    listing = str(folder / _LISTING)
    clang = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": listing}
    return {"SUNPRO_DEPENDENCIES": f"{_LISTING} all", **clang}  # gcc ends the name at a space


def headers_read(build: Path) -> list[str]:
    if (build / _LISTING).is_symlink() or not (build / _LISTING).is_file():
        return []
    listing = os.fsdecode((build / _LISTING).read_bytes())
    if listing.startswith("all:"):  # gcc writes a rule of a Makefile
        words = re.findall(r"(?:\\[ #]|[^\s\\])+", listing.replace("$$", "$"))
        paths = [word.replace("\\", "") for word in words]
    else:
        paths = listing.splitlines()
    # A package manager replaces a file by renaming, which its folder shows: ten times fewer stamps.
    read = (path for path in paths if path.startswith("/"))
    return sorted({os.path.dirname(p) if p.startswith(_PACKAGED) else p for p in read})


def outside_files(language: Language) -> list[str]:
    """What a build may read because judge.yaml grants or names it, and no listing shows."""
    if any("{main}" in word for word in language.run):
        return []  # an interpreter reads them anew in each run
    words = (*language.build[1:], *(value for _, value in language.env))
    named = [
        path
        for word in words
        for path in re.findall(r"(?:^|^-[A-Za-z]+|[=:,\s@])(/[^:,\s]+)", word)
    ]
    trees = [tree for pattern in language.granted for tree in glob.glob(pattern)]
    found = [path for path in (*named, *trees) if os.path.isfile(path)]
    for tree in (*trees, *(path for path in named if f"{path}/".startswith("/usr/local/"))):
        for folder, folders, names in () if f"{tree}/" in _SYSTEM else os.walk(tree):
            folders[:] = [name for name in folders if not name.startswith(".")]
            kept = [n for n in names if language.scanner != "c" or n.endswith(_LINKED)]
            # A folder's own stamp changes when a file comes, which may hide another.
            found += [folder, *(os.path.join(folder, name) for name in kept)]
    return found
