"""Makes gcc or clang list the headers that it reads, so that a cached build can depend on them."""

import os
import re
from pathlib import Path

_LISTING = ".judge-headers"  # the list's file in a build
_PACKAGED = ("/usr/include/", "/usr/lib/gcc/")


def env(folder: Path) -> dict[str, str]:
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
    # A package manager replaces a file by renaming another, which changes the folder's time. So a
    # packaged header is watched through its folder, and there are ten times fewer paths to check.
    read = (path for path in paths if path.startswith("/"))
    return sorted({os.path.dirname(p) if p.startswith(_PACKAGED) else p for p in read})
