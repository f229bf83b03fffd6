"""What a published page is checked for. Every check returns a list of faults."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe

IN_PAGE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8").rstrip("; \n")
PHONE = {"width": 360, "height": 740}
READY = "Promise.all([window.laidOut, ...window.filmsShown ?? []]).then(() => document.fonts.ready)"
PICTURE = """(figure) => figure.querySelector(".ck-picture").innerHTML"""
REVEAL_IT = """(figure) => {
    const slide = figure.closest(".slide");
    if (slide) Reveal.slide(Reveal.getIndices(slide).h, 0, 999);
}"""


class Visitor:
    """Opens pages from disk, and notes what they ask for and complain of."""

    def __init__(self, page):
        self.page, self.requests, self.errors = page, [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def open(self, path, query=""):
        self.page.goto(path.as_uri() + query)
        self.page.evaluate(READY)
        return self.page

    def measure(self, check):
        return self.page.evaluate(
            f"() => {{ const checks =\n{IN_PAGE}; return checks.{check}(); }}"
        )

    def outside_requests(self, site):
        return [url for url in self.requests if not url.startswith((site.as_uri(), "data:"))]

    def stuck_sliders(self):
        stuck = []
        self.page.emulate_media(reduced_motion="reduce")  # Easing would pass for a new picture.
        for figure in self.page.locator(".explorer").all():
            figure.evaluate(REVEAL_IT)
            for slider in figure.locator("input[type=range]:enabled").all():
                pictures = set()
                slider.press("Home")
                for _ in range(int(slider.get_attribute("max")) + 1):
                    pictures.add(figure.evaluate(PICTURE))
                    if len(pictures) > 1:
                        break
                    slider.press("ArrowRight")
                else:
                    stuck.append(slider.get_attribute("aria-label"))
                figure.get_by_role("button", name="Reset").press("Enter")
        return stuck

    def barriers(self):
        """What axe-core finds serious. It reads each formula's MathML, not its drawn twin."""
        options = {"resultTypes": ["violations"], "preload": False}  # It cannot fetch from disk.
        found = Axe().run(self.page, {"exclude": [["mjx-math"]]}, options).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [f"{each['id']}: {each['nodes'][0]['html'][:200]}" for each in serious]

    def faults(self, site):
        """The checks that hold for every kind of page."""
        found = {
            "raw TeX": self.measure("rawTex"),
            "broken pictures": self.measure("brokenPictures"),
            "outside requests": self.outside_requests(site),
            "console errors": self.errors,
        }
        return {check: faults for check, faults in found.items() if faults}


def page_numbers(pdf):
    """What is printed last on each page."""
    return [int(page.extract_text().split()[-1]) for page in pdf.pages]


def _anchors(path):
    return set(map(unescape, re.findall(r' id="([^"]*)"', path.read_text(encoding="utf-8"))))


def broken_links(site):
    """Addresses, on any page, of a file or a heading that is not in the site."""
    broken = []
    for page in site.rglob("*.html"):
        for address in re.findall(r' (?:href|src)="([^"]*)"', page.read_text(encoding="utf-8")):
            url = urlsplit(unescape(address))
            if url.scheme in ("http", "https", "mailto", "data"):
                continue
            target = (page.parent / unquote(url.path)).resolve() if url.path else page.resolve()
            is_there = target.is_file() and target.is_relative_to(site.resolve())
            if not is_there or (url.fragment and unquote(url.fragment) not in _anchors(target)):
                broken.append(f"{page.relative_to(site).as_posix()}: {address}")
    return broken
