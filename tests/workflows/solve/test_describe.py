import yaml

STATEMENT = r"""## Input
The first line has an integer $N$ ($1 \le N \le 10^5$). The second line has $N$ integers $h_i$.
"""


def test_the_guess_joins_the_spec_once_and_accepts_even_the_largest_case(ws):
    spec = b"\xef\xbb\xbf# my note\r\ntime_limit:   2 # slow"
    path = ws.write("problems/t.yaml", spec)
    ws.case("sample", "3\r\n5 1 9\r\n")
    ws.case("big", "20000\n" + "-70000 " * 20000 + "\n")
    assert "n: 1..2e4 # guess" in ws.run("describe", "t").stdout
    written = path.read_bytes()
    assert written.startswith(spec + b"\r\n") and b"a: -1e5..1e5 # guess\r\n" in written
    again = ws.json("describe", "t")
    assert (again["written"], again["cases"], path.read_bytes()) == (False, 2, written)


def test_names_and_bounds_come_from_the_statement(ws):
    ws.case("sample", "3\n5 1 9\n")
    found = ws.json("describe", "t", "--statement", ws.write("t.md", STATEMENT))
    assert (found["format"], found["where"]) == ("N\nh[N]\n", {"N": "1..1e5", "h": "1..100"})
    assert (list(found["guesses"]), found["format_is_guessed"]) == (["h"], False)
    assert (ws.path / "problems/t.yaml").read_text().endswith(found["yaml"])


def test_a_statement_gets_credit_only_if_it_says_something_of_the_input(ws):
    ws.case("sample", "3\n5 1 9\n")
    title = ws.write("title.md", "# Heights\n")
    assert "all of it is a guess" in ws.run("describe", "t", "--statement", title).stdout
    whole = ws.write("t.md", STATEMENT)
    assert "What is not marked is from" in ws.run("describe", "t", "--statement", whole).stdout


def test_a_package_is_left_alone_and_the_output_can_be_pasted(ws):
    files = {"problem.yaml": "name: P\n", "problem_statement/problem.md": STATEMENT}
    package = ws.files(files | {"data/secret/1.in": "2\n4 7\n", "data/secret/1.ans": "1\n"}, "p")
    assert yaml.safe_load(ws.run("describe", package).stdout)["input"]["where"]["N"] == "1..1e5"
    assert (package / "problem.yaml").read_text() == "name: P\n"


def test_with_nothing_to_go_on_the_spec_stays_as_it_is(ws):
    assert "judge case add t" in ws.refused("describe", "t")
    ws.case("1", "a b c\n")
    ws.case("2", "one two\nthree\n4 five 6 seven\n" * 9)
    assert "no format was found" in ws.refused("describe", "t")
    assert (ws.path / "problems/t.yaml").read_text() == ""


def test_a_statement_replaces_an_earlier_guess_unless_that_was_edited(ws):
    ws.case("sample", "3\n5 1 9\n"), ws.run("describe", "t")
    spec, command = ws.path / "problems/t.yaml", ("describe", "t", "--statement", "t.md")
    draft = spec.read_text()
    ws.write("t.md", STATEMENT), spec.write_text(draft.replace("a: 1..100", "a: 1..999"))
    assert not ws.json(*command)["written"]
    spec.write_text(draft)
    assert ws.json(*command)["written"]
    assert yaml.safe_load(spec.read_text())["input"]["where"]["N"] == "1..1e5"


def test_a_spec_in_braces_keeps_the_marks_on_its_guesses(ws):
    spec = ws.write("problems/t.yaml", "{time_limit: 2}\n")
    ws.case("sample", "3\n5 1 9\n"), ws.run("describe", "t")
    assert '"a": "1..100", # guess\n' in spec.read_text()
    assert '"format": "n\\na[n]\\n", # guess\n' in spec.read_text()
    statement = ws.write("t.md", f"{STATEMENT} It is guaranteed that an answer exists.")
    assert ws.json("describe", "t", "--statement", statement)["written"]
    assert "# Not described: It is guaranteed" in spec.read_text()
    assert yaml.safe_load(spec.read_text())["input"]["where"]["N"] == "1..1e5"


def test_an_input_that_breaks_a_guess_is_told_so(ws):
    add = ("case", "add", "t", "--input", "500", "--answer", "1")
    ws.spec("input:\n  format: n\n  where:\n    n: 1..100 # guess\n")
    assert "correct the guesses in problems/t.yaml" in ws.refused(*add)
    ws.spec("# n: 1..9 # guess\ninput: {format: n, where: {n: 1..100}} # guessing game\n")
    assert "guess" not in ws.refused(*add)
