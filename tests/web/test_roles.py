"""Every route against every role, before the start, during the freeze, and in a homework."""

import io
import re
import zipfile

import pytest
from conftest import Workspace
from programs import ADD, wait_until
from serving import API, make_accounts, serving, write_set

from judge.web import routes

pytestmark = pytest.mark.usefixtures("full_sandbox")
RULES = "duration: 2h\nfreeze: 2h\nscoring: icpc\n"
ROLES = (None, "bo", "ann", "admin")  # ann has sent submission 1
PARTS = {"problem": "t", "name:path": "map.png", "case:path": "hidden", "number": "1", "id": "1"}
PARTS |= {"team": "ann"}
PARTS |= {"contest": "cup", "kind": "judgements", "download": "sources.zip"}
PARTS |= {"task": "0", "tool": "debug"}
ECHO = "import sys\nline = input()  # ANNS-SOURCE\nprint(line, file=sys.stderr)\nprint(line if '7' in line else 5)\n"

LOGIN, FORM = 303, 403  # what a stranger gets
FROZEN = {  # the status for each of ROLES
    "GET /": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}/files/{name:path}": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}/attachments/{name:path}": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}/samples/{name:path}": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}/samples.zip": (LOGIN, 200, 200, 200),
    "POST /problems/{problem}/submit": (FORM, 400, 400, 400),
    "POST /problems/{problem}/run": (FORM, 400, 400, 400),
    "POST /tasks/{task}/stop": (FORM, 404, 404, 404),
    "GET /problems/{problem}/cases": (LOGIN, 403, 403, 200),
    "POST /problems/{problem}/cases": (FORM, 403, 403, 400),
    "GET /problems/{problem}/cases/{case:path}": (LOGIN, 403, 403, 200),
    "POST /problems/{problem}/cases/{case:path}": (FORM, 403, 403, 303),
    "GET /submissions/{number}": (LOGIN, 404, 200, 200),
    "GET /submissions/{number}/source.zip": (LOGIN, 404, 200, 200),
    "GET /login": (200, 200, 200, 200),
    "POST /login": (401, 401, 401, 401),
    "GET /submissions": (LOGIN, 200, 200, 200),
    "GET /team/submission/{number}": (LOGIN, 404, 200, 200),
    "GET /scoreboard": (LOGIN, 200, 200, 200),
    "GET /clarifications": (LOGIN, 200, 200, 200),
    "POST /clarifications": (FORM, 400, 400, 400),
    "GET /admin": (LOGIN, 403, 403, 200),
    "POST /admin/rejudge": (FORM, 403, 403, 303),
    "GET /admin/rejudges/{number}": (LOGIN, 403, 403, 200),
    "GET /admin/rulings": (LOGIN, 403, 403, 200),
    "GET /admin/rulings/submissions/{number}": (LOGIN, 403, 403, 200),
    "POST /admin/rulings/submissions/{number}": (FORM, 403, 403, 400),
    "GET /admin/rulings/teams/{team}": (LOGIN, 403, 403, 200),
    "POST /admin/rulings/teams/{team}": (FORM, 403, 403, 400),
    "POST /admin/thaw": (FORM, 403, 403, 400),
    "POST /admin/unfreeze": (FORM, 403, 403, 400),
    "POST /admin/dismiss": (FORM, 403, 403, 303),
    "GET /admin/standings.csv": (LOGIN, 403, 403, 200),
    "GET /admin/standings.html": (LOGIN, 403, 403, 200),
    "GET /admin/teams": (LOGIN, 403, 403, 200),
    "POST /admin/teams": (FORM, 403, 403, 400),
    "POST /admin/teams/reset": (FORM, 403, 403, 400),
    "GET /admin/sheet": (LOGIN, 403, 403, 200),
    "POST /admin/sheet": (FORM, 403, 403, 400),
    "POST /admin/sheet/download": (FORM, 403, 403, 400),
    "GET /admin/{download}": (LOGIN, 403, 403, 200),
    "GET /api/": (200, 200, 200, 200),
    "GET /api/contests": (401, 200, 200, 200),
    "GET C": (401, 200, 200, 200),
    "PATCH C": (401, 403, 403, 400),
    "GET C/access": (401, 200, 200, 200),
    "GET C/account": (401, 200, 200, 200),
    "GET C/state": (401, 200, 200, 200),
    "GET C/scoreboard": (401, 200, 200, 200),
    "GET C/event-feed": (401, 200, 200, 200),
    "POST C/submissions": (401, 400, 400, 400),
    "POST C/clarifications": (401, 400, 400, 400),
    "GET C/submissions/{number}/files": (401, 404, 200, 200),
    "GET C/{kind}": (401, 200, 200, 200),
    "GET C/{kind}/{id}": (401, 404, 200, 200),
    "POST /logout": (FORM, 303, 303, 303),
}
EARLY = FROZEN | {
    route: (statuses[0], 404, 404, statuses[3])
    for route, statuses in FROZEN.items()
    if statuses[2] not in (401, 403) and re.search("{(problem|number|id)}", route)
}
REVEALED = FROZEN | {
    "GET /problems/{problem}/cases": (LOGIN, 200, 200, 200),
    "GET /problems/{problem}/cases/{case:path}": (LOGIN, 200, 200, 200),
}
HOMEWORK = """\
duration: 2h
scoreboard: hidden
late: {per_day: 10%, until: 1d}
reveal: true
students:
  ann: {extension: 2d, scores: {t: 0.75}, reason: ANNS-REASON}
"""
KINDS = ("problems", "teams", "submissions", "judgements", "clarifications")


@pytest.fixture(scope="module")
def stored(tmp_path_factory, full_sandbox):
    ws = Workspace(tmp_path_factory.mktemp("roles"))
    ws.files(
        {"t.md": "THE-STATEMENT ![](map.png)", "map.png": "png", "other.png": "png"}, "problems"
    )
    ws.spec("title: THE-TITLE\nstatement: t.md\nattachments: map.png\n")
    ws.case("sample")
    ws.case("hidden", "7777777 1\n", "7777778\n")
    write_set(ws, rules=RULES)
    passwords = make_accounts(ws, "ann", "bo")
    with serving(ws, "cup", passwords=passwords) as server:
        ann, admin = server.client("ann"), server.client("admin")
        assert ann.verdict(ann.submit(ECHO)) == "WA"
        assert ann.verdict(ann.submit(ADD)) == "AC"
        admin.form("/admin/rejudge", submission="2")
        wait_until(lambda: "Done" in admin.get("/admin/rejudges/1").text)
        ruling = {"action": "override", "verdict": "AC", "reason": "ANNS-RULING"}
        assert admin.form("/admin/rulings/submissions/2", seen="0 AC 1.0", **ruling).is_redirect
        asked = ann.post(f"{API}/clarifications", json={"text": "ANNS-QUESTION", "problem_id": "t"})
        answer = {"text": "ANNS-ANSWER", "to_team_id": "ann", "reply_to_id": asked.json()["id"]}
        assert admin.post(f"{API}/clarifications", json=answer).status_code == 201
    return ws, passwords


@pytest.fixture
def played(stored):
    """A frozen contest, in which ann has sent two solutions and a question."""
    write_set(stored[0], 3600, RULES)
    return stored


def readable(reply):
    if "zip" not in reply.headers.get("content-type", ""):
        return reply.text
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    return "".join(archive.read(name).decode() for name in archive.namelist())


def walk(server, role):
    """Each route's status, and all the text that the role got."""
    client, statuses = server.client(role), {}
    text = "".join(client.get(f"{API}/{kind}").text for kind in KINDS)
    for route in FROZEN:
        method, path = route.replace(" C", " /api/contests/{contest}").split()
        path = path.replace("/samples/{name:path}", "/samples/sample.in")
        path = re.sub("{(.*?)}", lambda part: PARTS[part[1]], path)
        form = {"key": client.key, "name": f"nobody-{role}"} if method != "GET" else None
        reply = client.request(method, f"{path}?stream=false", data=form)
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        statuses[route], text = reply.status_code, text + readable(reply)
    return statuses, text


def test_the_table_has_every_route():
    served = {
        f"{e.method} {e.path}".replace("/api/contests/{contest}", "C") for e in routes.CONTEST
    }
    assert served == set(FROZEN)


@pytest.mark.parametrize("started", [3600, -3600], ids=["frozen", "early"])
def test_each_role_gets_its_own_and_no_more(played, started):
    ws, passwords = played
    write_set(ws, started, RULES)
    table = FROZEN if started > 0 else EARLY
    allowed = {
        "7777777": {"admin"},  # the secret input, which ann's run also printed
        "7777778": {"admin"},
        "ANNS-SOURCE": {"admin", "ann"} if started > 0 else {"admin"},
        "ANNS-QUESTION": {"admin", "ann"} if started > 0 else {"admin"},
        "ANNS-ANSWER": {"admin", "ann"},
        "ANNS-RULING": {"admin", "ann"},
        '"judgement_type_id"\\s*:': {"admin", "ann"} if started > 0 else {"admin"},
        '"solved":true,"time"|class="solved"': {"admin"} if started > 0 else set(),
        "THE-TITLE": {"admin", "ann", "bo"} if started > 0 else {"admin"},
        "THE-STATEMENT": {"admin", "ann", "bo"} if started > 0 else {"admin"},
    }
    with serving(ws, "cup", passwords=passwords) as server:
        for column, role in enumerate(ROLES):
            statuses, text = walk(server, role)
            assert statuses == {route: row[column] for route, row in table.items()}, role
            seen = {secret for secret in allowed if re.search(secret, text)}
            assert seen == {secret for secret, roles in allowed.items() if role in roles}, role
            assert role == "admin" or str(ws.path) not in text


@pytest.mark.parametrize("is_over", [False, True], ids=["bo-is-done", "revealed"])
def test_a_hidden_homework_shows_a_student_nothing_of_another(played, is_over):
    ws, passwords = played
    write_set(ws, 3600, HOMEWORK)
    table = REVEALED if is_over else FROZEN
    table = table | {
        f"GET /admin/standings.{end}": (LOGIN, 403, 403, 400) for end in ("csv", "html")
    }
    allowed = {
        "7777777": {"admin", "ann", "bo"} if is_over else {"admin"},
        "7777778": {"admin", "ann", "bo"} if is_over else {"admin"},
        r"\bann\b": {"admin", "ann"},
        r"\bbo\b": {"admin", "bo"},
        r"ANNS-REASON|\b0\.75\b|50:00:00|with your extension": {"admin", "ann"},
        "ANNS-SOURCE": {"admin", "ann"},
        "ANNS-RULING": {"admin", "ann"},
        r'"judgement_type_id"\s*:|"problem_id"\s*:\s*"t"\s*,\s*"team_id"': {"admin", "ann"},
        r'"rank":\d|>Rank<': {"admin"},
        '<textarea name="answer"': {"admin"},
    }
    with serving(ws, "cup", passwords=passwords) as server:
        server.clock.set(server.timetable.end + 3 * 86400 - (0 if is_over else 0.001))
        for column, role in enumerate(ROLES):
            statuses, text = walk(server, role)
            assert statuses == {route: row[column] for route, row in table.items()}, role
            text = text.replace(f"nobody-{role}", "")
            seen = {secret for secret in allowed if re.search(secret, text)}
            assert seen == {secret for secret, roles in allowed.items() if role in roles}, role
            assert role == "admin" or str(ws.path) not in text
        assert server.client("bo").get(f"{API}/teams/ann").status_code == 404


def test_a_public_scoreboard_gives_a_visitor_no_more_than_a_rival(played):
    ws, passwords = played
    with serving(ws, "cup", "--public", passwords=passwords) as server:
        statuses, text = walk(server, None)
        assert statuses["GET /scoreboard"] == statuses["GET C/event-feed"] == 200
        assert statuses["GET /problems/{problem}"] == LOGIN
        assert statuses["GET C/submissions/{number}/files"] == statuses["POST C/submissions"] == 401
        assert not re.search('ANNS|777777[78]|THE-STATEMENT|"judgement_type_id"\\s*:', text)


def test_only_the_statements_own_pictures_are_served(played):
    ws, passwords = played
    with serving(ws, "cup", passwords=passwords) as server:
        ann = server.client("ann")
        for name in ("other.png", "t.yaml", "..%2Fcases%2Ft%2Fhidden.in"):
            assert ann.get(f"/problems/t/files/{name}").status_code == 404


def test_another_site_cannot_act_for_a_team(played):
    ws, passwords = played
    with serving(ws, "cup", passwords=passwords) as server:
        ann, question = server.client("ann"), {"text": "forged"}
        for forged in (
            ann.post("/clarifications", data=question),
            ann.post("/clarifications", data=question | {"key": server.client("bo").key}),
            ann.post(
                f"{API}/clarifications",
                json=question,
                headers={"Origin": "http://elsewhere.example"},
            ),
            ann.post(
                f"{API}/clarifications", json=question, headers={"Sec-Fetch-Site": "same-site"}
            ),
        ):
            assert forged.status_code == 403
        assert ann.post(f"{API}/clarifications", json=question, auth=None).status_code == 401
        assert "forged" not in ann.get("/clarifications").text
        login = {"name": "ann", "password": passwords["ann"]}
        assert ann.form("/login", next="//elsewhere.example", **login).headers["location"] == "/"


def test_failed_logins_are_slowed_and_lock_no_other_team_out(played):
    ws, passwords = played
    with serving(ws, "cup", passwords=passwords) as server:
        client = server.client()
        tries = [client.get(API, auth=("ann", "guess")).status_code for _ in range(9)]
        assert tries == [401] * 5 + [429] * 4
        assert client.get(API, auth=("BO", passwords["bo"])).status_code == 200
    assert passwords["ann"].encode() not in (ws.path / ".judge/history.db").read_bytes()


def test_alone_every_route_needs_the_token_and_this_host(ws):
    ws.case("hidden")
    with serving(ws) as server:
        stranger, owner = server.client(), server.owner()
        assert {"GET", "POST"} <= {endpoint.method for endpoint in routes.ALONE}
        for endpoint in routes.ALONE:
            path = re.sub("{(.*?)}", lambda part: PARTS[part[1]], endpoint.path)
            assert stranger.request(endpoint.method, f"{path}?token=guess").status_code == 403
            foreign = owner.request(endpoint.method, path, headers={"Host": "elsewhere.example"})
            assert foreign.status_code == 400
        assert (
            owner.post("/problems/t/cases", data={"input": "1", "answer": "1"}).status_code == 403
        )
        sent = owner.form("/problems/t/submit", code=ADD, language="python")
        wait_until(lambda: "Accepted" in owner.get(sent.headers["location"]).text)
    assert "name a SET" in ws.refused("serve", "--host", "0.0.0.0")
