"""The spec's `data`: files that each run finds in its folder."""

import pytest
from programs import c

from judge.batch import bundle
from judge.errors import UsageError
from judge.formats import load
from judge.judging.executor import Executor
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.languages import settings
from judge.model import Program
from judge.sandbox.blob import Blob

SPOILS_IT = "print(open('scores.txt').read())\nopen('scores.txt', 'w').write('6')\n"


@pytest.fixture
def exercise(ws):
    ws.spec("time_limit: 10\ndata: [t/scores.txt, t/tables]\noutput_limit: 1\n")
    ws.files({"scores.txt": "5\n", "tables/big.bin": bytes(2 << 20)}, "problems/t")
    (ws.path / "problems/t/scores.txt").chmod(0o444)
    ws.case()
    return ws


def loaded(ws):
    return load.load(ws.path / "problems/t.yaml")


def test_every_run_gets_a_fresh_copy_that_is_not_counted_as_output(exercise):
    """Runs in C are quick enough to be sent as a series, if a series could have files."""
    for number in range(8):
        exercise.case(f"{number}")
    spoils = c(
        'FILE *f = fopen("scores.txt", "r+"); putchar(fgetc(f)); rewind(f); fputc(54, f);'
        'return !fopen("tables/big.bin", "r");'
    )
    assert exercise.submit(spoils, "a.c")["verdict"] == "AC"
    assert (exercise.path / "problems/t/scores.txt").read_text() == "5\n"


def test_a_warm_interpreter_gets_a_fresh_copy_too(exercise):
    exercise.spec("time_limit: 10\ndata: t/scores.txt\n")
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, problem := loaded(exercise))
        built = prepared.build(prepared.gather(Program(exercise.solution(SPOILS_IT))))
        runs = [prepared.run(built, problem.new_case("", problem.path), Blob.of(), timed=False)]
        runs += [prepared.run(built, problem.cases[0], Blob.of(), timed=False) for _ in range(5)]
        assert {run.output.content() for run in runs} == {b"5\n\n"}


def test_a_students_own_file_does_not_replace_it(exercise):
    folder = exercise.files({"main.py": SPOILS_IT, "scores.txt": "7\n"}, "work")
    report = exercise.json("submit", folder, "-p", "t")
    assert (report["verdict"], report["warnings"]) == ("AC", "")


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("open('C:/Users/me/scores.txt')", 'open it as "scores.txt"'),
        ("open('scores.txt')", ""),  # it is not taken for the input's or the output's file
    ],
)
def test_advice_on_files_knows_the_data(exercise, source, advice):
    said = exercise.submit(source)["cases"][0]["message"].partition("\n")[2]
    assert advice in said if advice else not said


def test_it_is_in_the_digest_and_travels_to_a_cluster(exercise):
    def digest():
        return Manifest(loaded(exercise), settings.load(exercise.path)).digest

    before = digest()
    moved, _ = bundle.pack(loaded(exercise), settings.load(exercise.path)).unpack(
        exercise.path.parent / "worker"
    )
    sizes = {name: path.stat().st_size for name, path in moved.data}
    assert sizes == {"scores.txt": 2, "tables/big.bin": 2 << 20}
    assert not moved.data[0].path.is_relative_to(exercise.path)
    exercise.write("problems/t/tables/big.bin", "other")
    assert digest() != before

    exercise.spec("")
    plain = digest()
    exercise.spec("hints: {'1': Add them.}\nattachments: t/scores.txt\n")
    assert digest() == plain


def test_a_link_keeps_its_own_name(exercise):
    (exercise.path / "problems/t/marks.txt").symlink_to("scores.txt")
    exercise.spec("data: t/marks.txt\n")
    assert [file.name for file in loaded(exercise).data] == ["marks.txt"]


@pytest.mark.parametrize(
    ("spec", "error"),
    [
        ("data: [t/scores.txt, u/Scores.txt]", "t/scores.txt and u/Scores.txt would both be"),
        ("data: t/scores.txt\nfiles: {input: scores.txt}", "both data and the input"),
        ("data: t/scores.txt\nfiles: {output: scores.txt}", "both data and the output"),
        ("data: [t/absent.txt]", "t/absent.txt, which is not there"),
        ("attachments: ['']", "would give out the spec itself"),
        ("hints: {big: Try 0, then 1.}", "no text for `then 1.`"),
    ],
)
def test_a_mistake_in_the_spec_is_named(exercise, spec, error):
    exercise.write("problems/u/Scores.txt", "")
    exercise.spec(spec)
    with pytest.raises(UsageError, match=error):
        loaded(exercise)


def test_giving_a_secret_away_gets_a_note(exercise):
    exercise.write("problems/t/answer.py", "")
    exercise.spec("reference: t/answer.py\nattachments: t\ndata: ../cases/t/1.ans\n")
    notes = "\n".join(loaded(exercise).notes)
    assert "attachments gives students t/answer.py, which is the reference" in notes
    assert "data gives students 1.ans, which is a file of the secret case 1" in notes


def test_the_setters_programs_get_it_and_verify_points_out_windows_text(ws):
    programs = "reference: t/r.py\ngenerator: t/r.py\nvalidator: t/r.py\n"
    ws.spec(programs + "data: t/n.csv\ngenerate: {a: x}\n")
    ws.files({"n.csv": "\ufeff5\r\n", "r.py": "print(open('n.csv').read()[1])"}, "problems/t")
    assert ws.run("case", "generate", "t").returncode == 0
    assert [path.read_text() for path in (ws.path / "cases/t").glob("a.*")] == ["5\n", "5\n"]
    assert "n.csv starts with a byte-order mark and has CRLF" in ws.run("verify", "t").stderr
