"""Open pages in Chromium, to print them and to learn which slides are overfull."""

import asyncio
import mimetypes
import os
import shutil
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from playwright.async_api import Browser, Error, Page, Playwright, Route, async_playwright
from tqdm import tqdm

from coursekit.errors import CoursekitError
from coursekit.folders import Files

BROWSER_SETTING = "COURSEKIT_BROWSER"
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The first is quickest.
# Keeps the browser's own traffic off the network.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Every request is answered from memory, so this address is never looked up.
ORIGIN = "http://coursekit.invalid"
FILE_TYPES = mimetypes.MimeTypes()  # Python's own. Windows' registry may call CSS plain text.
TABS = min(os.cpu_count() or 1, 6)
PATIENCE = 300_000  # milliseconds
PREPARE = """async () => {
    await window.laidOut;
    await Promise.all(window.filmsShown ?? []);
    document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
    document.body.getBoundingClientRect(); // Fonts start to load only once they are laid out.
    await document.fonts.ready;
    window.fitToPaper?.();
    return window.overfull ?? [];
}"""


class CannotPrintError(CoursekitError):
    """No browser would start."""


@dataclass(frozen=True)
class Printed:
    pdf: bytes  # empty, if the page was only checked
    overfull: list[str]


def browsers() -> list[dict[str, Any]]:
    """Playwright's options for each browser to try, in turn."""
    setting = os.environ.get(BROWSER_SETTING)
    if setting:
        found = shutil.which(setting)
        if found:
            return [{"executable_path": found}]
        raise CoursekitError(
            f"{BROWSER_SETTING} is {setting!r}, which is not a program. Mend or unset it."
        )
    # Playwright knows where Chrome and Edge are installed, but not a Linux system's own Chromium.
    on_the_path = filter(None, map(shutil.which, CHROMIUMS))
    channels = [{"channel": name} for name in ("chrome", "msedge", "chromium")]
    return [{"executable_path": found} for found in on_the_path] + channels


def print_pages(files: Files, pages: list[str], pdf: bool) -> dict[str, Printed]:
    return asyncio.run(_print_all(files, pages, pdf))


async def _launch(playwright: Playwright) -> Browser:
    failures = []
    for options in browsers():
        try:
            return await playwright.chromium.launch(**options, args=QUIET, timeout=PATIENCE)
        except Error as error:
            if "executable_path" in options:
                failures.append(error.message.partition("\n")[0])
    raise CannotPrintError("; ".join(failures) or "no browser would start")


async def _print_all(files: Files, pages: list[str], pdf: bool) -> dict[str, Printed]:
    waiting, printed = iter(pages), {}

    async def work(browser: Browser) -> None:
        tab = await browser.new_page(offline=True)
        tab.set_default_timeout(PATIENCE)
        await tab.emulate_media(media="print")
        await tab.route("**/*", answer)
        for page in waiting:
            printed[page] = await _print(tab, page, pdf)
            bar.update()

    async def answer(route: Route) -> None:
        path = unquote(urlsplit(route.request.url).path).lstrip("/")
        if path in files:
            await route.fulfill(body=files[path], content_type=FILE_TYPES.guess_type(path)[0])
        else:
            await route.abort()

    async with async_playwright() as playwright:
        browser = await _launch(playwright)
        doing = "Printing" if pdf else "Checking"
        with tqdm(total=len(pages), desc=doing, unit="file", disable=len(pages) == 1) as bar:
            await asyncio.gather(*(work(browser) for _ in range(min(TABS, len(pages)))))
        await browser.close()
    return printed


async def _print(tab: Page, page: str, pdf: bool) -> Printed:
    query = "print-pdf" if page.startswith(("slides/", "handouts/")) else "unnumbered"
    try:
        await tab.goto(f"{ORIGIN}/{quote(page)}?{query}")
        overfull = await tab.evaluate(PREPARE)
        paper = await tab.pdf(prefer_css_page_size=True, print_background=True) if pdf else b""
    except Error as error:
        cause = error.message.partition("\n")[0]
        raise CoursekitError(
            f"Nothing was written: the browser failed on {page}. {cause}"
        ) from error
    return Printed(paper, overfull)
