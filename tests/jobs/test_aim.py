"""`rig calibrate --live`, with the virtual camera's mount for a hand."""

import re
import subprocess
import sys
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

from rig.camera.calibration.tracking import Tracker
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from rig.virtual.process import VirtualProcess
from tests.camera.drawings import table
from tests.report.conftest import browser  # noqa: F401


def test_the_figures_follow_the_hand():
    picture, mount = table(), Mount(panel_px=300, blur_px=0.7, glare=0)
    tracker = Tracker(picture)

    def figures(**change):
        photo = photograph(picture, replace(mount, **change))
        return tracker.measure(photo, tracker.find(photo))

    first, second = figures(), figures(panel_px=380, rotation_deg=20, blur_px=2.2, glare=0.3)
    assert (first.panel_px, second.panel_px) == pytest.approx((300, 380), abs=6)
    assert first.blur_px < 0.45 < 0.55 < second.blur_px
    assert first.glare < 0.1 < 0.15 < second.glare
    assert tracker.find(photograph(np.zeros_like(picture), mount)) is None


@pytest.fixture
def aiming():
    """The running command, its page's address, and the board."""
    with VirtualProcess() as board:
        options = ["--live", "--board", board.port(), "--camera", board.camera_url()]
        command = [sys.executable, "-m", "rig", "calibrate", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as rig:
            try:
                yield (
                    rig,
                    next(re.search(r"http\S+", it)[0] for it in rig.stdout if "aim" in it),
                    board,
                )
            finally:
                rig.kill()


def read(page, expression):
    """Wait for a value, since the page changes by itself."""
    from selenium.webdriver.support.ui import WebDriverWait

    return WebDriverWait(page, 90).until(lambda page: page.execute_script(f"return {expression}"))


OUTLINE = "document.querySelector('polygon').getAttribute('points')"
STATUS = "document.querySelector('[role=status]').textContent"


@pytest.mark.slow
def test_the_page_follows_the_camera_and_then_calibrates(browser, aiming):  # noqa: F811
    rig, url, board = aiming
    browser.get(url)
    size = read(browser, "document.querySelector('#size span')?.textContent")
    assert int(re.search(r"(\d+) px wide", size)[1]) == pytest.approx(
        Mount.careful(0).panel_px, abs=8
    )
    assert read(browser, "document.querySelector('img').naturalWidth") == 640
    topics = read(browser, "[...document.querySelectorAll('li')].map(item => item.id)")
    assert {"size", "focus", "glare"} <= set(topics)

    def middle_x():
        return read(browser, "(box => box.x + box.width / 2)(one('polygon').getBBox())")

    before = middle_x()
    board.bump_camera()
    moved = f"(box => Math.abs(box.x + box.width / 2 - {before}) > 10)(one('polygon').getBBox())"
    read(browser, f"{OUTLINE} && {moved}")
    assert middle_x() == pytest.approx(320 + Mount.careful(0).bumped().offset_px[0], abs=8)
    with pytest.raises(HTTPError, match="404"):
        build_opener(ProxyHandler({})).open(url.rsplit("/", 2)[0] + "/photo")
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []

    browser.find_element("css selector", "button").click()
    assert "it can check a dead" in rig.communicate(timeout=200)[0]
    assert (rig.returncode, read(browser, STATUS)[:11]) == (0, "Calibrating")


@pytest.mark.slow
def test_an_unplugged_camera_ends_the_page_and_the_command(browser, aiming):  # noqa: F811
    rig, url, board = aiming
    browser.get(url)
    read(browser, OUTLINE)
    board.unplug_camera()
    assert "was lost" in rig.communicate(timeout=200)[0]
    assert read(browser, f"{STATUS}.includes('has stopped')")
    assert rig.returncode != 0
