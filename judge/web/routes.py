"""Lists every route, with the lowest role that may use it."""

from judge.model import MIB
from judge.web.api import feed, reading, writing
from judge.web.pages import (
    admin,
    cases,
    clarifications,
    history,
    login,
    problems,
    rejudges,
    rulings,
    scoreboard,
    sheet,
    standings,
    submissions,
    tasks,
    teams,
    why,
)
from judge.web.site import Endpoint, Role

STRANGER, VISITOR, TEAM, ADMIN = Role
_CASE, _SHEET = 32 * MIB, 8 * MIB
_API = "/api/contests/{contest}"

_BOTH = [
    Endpoint("GET", "/", TEAM, problems.listing),
    Endpoint("GET", "/problems/{problem}", TEAM, problems.show),
    Endpoint("GET", "/problems/{problem}/files/{name:path}", TEAM, problems.statement_file),
    Endpoint("GET", "/problems/{problem}/attachments/{name:path}", TEAM, problems.attachment),
    Endpoint("GET", "/problems/{problem}/samples/{name:path}", TEAM, problems.sample),
    Endpoint("GET", "/problems/{problem}/samples.zip", TEAM, problems.all_samples, is_slow=True),
    Endpoint("POST", "/problems/{problem}/submit", TEAM, problems.submit, is_slow=True),
    Endpoint("POST", "/problems/{problem}/run", TEAM, problems.start_run, _CASE, is_slow=True),
    Endpoint("POST", "/tasks/{task}/stop", TEAM, tasks.stop),
    Endpoint("GET", "/problems/{problem}/cases", TEAM, cases.listing),  # after the reveal
    Endpoint("POST", "/problems/{problem}/cases", ADMIN, cases.add, _CASE, is_slow=True),
    Endpoint("GET", "/problems/{problem}/cases/{case:path}", TEAM, cases.show),  # likewise
    Endpoint(
        "POST", "/problems/{problem}/cases/{case:path}", ADMIN, cases.change, _CASE, is_slow=True
    ),
    Endpoint("GET", "/submissions/{number}", TEAM, submissions.show),
    Endpoint("GET", "/submissions/{number}/source.zip", TEAM, submissions.source),
]

ALONE = [
    *_BOTH,
    Endpoint("GET", "/history", ADMIN, history.listing),
    Endpoint("GET", "/history/{number}", ADMIN, history.show),
    Endpoint("POST", "/history/{number}/{tool}", ADMIN, why.start),
    Endpoint("POST", "/tasks/{task}/save", ADMIN, why.save, is_slow=True),
]

CONTEST = [
    *_BOTH,
    Endpoint("GET", "/login", STRANGER, login.form),
    Endpoint("POST", "/login", STRANGER, login.log_in, 4096),
    Endpoint("POST", "/logout", TEAM, login.log_out),
    Endpoint("GET", "/submissions", TEAM, submissions.listing),
    Endpoint("GET", "/team/submission/{number}", TEAM, submissions.show),  # DOMjudge's link
    Endpoint("GET", "/scoreboard", VISITOR, scoreboard.show),
    Endpoint("GET", "/clarifications", TEAM, clarifications.listing),
    Endpoint("POST", "/clarifications", TEAM, clarifications.send),
    Endpoint("GET", "/admin", ADMIN, admin.overview),
    Endpoint("POST", "/admin/rejudge", ADMIN, rejudges.start),
    Endpoint("GET", "/admin/rejudges/{number}", ADMIN, rejudges.show),
    Endpoint("GET", "/admin/rulings", ADMIN, rulings.log),
    Endpoint("GET", "/admin/rulings/submissions/{number}", ADMIN, rulings.form),
    Endpoint("POST", "/admin/rulings/submissions/{number}", ADMIN, rulings.make),
    Endpoint("GET", "/admin/rulings/teams/{team}", ADMIN, rulings.form),
    Endpoint("POST", "/admin/rulings/teams/{team}", ADMIN, rulings.make),
    Endpoint("POST", "/admin/thaw", ADMIN, admin.thaw),
    Endpoint("POST", "/admin/unfreeze", ADMIN, admin.unfreeze),
    Endpoint("POST", "/admin/dismiss", ADMIN, admin.dismiss),
    Endpoint("GET", "/admin/standings.csv", ADMIN, standings.as_csv),
    Endpoint("GET", "/admin/standings.html", ADMIN, standings.as_html),
    Endpoint("GET", "/admin/teams", ADMIN, teams.listing),
    Endpoint("POST", "/admin/teams", ADMIN, teams.add, is_slow=True),
    Endpoint("POST", "/admin/teams/reset", ADMIN, teams.reset),
    Endpoint("GET", "/admin/sheet", ADMIN, sheet.form),
    Endpoint("POST", "/admin/sheet", ADMIN, sheet.fill, _SHEET, is_slow=True),
    Endpoint("POST", "/admin/sheet/download", ADMIN, sheet.download),
    Endpoint("GET", "/admin/{download}", ADMIN, admin.download, is_slow=True),
    Endpoint("GET", "/api/", STRANGER, reading.information),
    Endpoint("GET", "/api/contests", VISITOR, reading.contests),
    Endpoint("GET", _API, VISITOR, reading.contest),
    Endpoint("PATCH", _API, ADMIN, writing.thaw),
    Endpoint("GET", f"{_API}/access", VISITOR, reading.access),
    Endpoint("GET", f"{_API}/account", TEAM, reading.account),
    Endpoint("GET", f"{_API}/state", VISITOR, reading.state),
    Endpoint("GET", f"{_API}/scoreboard", VISITOR, reading.scoreboard),
    Endpoint("GET", f"{_API}/event-feed", VISITOR, feed.events),
    Endpoint("POST", f"{_API}/submissions", TEAM, writing.submit, is_slow=True),
    Endpoint("POST", f"{_API}/clarifications", TEAM, writing.clarify),
    Endpoint("GET", f"{_API}/submissions/{{number}}/files", TEAM, reading.files),
    Endpoint("GET", f"{_API}/{{kind}}", VISITOR, reading.collection),
    Endpoint("GET", f"{_API}/{{kind}}/{{id}}", VISITOR, reading.member),
]
