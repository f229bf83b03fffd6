"""Open pages in Chromium, to print them and to learn which slides are overfull."""

import asyncio
import mimetypes
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from playwright.async_api import Browser, Error, Page, Route, async_playwright
from tqdm import tqdm

from coursekit.errors import CoursekitError
from coursekit.publish.assets import Files
from coursekit.publish.chromium import QUIET
from coursekit.publish.running import WORKERS

# Every request is answered from memory, so this address is never looked up.
ORIGIN = "http://coursekit.invalid"
PATIENCE = 300_000  # milliseconds
PREPARE = """async () => {
    await window.laidOut;
    document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
    document.body.getBoundingClientRect(); // Fonts start to load only once they are laid out.
    await document.fonts.ready;
    return window.overfull ?? [];
}"""


class CannotPrintError(Exception):
    """The browser would not start."""


@dataclass(frozen=True)
class Printed:
    pdf: bytes | None
    overfull: list[str]


def print_pages(chromium: str, files: Files, pages: list[str], pdf: bool) -> dict[str, Printed]:
    return asyncio.run(_print_all(chromium, files, pages, pdf))


async def _print_all(
    chromium: str, files: Files, pages: list[str], pdf: bool
) -> dict[str, Printed]:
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
            await route.fulfill(body=files[path], content_type=mimetypes.guess_type(path)[0])
        else:
            await route.abort()

    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=chromium, args=QUIET, timeout=PATIENCE
            )
        except Error as error:
            raise CannotPrintError(error.message.partition("\n")[0]) from error
        with tqdm(total=len(pages), desc="Printing" if pdf else "Checking", unit="file") as bar:
            await asyncio.gather(*(work(browser) for _ in range(min(WORKERS, len(pages)))))
        await browser.close()
    return printed


async def _print(tab: Page, page: str, pdf: bool) -> Printed:
    try:
        await tab.goto(f"{ORIGIN}/{quote(page)}?print-pdf")
        overfull = await tab.evaluate(PREPARE)
        paper = await tab.pdf(prefer_css_page_size=True, print_background=True) if pdf else None
    except Error as error:
        cause = error.message.partition("\n")[0]
        raise CoursekitError(
            f"Nothing was written: the browser failed on {page}. {cause}"
        ) from error
    return Printed(paper, overfull)
