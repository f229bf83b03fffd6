"""The page that tells a student how to run the notebooks, wherever the site has been put."""

from urllib.parse import unquote, urlsplit

import pytest

from coursekit.teaching.publish.site.wheel import wheel_name
from tests.publish.checks import PHONE

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("start", ["index", "lessons/00-contents", "lessons/01-lines"])
def test_every_page_leads_to_it(tiny, visitor, start):
    page = visitor.open(tiny.site / f"{start}.html")
    page.get_by_role("link", name="Run it yourself").click()
    page.wait_for_url((tiny.site / "run-it-yourself.html").as_uri())


def test_a_site_on_disk_gives_the_wheel_to_upload(tiny, visitor):
    page = visitor.open(tiny.site / "run-it-yourself.html")
    assert page.locator("#cell").inner_text().endswith(f'--no-deps "{wheel_name()}"')
    assert f'install "{(tiny.site / wheel_name()).as_uri()}"' in page.locator("main").inner_text()
    with page.expect_download() as saved:
        page.get_by_role("link", name=wheel_name()).click()
    assert saved.value.suggested_filename == wheel_name()
    assert saved.value.path().read_bytes() == (tiny.site / wheel_name()).read_bytes()
    assert (tiny.lecturer / wheel_name()).read_bytes() == saved.value.path().read_bytes()

    page.set_viewport_size(PHONE)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        assert visitor.barriers() == visitor.measure("widerThanScreen") == []
    assert visitor.faults(tiny.site) == {}


def test_a_site_on_the_web_puts_its_own_address_in_the_commands(tiny, visitor):
    def serve(route):
        route.fulfill(path=tiny.site / unquote(urlsplit(route.request.url).path).split("/", 2)[2])

    page = visitor.page
    page.route("https://example.org/**", serve)
    page.goto("https://example.org/my $tats/run-it-yourself.html?token=secret#own")
    site = "https://example.org/my%20%24tats/"
    cell, unix, windows = page.locator("pre").all_inner_texts()
    assert cell.endswith(f'--no-deps "{site}{wheel_name()}"')
    for commands in (unix, windows):
        assert f'install "{site}{wheel_name()}"' in commands
        assert commands.endswith(f'--from "{site}"')

    page.get_by_label("I have uploaded the wheel").check()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").first.click()
    page.get_by_role("button", name="Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == cell.replace(site, "").splitlines()
