"""The table of layouts.

The entries of a folder pass through the rounds in order, from the surest evidence to the weakest.
Every layout of a round sees the entries that are left, and claims those that it recognises. The
teacher is asked about an entry that two layouts of one round claim, or that no round claims.
"""

from judge.workflows.teach.intake.layouts.base import Layout
from judge.workflows.teach.intake.layouts.blackboard import Blackboard
from judge.workflows.teach.intake.layouts.canvas import Canvas
from judge.workflows.teach.intake.layouts.files import LooseFiles
from judge.workflows.teach.intake.layouts.folders import ClassFolder, StudentFolder, Wrapper
from judge.workflows.teach.intake.layouts.moodle import Moodle
from judge.workflows.teach.intake.layouts.problem_folders import ProblemFolders
from judge.workflows.teach.intake.layouts.site import Site

ROUNDS: tuple[tuple[type[Layout], ...], ...] = (
    (Moodle, Blackboard),  # names that only a site gives
    (Canvas,),  # names that a person or another site may give too
    (Wrapper, ProblemFolders),  # the shape of the whole listing
    (StudentFolder, ClassFolder, LooseFiles),  # what each entry holds
)

SITES = {one.name: one for layouts in ROUNDS for one in layouts if issubclass(one, Site)}

# The words for a path in which the students lie no, one or two levels down.
DEPTHS = ("student", "class", "sections")

# Every word that `--layout` takes.
CHOICES = tuple(dict.fromkeys((*DEPTHS, *(one.name for layouts in ROUNDS for one in layouts))))
