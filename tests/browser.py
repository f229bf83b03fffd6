"""Start Chromium as the product does, with none of the browser's own traffic."""

from coursekit.publish.chromium import QUIET, find_chromium


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
