"""What a team can take from a problem's page, and how that page and the lists fit a phone."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs
from serving import make_accounts, serving, write_set

pytestmark = pytest.mark.usefixtures("full_sandbox")
LONG = "2 3\n" + "0123456789\n" * 7000
LINKED = """\
[tool](tool%20one.html) [notes](more/notes.pdf#page=2) [sample](../../cases/t/sample.in) [given](given.txt)
[site](https://example.org/a) [board](/scoreboard)

[source](t.md) [solution](right.py) [alias](alias.txt) [checker](check.py) [case](../../cases/t/hidden.in)
[spec](../t.yaml) [dot](.notes) [lost](lost.txt) [nul](a%00b)
<!-- [hidden](unnamed.txt) -->
"""
TABLE = """\
| Subtask | Constraints | Dependencies | Explanation | Points |
| - | - | - | - | - |
| Introductory | Approximately everything | Prerequisites | Straightforward implementation | 1000000000 |
"""


def unzipped(reply):
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_samples_are_downloaded_whole_and_as_a_run_gets_them(ws):
    ws.case("sample-1", "\ufeff2 3\r\n", "5\r\n")
    ws.case("sample-2", LONG)
    ws.case("hidden", "7777 1\n", "7778\n")
    ws.spec("time_limit: 10\n")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        files = unzipped(ann.get("/problems/t/samples.zip"))
        inputs = {"sample-1.in": "2 3\n", "sample-2.in": LONG}
        assert files == inputs | {"sample-1.ans": "5\n", "sample-2.ans": "5\n"}
        for name, text in files.items():
            assert ann.get(f"/problems/t/samples/{name}").text == text
        assert ann.get("/problems/t/samples/hidden.in").status_code == 404
        assert ann.get("/problems/t").text.count("This is only the start") == 1
        assert ann.verdict(ann.submit("print(len(open(0).read()) + 1)")) == "WA"
        assert "The start of the input" in ann.get("/submissions/1").text


def test_of_an_interactive_sample_only_the_dialogue_is_downloaded(ws):
    files = {
        "problem.yaml": "validation: custom interactive\nlimits: {time_limit: 10}\n",
        "problem_statement/problem.md": "[input](../data/sample/1.in)",
        "output_validators/v.py": "",
        "data/sample/1.interaction": "<100\n>50\n",
    }
    names = [f"data/{to}/1.{end}" for to in ("sample", "secret") for end in ("in", "ans")]
    ws.files(files | dict.fromkeys(names, "SECRET\n"), "guess")
    write_set(ws, problems="../guess")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        dialogue = {"sample/1.interaction": "<100\n>50\n"}
        assert unzipped(ann.get("/problems/guess/samples.zip")) == dialogue
        for path in ("samples/sample/1.in", "samples/sample/1.ans", "files/samples/sample/1.in"):
            assert ann.get(f"/problems/guess/{path}").status_code == 404


def test_a_statement_gives_out_the_files_that_it_links_but_none_of_the_jurys(ws):
    public = {"tool one.html": "TOOL", "more/notes.pdf": "NOTES", "../given.txt": "GIVEN"}
    private = {"t.md": LINKED, "right.py": ADD, "check.py": "", ".notes": "", "unnamed.txt": ""}
    folder = ws.files(public | private, "problems/t")
    (folder / "alias.txt").symlink_to("right.py")
    checker = "checker: {program: t/check.py, protocol: testlib}\n"
    ws.spec(f"statement: t/t.md\nreference: t/right.py\nattachments: given.txt\n{checker}")
    ws.case("sample")
    ws.case("hidden", "7777 1\n", "7778\n")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        statement = ann.get("/problems/t").text.partition("<article")[2].partition("<h2>")[0]
        links = {text: to for to, text in re.findall(r'<a href="([^"]*)">(\w+)</a>', statement)}
        assert links.pop("site") == "https://example.org/a" and links.pop("board") == "/scoreboard"
        got = {text: ann.get(to).text for text, to in links.items()}
        assert got == {"tool": "TOOL", "notes": "NOTES", "sample": "2 3\n", "given": "GIVEN"}
        assert links["notes"].endswith("#page=2")
        assert ann.get(links["tool"]).headers["content-type"] == "application/octet-stream"
        for name in (*private, "alias.txt"):
            assert ann.get(f"/problems/t/files/{name}").status_code == 404
    assert (
        "the link to alias.txt is shown as text: it is a solution" in ws.run("verify", "t").stderr
    )


@needs(CHROMIUM)
def test_on_a_phone(ws, visit):
    ws.write("problems/t.md", TABLE)
    title = "Internationalisation of the Weighted Neighbourhoods"
    ws.spec(f"title: {title}\nstatement: t.md\ntime_limit: 1\n")
    ws.case("largest/slow_with_a_name_that_has_no_end_0002", "0 0\n")
    ws.case("sample-1")
    ws.case("sample-2", LONG)
    ws.case("sample-3", "2 3\x1b\n")
    ws.case("largest/random_with_a_name_that_has_no_end_0001")
    write_set(ws, rules="duration: 30s\nlate: {per_day: 10%}\n")
    team = "TheNullPointerExceptionsOfSomewhere"
    with serving(ws, "cup", "-j1", passwords=make_accounts(ws, team)) as server:
        client = server.client(team)
        spins = (
            "import time\nif input() == '0 0':\n    while time.process_time() < 9: pass\nprint(5)"
        )
        client.verdict(client.submit(spins))  # a TLE makes the widest row
        page = visit()
        page.set_viewport_size({"width": 360, "height": 740})
        for who in (server.client("admin"), client):
            for name, value in who.cookies.items():
                page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
            for path in ("/", "/submissions", "/submissions/1", "/problems/t"):
                page.goto(server.url + path)
                boxes = page.locator("html, .scroll")
                spare = boxes.evaluate_all("all => all.map(b => b.scrollWidth - b.clientWidth)")
                assert not any(spare), path
        lines = """cell => {
            const range = document.createRange();
            range.selectNodeContents(cell);
            return range.getClientRects().length;
        }"""
        for cell in page.locator("article :is(td, th)").all():
            assert cell.evaluate(lines) <= len(cell.inner_text().split())
        expect(page.get_by_role("button", name="Copy")).to_have_count(1)
        expect(page.locator("figure:has(button) pre")).to_have_text("2 3")
