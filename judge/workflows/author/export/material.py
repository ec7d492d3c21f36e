"""A problem's attachments, data and hints, as a package holds them."""

import io
import zipfile
from collections.abc import Iterator

from judge.errors import Unsupported
from judge.model import Case, GivenFile, Problem
from judge.workflows.author.export.data import Files, dump, plain_name


def attachments(problem: Problem, notes: list[str]) -> Files:
    """The folder attachments/, which may hold no folders. Each of those becomes a zip."""
    by_top: dict[str, list[GivenFile]] = {}
    for file in problem.authoring.attachments:
        by_top.setdefault(file.name.partition("/")[0], []).append(file)
    found = Files()
    for top, files in by_top.items():
        is_folder = files[0].name != top
        name = plain_name(f"{top}.zip" if is_folder else top)
        if (key := f"attachments/{name}") in found:
            text = f"two attachments would be called {name} in a package; rename {top}"
            raise Unsupported(text, problem.path)
        if name != top:
            notes.append(f"the attachment {top} becomes {name}")
        found[key] = _zipped(files) if is_folder else files[0].path.read_bytes()
    return found


def _zipped(files: list[GivenFile]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files:
            archive.write(path, name)
    return content.getvalue()


def check_data(problem: Problem, has_case_files: bool) -> None:
    """Raises Unsupported unless the format can put the data into a run's folder, by its names."""
    if problem.data and not has_case_files:
        text = "this format cannot put `data` into a run's folder; try --format kattis-2025"
        raise Unsupported(text, problem.path)
    for name, _ in problem.data:
        if any(plain_name(part) != part for part in name.split("/")):
            text = f"a package cannot hold the data {name}; use only letters, digits, _, . and -"
            raise Unsupported(text, problem.path)


def beside_cases(problem: Problem, package: Files, legacy: bool) -> Files:
    """The files that go beside each case of a Kattis package: its hint, and the data."""
    data, found = {name: path.read_bytes() for name, path in problem.data}, Files()
    for stem, case in _cases(problem, package):
        found |= {f"{stem}.files/{name}": content for name, content in data.items()}
        if (hint := problem.hint_for(case.name)) and legacy:
            found[f"{stem}.hint"] = f"{hint}\n".encode()
        elif hint:
            found[f"{stem}.yaml"] = dump({"hint": hint})
    return found


def _cases(problem: Problem, package: Files) -> Iterator[tuple[str, Case]]:
    """Yields each place that a case has in the package, as a path with no extension."""
    by_input: dict[object, Case] = {case.input: case for case in problem.cases}
    for key, content in package.items():
        if key.endswith(".in") and content in by_input:
            yield key.removesuffix(".in"), by_input[content]
