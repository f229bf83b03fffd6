"""Start Chromium as the product does, with none of the browser's own traffic."""

from contextlib import suppress

from playwright.sync_api import Error

from coursekit.teaching.publish.pages.printing import QUIET, browsers

# Takes from a page what Safari 16.4 or Firefox 115 lacks, and what it would be tempted to use.
OLDEST = """
delete Map.groupBy;
delete Object.groupBy;
for (const name of ["findLast", "findLastIndex", "toSorted", "toReversed"]) {
    delete Array.prototype[name];
}
for (const name of Object.keys(Element.prototype)) {
    if (/^(aria|role$)/.test(name)) delete Element.prototype[name];
}"""


def launch_chromium(playwright, whole=False):
    """None, if there is no browser. The headless shell, which is quicker, is not a `whole` one."""
    for options in browsers():
        if whole and "headless-shell" in options.get("executable_path", ""):
            continue
        with suppress(Error):
            return playwright.chromium.launch(**options, args=QUIET)
    return None
