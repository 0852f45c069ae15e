"""Every route, tried by everybody; and links, sessions and forms."""

import re
from types import SimpleNamespace

import pytest
from site_support import RunningSite, Visitor, number, small_course, values, words, work
from support import grader

from grader.web.app import create_app
from grader.web.context import Site

PRIVATE = "words-that-only-ann-wrote"
TABLES = "assignments submissions counted marks extensions people log links sessions appeals"
OPEN = {"static", "report_style"}
FOR_STUDENTS = {"student.assignment", "student.hand_in", "student.receipt", "student.ask"}
FOR_ANYBODY = {"common.home", "common.handout", "access.sign_out"}
FOR_THE_AUTHOR = {"common.notebook", "common.file"}
BY_TOKEN = {"access.welcome", "access.sign_in"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with RunningSite(small_course(tmp_path_factory.mktemp("course"))) as running:
        assert number(running.visitor("ann").hand_in(work(why=PRIVATE))) == 1
        running.settle()
        yield running


def routes(tmp_path):
    """The endpoint, method and path of each, taken from the application so that none is missed."""
    app = create_app(Site(SimpleNamespace(path=tmp_path), ""))
    given = {"name": "hw", "number": 1, "token": "guess", "ending": "csv", "filename": "site.css"}
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint.endswith("_out")):
        _, path = rule.build({name: given[name] for name in rule.arguments})
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, f"{path}?part=hw.2&check=why"


def send(visitor, method, path, **options):
    if method == "GET":
        return visitor.download(path)
    harmful = {"released": "yes", "role": "instructor", "id": "mallory", "number": 1}
    return visitor.post(path, **harmful, **options)


def stored(site):
    return [site.query(f"SELECT * FROM {table}") for table in TABLES.split()]


def test_every_route_as_a_stranger(site, tmp_path):
    before = stored(site)
    for endpoint, method, path in routes(tmp_path):
        response = send(site.visitor(), method, path)
        assert response.status_code == (200 if endpoint in OPEN else 401), endpoint
        assert "Arithmetic" not in response.text and "Homework" not in response.text
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert site.visitor().get("/a/no-such-assignment").status_code == 401
    assert stored(site) == before


def test_every_route_as_another_student(site, tmp_path):
    site.link("bob")
    before, bob = stored(site), site.visitor("bob")
    expected = dict.fromkeys(OPEN | FOR_ANYBODY | {"student.assignment"}, 200)
    expected |= dict.fromkeys(FOR_THE_AUTHOR | {"student.receipt", "common.data"}, 404)
    expected |= dict.fromkeys(BY_TOKEN | {"access.sign_out"}, 401) | {"student.hand_in": 422}
    for endpoint, method, path in routes(tmp_path):
        response = send(bob, method, path)
        assert response.status_code == expected.get(endpoint, 403), endpoint
        assert not re.search(f"{PRIVATE}|Ann Example|the-reference|inverse", response.text)
        assert endpoint in OPEN or response.headers["Cache-Control"] == "no-store"
    assert stored(site) == before
    for path in FOR_THE_AUTHOR:
        own = site.visitor("ann").get(f"/a/hw/submissions/1/{path.removeprefix('common.')}")
        assert PRIVATE in own.text


def test_every_route_as_an_assistant(site, tmp_path):
    tess = site.visitor("tess")
    people = site.query("SELECT * FROM links"), site.query("SELECT * FROM people")
    for endpoint, method, path in routes(tmp_path):
        status = send(tess, method, path).status_code
        if endpoint.startswith("people.") or endpoint in FOR_STUDENTS:
            assert status == 403, endpoint
        elif endpoint in BY_TOKEN | {"access.sign_out"}:
            assert status == 401, endpoint
        elif endpoint == "common.data":  # This assignment has none.
            assert status == 404
        else:  # A form with no fields of its own is refused for that, and not for who sent it.
            assert status in ((200,) if method == "GET" else (200, 409, 422)), endpoint
    assert (site.query("SELECT * FROM links"), site.query("SELECT * FROM people")) == people
    owner = site.visitor("instructor")
    assert "tess released the grades" in words(owner.post("/staff/hw/released", released="no"))
    owner.post("/staff/hw/shown", shown="yes")


def test_every_route_as_a_marker(site, tmp_path):
    mark = site.visitor("mark")
    before = stored(site)
    for endpoint, method, path in routes(tmp_path):
        if endpoint.partition(".")[0] in ("manage", "term", "attempts", "people", "student"):
            assert send(mark, method, path).status_code == 403, endpoint
    assert stored(site) == before
    page = mark.get("/staff/hw/mark?part=hw.2")
    assert "Manage" not in page.text and "Term" not in page.text
    mark.post("/staff/hw/mark?part=hw.2&check=why", ticket=values(page.text, "ticket"), score=1)
    assert site.visitor("tess").scores() == {"ann": 3}


def test_no_form_is_taken_from_another_site(site, tmp_path):
    visitors = {True: site.visitor("ann"), False: site.visitor("instructor")}
    others_token, before = site.visitor("bob").csrf, stored(site)
    foreign = [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for endpoint, method, path in routes(tmp_path):
        if method == "POST" and endpoint not in BY_TOKEN:
            tries = [{"csrf": each} for each in ("", "é", others_token)]
            for options in [*tries, *({"headers": each} for each in foreign)]:
                response = send(visitors[endpoint in FOR_STUDENTS], method, path, **options)
                assert "did not come from this site" in response.text, endpoint
    link = site.link("bob").removeprefix(site.url)
    assert site.visitor().post(link, headers=foreign[0]).status_code == 403
    assert not site.visitor().get(link).cookies
    assert stored(site) == before


def test_links_are_stored_hashed_and_can_be_revoked(site):
    old = site.link("cat")
    cat = site.visitor("cat")
    (cookie,) = cat.session.cookies
    assert cookie.has_nonstandard_attr("HttpOnly")
    on_disk = b"".join(path.read_bytes() for path in (site.root / "grades").glob("gradebook*"))
    assert b"Cat Example" in on_disk
    assert old.rpartition("/")[2].encode() not in on_disk and cookie.value.encode() not in on_disk

    new = grader(site.root, "links", "cat").stdout.split()[-1]
    assert cat.get("/").status_code == cat.session.get(old).status_code == 401
    cat = Visitor(site, new)
    assert cat.get("/").ok
    site.visitor("instructor").post("/people/revoke", role="student", id="cat")
    assert cat.get("/").status_code == cat.session.get(new).status_code == 401

    dan = site.visitor("dan")
    grader(site.root, "revoke", "dan")
    assert dan.get("/").status_code == 401
    assert "No student called dan" in grader(site.root, "revoke", "dan", status=2).stderr
    made = words(site.visitor("instructor").post("/people/links"))
    assert re.findall(r"(\w+) Example", made) == ["Cat", "Dan"]


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(site):
    assert site.listening.ip == "127.0.0.1"
    assert (
        "Choose another --port" in grader(site.root, "serve", "--port", site.port, status=1).stderr
    )


def test_behind_a_proxy_with_a_roster_from_the_page(tmp_path):
    settings = small_course(tmp_path) / "problems" / "course.toml"
    settings.write_text(settings.read_text().replace('roster = "roster.csv"', ""))
    public = "https://grader.example.org/maths"
    with RunningSite(tmp_path, "--url", public) as site:
        owner = site.visitor()
        entry = owner.session.post(
            site.owner_link.replace(public, f"{site.url}/maths"),
            headers={"Origin": "https://grader.example.org"},
            allow_redirects=False,
        )
        assert entry.headers["Location"] == "/maths/"
        assert {"Secure", "Path=/maths"} <= set(entry.headers["Set-Cookie"].split("; "))
        owner.session.headers["Cookie"] = entry.headers["Set-Cookie"].partition(";")[0]
        owner.session.cookies.clear()
        page = owner.get("/maths/people").text
        assert 'href="/maths/static/site.css"' in page
        form = {"csrf": values(page, "csrf")[0]}

        def post(path, **files):
            address = f"{site.url}/maths/people/{path}"
            return owner.session.post(address, form, files=files, allow_redirects=False)

        assert "list.csv" in (refusal := words(post("roster", files=("list.csv", b""))))
        assert "grader-" not in refusal  # No temporary folder is named.
        post("roster", files=("list.csv", "id;name\n7;Zoë Example\n".encode("cp1252")))
        shown = owner.get(post("links").headers["Location"])
        assert f"Zoë Example student{public}/in/" in words(shown)
