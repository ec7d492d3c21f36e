"""`judge accounts`, also while the contest runs."""

import pytest
from programs import ADD, wait_until
from serving import API, serving, write_set

from judge.store.contest import ContestStore
from judge.workflows.contest import accounts


def test_accounts_change_while_it_runs(ws, logins, full_sandbox):
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        (late,) = ws.json("accounts", "cup", "Zoë Ñ", "ANN")["accounts"]
        logins[late["name"]] = late["password"]
        assert server.client("Zoë Ñ").api("/account")["team_id"] == "team-4"
        ann.submit(ADD)
        assert "has taken part" in ws.refused("accounts", "cup", "ann", "--remove")
        ws.run("accounts", "cup", "bo", "--remove")
        logins["ann"] = ws.json("accounts", "cup", "ann", "--reset")["accounts"][0]["password"]
        wait_until(lambda: ann.get("/").status_code == 303)
        assert ann.get(API).status_code == 401
        assert [team["name"] for team in server.client("ann").api("/teams")] == ["ann", "Zoë Ñ"]


@pytest.mark.parametrize(
    "sheet",
    [
        "ann\nBo Li\n",
        "\ufeffName\r\nann\r\n\r\nBo  Li \r\n",
        "School;Team\nx;ann\ny;Bo Li",
        'id,"Full name"\n1,ann\n2,"Bo Li"\n',
    ],
)
def test_accounts_from_a_sheet(ws, sheet):
    write_set(ws)
    made = ws.json("accounts", "cup", "--from", ws.write("teams.csv", sheet))["accounts"]
    assert [one["name"] for one in made] == ["ann", "Bo Li"]
    assert len({one["password"] for one in made}) == 2


def test_accounts_that_would_be_a_guess_are_refused(ws):
    write_set(ws)
    assert "twice" in ws.refused("accounts", "cup", "ann", "Ann")
    assert "colon" in ws.refused("accounts", "cup", "ann", "a:b")
    assert "several columns" in ws.refused(
        "accounts", "cup", "--from", ws.write("a.csv", "a,b\n1,2")
    )
    assert ws.json("accounts", "cup")["accounts"] == []


def test_two_sets_of_one_name_are_two_contests(ws, logins):
    assert ws.json("accounts", ws.write("week2/cup.yaml", "problems: [t]"))["accounts"] == []


def test_an_admin_is_made_and_passwords_are_hashed_at_full_cost(ws):
    write_set(ws)
    (admin,) = ws.json("accounts", "cup", "--admin")["accounts"]
    assert (admin["name"], admin["admin"]) == ("admin", True)
    with ContestStore(ws.path, ws.path / "sets/cup.yaml") as store:
        account = store.accounts()["admin"]
    assert account.password_hash.startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    assert accounts.has_password(account, admin["password"])
