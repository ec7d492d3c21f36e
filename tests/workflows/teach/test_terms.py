"""Plays random terms against a model of the manual's rules, which shares no code with the judge.

Every program prints one digit, and every case's answer is a digit, so the model knows each score.
The commands run in this process on one executor, which makes them cheap enough to play many.
"""

import argparse
import contextlib
import csv
import io
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from programs import needs

from judge.cli import grade, rejudge
from judge.errors import UsageError
from judge.judging.executor import Executor

pytestmark = [pytest.mark.usefixtures("full_sandbox"), needs("gcc")]
NAMES = {"11": "Ann Lee", "12": "Bo Li", "13": "Bo Li", "14": "Cy Wu"}
NAMESAKES = {"12", "13"}
SETS = {"hw": ("t", "u"), "resit": ("t",)}
POINTS, OUT_OF, UNREAD = {"t": 5, "u": 4}, 20, "unread"
HEAD = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)"

sets, ids, digits = st.sampled_from(["hw", "hw", "resit"]), st.sampled_from([*NAMES]), st.integers(1, 3)  # fmt: skip
problems, sometimes = st.sampled_from([*POINTS]), st.sampled_from([False, False, False, True])
files = st.dictionaries(problems, digits, min_size=1)
downloads = st.dictionaries(ids, st.one_of(files, files, files, st.just(UNREAD)), min_size=1)
# What is done with the marks: "draft" writes a sheet that is then never uploaded.
exports = st.sampled_from(["upload", "upload", "upload", "overwrite", "draft", None])


@dataclass
class Homework:
    """The model of one set. Everything is by student id."""

    problems: tuple
    work: dict = field(default_factory=dict)  # the digit printed, or UNREAD, for each problem
    record: dict = field(default_factory=dict)
    cells: dict = field(default_factory=dict)  # the marks on the course site
    locked: set = field(default_factory=set)
    written: dict = field(default_factory=dict)  # the mark that the judge last wrote

    def receive(self, id, sent):
        held = dict.fromkeys(self.problems, UNREAD) if sent == UNREAD else sent
        self.work.setdefault(id, {}).update(held)

    def score(self, id, answers, problems):
        """None for a student who gets no mark."""
        entry, total = self.record.get(id, {}), 0
        for problem in problems:
            printed = self.work.get(id, {}).get(problem)
            if problem in entry.get("scores", {}):
                total += entry["scores"][problem]
            elif printed == UNREAD:
                return None
            else:
                total += POINTS[problem] * answers[problem].count(printed) / len(answers[problem])
        return None if entry.get("excused") else total

    def fill(self, scores, overwrite):
        """Returns the sheet's new cells, and the students whose cell was kept."""
        cells, kept = dict(self.cells), set()
        for id, score in scores.items():
            is_free = cells.get(id) in (None, self.written.get(id))
            is_forced = overwrite or "scores" in self.record.get(id, {})
            if score is not None and id not in self.locked and (is_free or is_forced):
                mark = score / sum(POINTS[problem] for problem in self.problems) * OUT_OF
                cells[id] = self.written[id] = round(mark, 2)
            elif score is not None or id in cells:
                kept.add(id)
        return cells, kept


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.stack.enter_context(contextlib.chdir(self.stack.enter_context(tempfile.TemporaryDirectory())))  # fmt: skip
        self.sets = {name: Homework(own) for name, own in SETS.items()}
        self.answers, self.folders = {"t": [1, 1, 2], "u": [1]}, 0
        for problem, answers in self.answers.items():
            write(f"problems/{problem}.yaml", f"points: {POINTS[problem]}")
            for case, answer in enumerate(answers):
                write(f"cases/{problem}/{case}.in", f"{case}\n")
                write(f"cases/{problem}/{case}.ans", f"{answer}\n")
        for name in SETS:
            self.save(name)

    def teardown(self):
        self.stack.close()

    @initialize(sent=downloads)
    def begin(self, sent):
        self.grade("hw", sent, False, "upload")

    @rule(name=sets, sent=downloads, fresh=sometimes, export=exports)
    def grade(self, name, sent, fresh, export):
        homework, top = self.sets[name], self.new_folder()
        if fresh:
            homework.work.clear()
        for id, work in sent.items():
            homework.receive(id, send(f"{top}/{NAMES[id]}_{id}_assignsubmission_file", work, name))
        self.check(name, ["grade", name, top, *["--fresh"] * fresh], set(sent), export)

    @rule(name=sets, id=ids, work=files, with_id=st.booleans(), export=exports)
    def send_again_by_mail(self, name, id, work, with_id, export):
        homework, folder = self.sets[name], NAMES[id]
        fits = [one for one in homework.work if NAMES[one] == NAMES[id]]
        if id in NAMESAKES and not fits:
            return  # nothing could ever say which of the two it is
        if len(fits) == 2 and with_id:
            folder, fits = f"{folder} ({id})", [id]
        sent = send(path := f"{self.new_folder()}/{folder}", work, name)
        if len(fits) == 2:
            with pytest.raises(UsageError, match="may be those of"):
                run("grade", name, path, "--layout", "student")
        else:
            homework.receive(id := fits[0] if fits else id, sent)
            self.check(name, ["grade", name, path, "--layout", "student"], {id}, export)

    @precondition(lambda self: self.sets["hw"].work)
    @rule(data=st.data(), digit=digits, export=exports)
    def appeal_with_one_file(self, data, digit, export):
        """A kept solution meets a mended case, which the other rules seldom bring about."""
        id = data.draw(st.sampled_from(sorted(self.sets["hw"].work)))
        self.mend_a_case("u", 0, self.answers["u"][0] % 3 + 1)
        self.send_again_by_mail("hw", id, {"t": digit}, True, export)

    @rule(name=sets, id=ids, mark=st.sampled_from([None, 0, 7.5, 20]), locked=sometimes)
    def mark_by_hand(self, name, id, mark, locked):
        homework = self.sets[name]
        homework.cells.pop(id, None) if mark is None else homework.cells.update({id: mark})
        homework.locked.add(id) if locked else homework.locked.discard(id)

    @rule(problem=problems, case=st.integers(0, 2), answer=digits)
    def mend_a_case(self, problem, case, answer):
        self.answers[problem][case := case % len(self.answers[problem])] = answer
        write(f"cases/{problem}/{case}.ans", f"{answer}\n")

    @rule(name=sets, id=ids, entry=st.sampled_from([{}, {"excused": True}, {"scores": {"t": 2}, "reason": "appeal"}]))  # fmt: skip
    def change_the_record(self, name, id, entry):
        self.sets[name].record[id] = entry
        self.save(name)

    @rule(name=sets, export=exports)
    def rejudge(self, name, export):
        if graded := set(self.sets[name].work):
            self.check(name, ["rejudge", name], graded, export)
        else:
            with pytest.raises(UsageError, match="nothing is stored"):
                run("rejudge", name)

    @precondition(lambda self: self.sets["hw"].work)
    @rule()
    def rejudge_the_shared_problem(self):
        if self.sets["resit"].work:
            with pytest.raises(UsageError, match="several sets"):
                run("rejudge", "t")
        else:
            self.check("hw", ["rejudge", "t"], set(self.sets["hw"].work), None, ["t"])

    def check(self, name, command, students, export, problems=None):
        """Runs a command that is about these students, and compares all that it gives."""
        homework = self.sets[name]
        if export:
            write("in.csv", sheet(homework))
            command += ["--roster", "in.csv", "--marks", "out.csv"]
            command += ["--overwrite"] * (export == "overwrite")
            students |= {id for id, entry in homework.record.items() if entry} - set(homework.work)
        problems = problems or homework.problems
        scores = {id: homework.score(id, self.answers, problems) for id in students}
        done = run(*command)
        rows = [one for one in done["students"] if one["notes"] != ["sent nothing"]]
        by_name = {one["student"]: one["id"] or id_of(one["student"]) for one in rows}
        assert sorted(by_name.values()) == sorted(students)
        assert {by_name[one["student"]]: one["score"] for one in rows} == pytest.approx(scores)
        if export:
            cells, kept = homework.fill(scores, export == "overwrite")
            with open("out.csv") as out:
                lines = {row["Identifier"][-2:]: row["Grade"] for row in csv.DictReader(out)}
            assert {id: float(cell) for id, cell in lines.items() if cell} == cells
            assert {by_name[student] for student in done["kept_marks"]} == kept
            assert len(done["absent"]) == len(NAMES.keys() - students - homework.work.keys())
            homework.cells = homework.cells if export == "draft" else cells

    def save(self, name):
        """Namesakes go by their ids. The others may have sent only mail, so they go by name."""
        record = self.sets[name].record.items()
        entries = {id if id in NAMESAKES else NAMES[id]: entry for id, entry in record if entry}
        write(f"sets/{name}.yaml", json.dumps({"problems": SETS[name], "students": entries}))

    def new_folder(self):
        self.folders += 1
        return f"in{self.folders}"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def send(folder, work, name):
    """Writes a student's files, and returns those of them that are for this set."""
    if work == UNREAD:
        write(f"{folder}/work.zip", "PK\3\4 cut short")
        return work
    work = {problem: work[problem] for problem in work if problem in SETS[name]} or {"t": 1}
    for problem, digit in work.items():
        write(f"{folder}/{problem}.c", f'int puts(const char *); int main() {{ puts("{digit}"); }}')
    return work


def sheet(homework):
    lines = [HEAD]
    for id, name in NAMES.items():
        cell = f"{homework.cells[id]:.2f}" if id in homework.cells else ""
        may_change = "No" if id in homework.locked else "Yes"
        lines.append(f"Participant {id},{name},Submitted,{cell},{OUT_OF}.00,{may_change},-")
    return "\n".join(lines)


def id_of(name):
    (id,) = (id for id in NAMES if NAMES[id] == name)
    return id


def run(name, *args):
    command = {"grade": grade, "rejudge": rejudge}[name]
    command.configure(parser := argparse.ArgumentParser())
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert command.run(parser.parse_args([*args, "--json"])) == 0
    return json.loads(out.getvalue())


@pytest.fixture
def one_executor(monkeypatch):
    with Executor(1) as executor:
        for command in (grade, rejudge):
            monkeypatch.setattr(command, "Executor", lambda _: contextlib.nullcontext(executor))
        yield


@pytest.mark.usefixtures("one_executor")
def test_no_mark_differs_from_the_models():
    checks = list(HealthCheck)
    few = settings(max_examples=7, stateful_step_count=25, suppress_health_check=checks)
    run_state_machine_as_test(Term, settings=few)
