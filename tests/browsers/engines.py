"""WebKit and Firefox, and what a user does in them. Playwright drives only its own builds."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 60  # seconds
QUIET_FIREFOX = {
    "network.dns.disabled": True,  # which leaves it the loopback address and the disk
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
AFTER_PAINTING = "requestAnimationFrame(() => setTimeout(arguments[0], 500))"
PLACE_ON_SCREEN = """
const { left, top, right, bottom } = arguments[0].getBoundingClientRect();
const [x, y] = [screenX, screenY + outerHeight - innerHeight];
return [x + left, y + top, x + right, y + bottom].map(Math.round);"""


def program(name):
    return shutil.which(name) or pytest.fail(f"Install {name}, and put it on the PATH.")


def webkit(home, theme):
    """It saves downloads in the home folder."""
    env = {
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "GTK_THEME": f"Adwaita:{theme}",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # A virtual screen has no graphics card.
    }
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=os.environ | env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def firefox(home, theme):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(home),
        "browser.download.alwaysOpenPanel": False,
        "ui.systemUsesDarkTheme": int(theme == "dark"),
        # The driver turns this off. Users have it on, and each file then has its own storage.
        "security.fileuri.strict_origin_policy": True,
    }
    for name, value in (QUIET_FIREFOX | preferences).items():
        options.set_preference(name, value)
    env = os.environ | {"HOME": str(home)}
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=env))


@dataclass
class User:
    driver: webdriver.Remote
    downloads: Path

    def wait_for(self, condition, what):
        stale = [StaleElementReferenceException]
        wait = WebDriverWait(self.driver, PATIENCE, poll_frequency=0.1, ignored_exceptions=stale)
        return wait.until(lambda _: condition(), f"Waited for {what}.")

    def visible(self, selector):
        found = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return [element for element in found if element.is_displayed()]

    def find(self, selector, words=""):
        """The first such element that can be seen and has these words, once there is one."""

        def first():
            return next((each for each in self.visible(selector) if words in each.text), None)

        return self.wait_for(first, f"{selector} {words}")

    def reach(self, selector, words=""):
        element = self.find(selector, words)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def click(self, selector, words=""):
        self.reach(selector, words).click()

    def type(self, selector, *keys):
        self.reach(selector).send_keys(*keys)

    def press(self, key):
        webdriver.ActionChains(self.driver).send_keys(key).perform()

    def drag(self, selector, right, down):
        mouse = webdriver.ActionChains(self.driver).click_and_hold(self.find(selector))
        mouse.move_by_offset(right // 2, down // 2).move_by_offset(right // 2, down // 2)
        mouse.release().perform()

    def pixels(self, selector):
        """An element's shades on the screen. WebKit's driver can hang on a screenshot."""
        place = self.driver.execute_script(PLACE_ON_SCREEN, self.find(selector))
        return np.asarray(ImageGrab.grab(place).convert("L"), dtype=int)

    def settled_pixels(self, selector):
        """The same, once the screen has caught up with the page."""

        def is_still():
            before = self.pixels(selector)
            self.driver.execute_async_script(AFTER_PAINTING)
            return np.array_equal(before, self.pixels(selector))

        self.wait_for(is_still, f"{selector} to come to rest")
        return self.pixels(selector)

    def downloaded(self, pattern):
        def finished():
            return next((it for it in self.downloads.glob(pattern) if it.stat().st_size), None)

        return self.wait_for(finished, f"the download of {pattern}")
