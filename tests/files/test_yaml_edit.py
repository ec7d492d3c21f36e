import pytest

from judge.errors import UsageError
from judge.files.yaml_edit import set_key

ENTRY = "# why\nb:\n  c: 2"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", "# why\nb:\n  c: 2\n"),
        ("# note", "# note\n# why\nb:\n  c: 2\n"),
        ("a:   1 # é\n\n# end\n", "a:   1 # é\n\n# end\n# why\nb:\n  c: 2\n"),
        ("a: |\n  x", "a: |\n  x\n# why\nb:\n  c: 2\n"),
        ("---\n  a: 1\n...\n", "---\n  a: 1\n  # why\n  b:\n    c: 2\n...\n"),
        ("b: 1 # old\na: 1\n", "# b: 1 # old\n# why\nb:\n  c: 2\na: 1\n"),
        ("b:\na: 1\n", "# b:\n# why\nb:\n  c: 2\na: 1\n"),
        ("b:\n  x: 1\n# of a\na: 1\n", "# b:\n#   x: 1\n# why\nb:\n  c: 2\n# of a\na: 1\n"),
        ("{a: 1} # note\n", '# why\n{"b": {\n  "c": "2",\n}, a: 1} # note\n'),
        ("{a: 1, b: 3}\n", '# why\n# b: 3\n{a: 1, "b": {\n  "c": "2",\n}}\n'),
    ],
)
@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("\ufeff", "utf-16-le", "\r\n")],
)
def test_all_else_stays_as_it_was_saved(tmp_path, old, new, mark, encoding, line_end):
    line_end = line_end if "\n" in old else "\n"
    path = tmp_path / "t.yaml"
    path.write_bytes((mark + old.replace("\n", line_end)).encode(encoding))
    set_key(path, ENTRY)
    assert path.read_bytes().decode(encoding) == mark + new.replace("\n", line_end)


def test_an_edit_that_would_change_another_key_is_refused(tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text("b: &shared 1\na: *shared\n")
    with pytest.raises(UsageError, match="write this into it yourself"):
        set_key(path, ENTRY)
    assert path.read_text() == "b: &shared 1\na: *shared\n"
