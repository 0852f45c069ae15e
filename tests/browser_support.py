"""Signs people in to a running site in Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=60_000)


@contextmanager
def signing_in(browser, site):
    """Opens a link in a browser of its own. No page may break the policy or ask another host."""
    contexts, complaints = [], []

    def open_link(link, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.questions = []
        page.on("pageerror", complaints.append)
        page.on("console", lambda m: "Security Policy" in m.text and complaints.append(m.text))
        page.on("request", lambda r: r.url.startswith(site.url) or complaints.append(r.url))
        page.on("dialog", lambda asked: (page.questions.append(asked.message), asked.accept()))
        page.goto(link)
        page.get_by_role("button", name="Sign in").press("Enter")
        page.wait_for_url(f"{site.url}/")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not complaints


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_bytes()


def choose(field, name, content, *more):
    """`more` holds further pairs of a name and a content."""
    files = [(name, content), *more]
    field.set_input_files([{"name": n, "mimeType": "text/plain", "buffer": c} for n, c in files])


def press(page, button, within=None):
    """For a button that leads to a new page."""
    with page.expect_navigation():
        (within or page).get_by_role("button", name=button, exact=True).click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
