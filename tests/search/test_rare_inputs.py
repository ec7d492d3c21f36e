"""`stress` on bugs that random inputs do not reach, and with a warm interpreter."""

from programs import c, needs

pytestmark = needs("gcc")

TABLE = 'input: {format: "n m\\nn: a[m]", where: {n m: 1..50, a: 1..1e9}}'
READ = (
    'long t[9999] = {0}, k = 0; char s[9999] = ""; while (scanf("%ld", t + k) == 1) k++;'
    'scanf("%s", s);'
)


def plant(ws, spec, bug, reference="0"):
    """The reference prints 0, and the solution prints whether `bug` holds."""
    ws.spec(f"reference: ../right.c\n{spec}\n")
    ws.write("right.c", c(f'{READ} printf("%d\\n", {reference});'))
    return ws.solution(c(f'{READ} printf("%d\\n", {bug});'), "a.c")


def test_a_number_of_the_solution_is_tried_and_any_jobs_find_the_same(ws):
    source = plant(ws, "input: {format: a b, where: {a b: 1..1e9}}", "t[1] == 73e4 + 19")
    first, second = (ws.json("stress", source, "-j", jobs, "--shrink-time", "300") for jobs in "13")
    assert first == second
    assert (first["input"], first["origin"]) == ("1 730019\n", "changed")
    assert "a number from the sources" in ws.run("stress", source, "--shrink-time", "1ms").stdout


def test_a_word_that_only_the_reference_has_is_tried(ws):
    spec = 'input: {format: s, where: {s: "[a-z]{1..30}"}}'
    source = plant(ws, spec, "0", '!strcmp(s, "quorum")')
    assert ws.json("stress", source)["input"] == "quorum\n"


def test_a_table_gets_a_progression_with_a_step_from_the_source(ws):
    rises = "t[3] - t[2] == 1 && t[2 + t[1]] - t[2] == 613 && t[3 + t[1]] - t[3] == 613"
    source = plant(ws, TABLE, f"t[0] > 1 && t[1] > 1 && {rises}")
    assert ws.json("stress", source, "--shrink-time", "1ms")["origin"] == "changed"


def test_a_case_is_changed_a_little(ws):
    ws.case("odd", "48271 69621 16807\n", "0\n")
    bug = "t[0] * t[1] == 3360675291 && t[2] * t[2] != 282475249"
    source = plant(ws, "input: {format: a b c, where: {a b c: 1..1e5}}", bug)
    assert "(case odd, with a" in ws.run("stress", source, "--shrink-time", "1ms").stdout


def test_a_generators_inputs_are_changed_only_as_a_validator_allows(ws):
    ws.write("gen.c", c('puts("2 4");'))
    ws.write("even.c", c(f"{READ} return t[0] % 2 || t[1] % 2;"))
    source = plant(ws, "generator: ../gen.c", "t[0] % 2 || t[0] == 5000")
    assert not ws.json("stress", source, "--runs", "60")["found"]
    find = ws.json("stress", source, "--validator", "even.c", "--shrink-time", "1ms")
    assert find["input"].split()[0] == "5000"


def test_few_inputs_are_all_tried_and_no_more(ws):
    spec = "input: {format: a b, where: {a: 1..6, b: a..6}}"
    source = plant(ws, spec, "0")
    assert "in 21 runs: every valid input was tried" in ws.run("stress", source).stdout
    assert "try them all, with --runs 21" in ws.run("stress", source, "--runs", "20").stdout
    ws.write("odd.c", c(f"{READ} return t[0] % 2 == 0;"))
    passed = ws.json("stress", source, "--validator", "odd.c")
    assert (passed["runs"], passed["exhaustive"]) == (12, True)
    find = ws.json("stress", plant(ws, spec, "t[0] * t[1] == 15"))
    assert (find["input"], find["origin"], find["exhaustive"]) == ("3 5\n", "enumerated", False)


def test_not_all_inputs_were_tried_if_the_reference_failed_on_one(ws):
    source = plant(ws, "input: {format: a, where: {a: 1..5}}", "0", "t[0] == 3 ? abort(), 0 : 0")
    assert not ws.json("stress", source, "--runs", "8")["exhaustive"]


def test_a_failure_in_a_warm_interpreter_counts_only_if_a_new_process_fails_too(ws):
    plant(ws, "input: {format: a, where: {a: 1..8}}", "0")
    is_warm = "int('-c' in open('/proc/self/cmdline').read().split(chr(0)))"
    assert ws.json("stress", ws.solution(f"print({is_warm})"))["exhaustive"]
    source = ws.solution("print(1 // (int(input()) != 2) - 1)")
    finds = [ws.json("stress", source, env={"JUDGE_SHORTCUTS": on}) for on in "01"]
    assert finds[0] == finds[1]
    assert (finds[0]["verdict"], finds[0]["input"]) == ("RE", "2\n")
