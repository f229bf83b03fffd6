"""Start Chromium as the product does, with none of the browser's own traffic."""

from contextlib import suppress

from playwright.sync_api import Error

from coursekit.teaching.publish.pages.printing import QUIET, browsers


def launch_chromium(playwright):
    """None, if there is no browser."""
    for options in browsers():
        with suppress(Error):
            return playwright.chromium.launch(**options, args=QUIET)
    return None
