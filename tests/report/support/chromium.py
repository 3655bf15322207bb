"""Headless Chromium for the tests of pages."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

_FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


class Page:
    """The browser's one tab."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, width=1360, height=900, dark=False):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.driver.get(path.as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        # Parts of a page are drawn only in the frame after they come near the screen.
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector
        )

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def reveal(self, selector):
        self.run("arguments[0].scrollIntoView({block: 'center'})", node := self.find(selector))
        return node

    def press(self, text, within="body"):
        self.find(within).find_element(By.XPATH, f".//button[. = '{text}']").click()

    def choose(self, selector, text):
        Select(self.reveal(selector)).select_by_visible_text(text)

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())

    def overflows(self):
        return self.run("const page = document.documentElement; return page.scrollWidth > page.clientWidth")

    def complaints(self):
        """The console's errors and the requests to a network since the last call."""
        errors = [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        urls = (e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent")
        return errors + [url for url in urls if not url.startswith(("file:", "data:", "blob:", "chrome"))]


@contextmanager
def chromium():
    browser, driver_path = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and driver_path, (
        "these tests need chromium and chromedriver on the PATH; tools/test installs them"
    )
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in [*_FLAGS.split(), *(["no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(driver_path), options=options) as driver:
        yield Page(driver)


@pytest.fixture(scope="module")
def browser():
    with chromium() as tab:
        yield tab


@pytest.fixture
def page(browser):
    """Every test of a page also requires a clean console and no use of the network."""
    yield browser
    assert browser.complaints() == []
