"""The jury's tools: the teams, messages, the standings' download, and mistyped times."""

import re

import pytest
from serving import API, serving

pytestmark = pytest.mark.usefixtures("full_sandbox")
PASSWORD = r"<code>(\w{4}-\w{4}-\w{4})</code>"


def test_a_password_is_shown_once_and_a_reset_ends_the_old_logins(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        assert ann.api("/account")["username"] == "ann"
        taps = [admin.form("/admin/teams/reset", team="ann", form="1") for _ in range(2)]
        (link,) = {tap.headers["location"] for tap in taps}
        assert (ann.get("/").status_code, ann.get(API).status_code) == (303, 401)
        assert not re.search(PASSWORD, admin.get("/admin/teams").text)  # as another tab polls
        (password,) = re.findall(PASSWORD, admin.get(link).text)
        again = admin.get(link).text
        assert password not in again and "It still holds" in again
        assert ann.get(API, auth=("ann", password)).status_code == 200
        assert admin.form("/admin/teams/reset", team="admin").status_code == 400

        refused = admin.form("/admin/teams", names="<b>Cy</b>\r\n BO ")
        assert refused.status_code == 400 and "an account for bo already" in refused.text
        assert "&lt;b&gt;Cy&lt;/b&gt;\n BO " in refused.text and len(admin.api("/teams")) == 2
        added = admin.form("/admin/teams", names="<b>Cy</b>\r\n\r\n")
        page = admin.get(added.headers["location"]).text
        assert "<b>Cy" not in page
        assert ann.get(API, auth=("<b>Cy</b>", re.search(PASSWORD, page)[1])).status_code == 200
