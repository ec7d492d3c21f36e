"""The server knows a form that is sent twice, and tells what each account has read."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from programs import ADD
from serving import make_accounts, serving

pytestmark = pytest.mark.usefixtures("full_sandbox")


def new_token(client):
    return re.search(r'name="token" value="([\w-]+)"', client.get("/problems/t").text)[1]


def send(client, token, code=ADD, **fields):
    reply = client.form("/problems/t/submit", token=token, code=code, language="python", **fields)
    return reply.headers.get("location", reply.status_code)


def test_a_repeat_is_one_try_and_anything_else_is_another(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        server.contest.queue.close()  # nothing needs a verdict
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        token = new_token(ann)
        assert {send(ann, token) for _ in range(12)} == {"/submissions/1"}  # past the rate limit
        assert send(ann, token, ADD + "\n") == "/submissions/2"
        assert send(ann, new_token(ann)) == "/submissions/3"
        assert send(bo, token) == "/submissions/4"
        assert [send(bo, ""), send(bo, "")] == ["/submissions/5", "/submissions/6"]
        files = [{"files": ("a.py", text)} for text in (ADD, ADD, "print(5)")]
        assert [send(bo, token, "", files=one)[-1] for one in files] == ["7", "7", "8"]
        with ThreadPoolExecutor(4) as pool:  # an admin's requests do not wait for each other
            assert set(pool.map(send, [admin] * 4, [token] * 4)) == {"/submissions/9"}
    with serving(ws, "cup", passwords=logins) as server:
        assert send(server.client("ann"), token) == "/submissions/1"


def test_the_unread_badge_is_for_one_account_of_one_contest(ws, logins):
    def badge(client):
        return re.findall(r'class="count">(\d+)', client.get("/").text)

    with serving(ws, "cup", passwords=logins) as server:
        server.client("admin").form("/clarifications", text="Welcome.")
        ann, bo = server.client("ann"), server.client("bo")
        assert badge(ann) == ["1"]
        read = ann.get("/clarifications").cookies
        bo.cookies.update(read)
        assert (badge(ann), badge(bo)) == ([], ["1"])
        assert ann.get("/problems/t").headers["cache-control"] == "no-store"
    (ws.path / ".judge").rename(ws.path / "last-year")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        server.client("admin").form("/clarifications", text="Welcome again.")
        (ann := server.client("ann")).cookies.update(read)
        assert badge(ann) == ["1"]
