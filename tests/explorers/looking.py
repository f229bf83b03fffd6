"""What a reader sees of an explorer in a browser, and what they do to it."""

from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image

from coursekit.teaching.publish.pages.assets import shared_assets

SMALLEST_TEXT = """picture => Math.min(...[...picture.querySelectorAll("text")].map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""
CROPPED_TEXT = """picture => {
    const frame = picture.getBoundingClientRect();
    const isOut = (box) => box.left < frame.left - 1 || box.right > frame.right + 1
        || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
    const texts = [...picture.querySelectorAll("text")];
    return texts.filter(text => isOut(text.getBoundingClientRect())).map(text => text.textContent);
}"""


def shades(locator):
    """From 0 for black to 255 for white."""
    return np.asarray(Image.open(BytesIO(locator.screenshot())).convert("L"), dtype=float)


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + by), steps=4)
    page.mouse.up()


def swipe(page, start, by):
    """With a finger, so that the browser decides whether the page scrolls."""
    touch = page.context.new_cdp_session(page)
    for step, share in enumerate(np.linspace(0, 1, 6)):
        x, y = start + share * np.array(by)
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@cache
def _player():
    assets = shared_assets()
    return assets["assets/explorer.css"].decode(), assets["assets/explorer.js"].decode()


def play(page, script):
    """A film alone on a page, played as the site plays it."""
    look, player = _player()
    page.goto("about:blank")
    page.set_content(
        '<meta name="viewport" content="width=device-width">'
        f"<style>{look} * {{ --accent: purple; --muted: grey; --paper: white; margin: 0 }}</style>"
        f'<script>{player}</script><figure class="explorer"><script>{script}</script></figure>'
    )
    page.evaluate("Promise.all(filmsShown)")
    return page.locator(".explorer")
