"""Makes a teacher's download, and reads it as `grade` does."""

from pathlib import Path

from programs import ADD

from judge.formats import native
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model.problem_set import ProblemSet
from judge.workflows.teach.grading import Grading

MOODLE = "{}_{}_assignsubmission_file"
BLACKBOARD = "Week_3_{}_attempt_2027-01-{}-10-00-00"


def read(top, files, given="class", problems=("t",), layout=None):
    for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, ADD)).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (top / "problems").mkdir(exist_ok=True)
    for name in problems:
        (top / f"problems/{name}.yaml").touch()
    loaded = tuple(native.load(top / f"problems/{name}.yaml") for name in problems)
    paths = [path for pattern in given.split() for path in sorted(top.glob(pattern))]
    with Executor(1) as executor:
        prepared = [PreparedProblem(executor, problem) for problem in loaded]
        return Grading(ProblemSet("hw", loaded), prepared).read(paths, layout)


def mains(sent):
    """Each student's main files, or - where there is none."""
    return {
        one.name: " ".join(Path(work.solution.main).name or "-" for work in one.sent.values())
        for one in sent.students
    }
