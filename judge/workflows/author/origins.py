"""Says what a generated case is made from, as a digest that changes when it must be made again."""

from judge.files import cache
from judge.judging.prepared import PreparedProblem
from judge.model import Program, Recipe, case_names
from judge.solutions import gather
from judge.solutions.reference import reference_of


class Origins:
    """An origin covers the sources of the programs that make and check a case, and its rules."""

    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared = prepared
        authoring = prepared.problem.authoring
        self._described = authoring.input
        generators = {recipe.generator for recipe in authoring.recipes}
        self._generators = {program: self._digests(program) for program in generators}
        groups = prepared.problem.root.groups()
        self._args = {one.name: [[*one.validator_args]] for one in groups if one.validator_args}
        # A brute force that is added to an interactive problem leaves its cases as they are.
        reference = authoring.reference
        if not prepared.problem.interactor:
            reference = reference_of(prepared.problem, prepared.settings)
        self._others = self._digests(reference, *(tool.program for tool in authoring.validators))
        if reference and prepared.drivers:  # it makes the answers together with the reference
            files = (path for _, path in prepared.drivers.files() if path.is_file())
            self._others.append(list(map(cache.file_digest, files)))
        if prepared.problem.has_patterns:  # its answers are written in another way
            self._others.append(["regex"])

    def of_recipe(self, recipe: Recipe) -> str:
        sources = self._generators[recipe.generator] + self._others + self._rules(recipe.name)
        return cache.digest(sources, recipe.args)

    def of_edge(self, name: str) -> str:
        return cache.digest(self._others + self._rules(name))

    def _rules(self, name: str) -> list[list[str]]:
        """The description and the validators' arguments that hold for this case's input."""
        group = case_names.group_of(name)
        args = self._args.get(group, [])
        if not (text := self._described):
            return args
        where = text.where + text.groups.get(group, ())
        args = [*args, ["strict"]] if text.strict else args
        return [[text.format, *(f"{key}: {rule}" for key, rule, _ in where)], *args]

    def _digests(self, *programs: Program | None) -> list[list[str]]:
        problem, settings = self._prepared.problem, self._prepared.settings
        paths = (gather.paths(program, problem, settings) for program in programs if program)
        return [[cache.file_digest(file) for file in files if file.is_file()] for files in paths]
