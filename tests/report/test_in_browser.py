import re
import shutil

import pytest

from rig.report.records import Series
from rig.verdict import Attachment, Findings, FrameTimes, Mismatch, Retry, SkippedCheck, StepRecord
from tests.report.samples import (
    JOKER_YAML,
    failed,
    passed,
    png,
    rig_error,
    skipped,
    with_attachments,
    write_run,
)

pytestmark = pytest.mark.slow

TAB, ENTER = "\ue004", "\ue007"
MARKUP = "</script></pre><img src=x onerror=alert(1)>\"'{{7*7}}"
HEALTH = {
    "quarantined": [{"board": "shelf-3", "cause": "it never answered", "remedy": "replug it"}],
    "missing_cameras": [],
    "recoveries": [{"board": "shelf-2", "cause": "it went mute", "cure": "a reset", "time": 1.0}],
    "wear": [
        {"board": "shelf-1", "run": 12, "lifetime": 900, "run_budget": 200, "lifetime_budget": 5000}
    ],
}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The page of an eventful run, away from the rest of its folder."""
    root = tmp_path_factory.mktemp("night")
    (root / "joker.yaml").write_text(JOKER_YAML)
    write_run(root / "reports", passed("a second yacht is a joker"), failed("it is mended"))
    findings = Findings(
        not_checked=[SkippedCheck("the save pages", "the bootloader has no READ")],
        retries=[Retry("shelf-2", "it went mute")],
        frame_times=[FrameTimes(9000, 18_900, 0, 40, 1312), FrameTimes(9500, 17_000, 0, 40, 1312)],
    )
    written = write_run(
        root / "reports",
        with_attachments(failed()),
        with_attachments(failed("a third yacht " + "x" * 120)),
        passed("it is mended", findings=findings),
        passed("a party of four", file="party.yaml", board="spare", virtual=True),
        rig_error(board="shelf-2"),
        skipped(board=""),
        health=HEALTH,
        series=[Series("Soak", "cycle", "ms", {"shelf-1": [(n, n % 7) for n in range(2000)]})],
    )
    return shutil.copy(written.folder / "index.html", root / "alone.html")


def show(browser, page, width=1200, scheme="light"):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(page.as_uri())


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def texts(browser, selector):
    return [it.text for it in find(browser, selector) if it.is_displayed()]


def test_the_first_screen_has_the_verdict_its_causes_the_firmware_and_the_boards(browser, night):
    show(browser, night)
    assert browser.title.startswith("Failed: 2 failed, 1 rig error, 1 skipped, 2 passed")
    (header,) = find(browser, "header")
    assert header.rect["y"] + header.rect["height"] < 800
    for words in ("total is 100 too low", "CHYD 0.1", "spare virtual", "shelf-3 quarantined"):
        assert words in header.text
    assert browser.get_log("browser") == []


def test_a_failure_is_plain_from_the_page_alone(browser, night):
    show(browser, night)
    assert texts(browser, ".failure[open] .value") == ["170", "70"]
    assert [it.strip() for it in texts(browser, ".culprit")[:2]] == [
        "- score: fours",
        "score: fours",
    ]
    assert find(browser, "img")[0].get_property("naturalWidth") == 128
    assert find(browser, "a[download]")[0].get_property("href").startswith("data:text/plain")
    find(browser, ".log summary")[0].click()
    assert texts(browser, ".log pre") == ["> H\n< STATE 500 0 2 3"]


def test_the_rest_of_the_night_is_told(browser, night):
    show(browser, night)
    (main,) = texts(browser, "main")
    for words in (
        "Fixed\nit is mended",
        "1 skipped: the build is lean",
        "the save pages (the bootloader has no READ)",
        "Quarantined shelf-3: it never answered",
        "Recovered shelf-2 by a reset",
        "12 saves in this run; 900 of 5,000 in its life",
        "shelf-1, worst 17 to 18.9",
    ):
        assert words in main
    assert texts(browser, ".chart h3") == ["Soak", "Frame times"]


def test_it_works_by_keyboard(browser, night):
    def tab_to(words):
        for _ in range(40):
            browser.switch_to.active_element.send_keys(TAB)
            if browser.switch_to.active_element.text.startswith(words):
                return browser.switch_to.active_element
        raise AssertionError(f"Tab never reaches {words}")

    show(browser, night)
    assert not find(browser, ".failure")[1].get_property("open")
    tab_to("a third yacht").send_keys(ENTER)
    assert find(browser, ".failure")[1].get_property("open")
    show(browser, night)
    assert "a party of four" not in texts(browser, ".matrix th")
    tab_to("party.yaml").send_keys(ENTER)
    assert "a party of four" in texts(browser, ".matrix th")


def test_finding_a_scenario(browser, night):
    show(browser, night)
    find(browser, "#filter")[0].send_keys("FOUR")
    assert texts(browser, ".matrix tbody th") == ["party.yaml", "a party of four"]


def test_it_fits_a_phone(browser, night):
    show(browser, night, width=360)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Twelve boards, and a picture three screens wide."""
    picture = Attachment("golden-difference.png", "Expected, actual and difference", png(1152, 384))
    results = [passed(board=f"shelf-{n}") for n in range(1, 12)]
    results.append(failed("it works", board="shelf-12", attachments=[picture]))
    return write_run(tmp_path_factory.mktemp("wide"), *results).folder / "index.html"


def test_a_phone_enlarges_each_part_of_a_comparison_to_the_full_width(browser, wide):
    show(browser, wide, width=360)
    (picture,) = find(browser, "img")
    width = picture.rect["width"]
    picture.click()
    assert picture.rect["width"] == pytest.approx(3 * width, abs=3)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_a_phone_names_the_board_beside_each_mark(browser, wide):
    show(browser, wide, width=360)
    cell = find(browser, ".matrix td:has(> .sign.failed)")[0]
    label = browser.execute_script(
        "return getComputedStyle(arguments[0], '::before').content", cell
    )
    assert label == '"shelf-12"'
    assert cell.rect["x"] + cell.rect["width"] <= 360


def test_scenarios_names_stay_in_view_when_the_boards_scroll(browser, wide):
    show(browser, wide, width=700)
    assert browser.execute_script(
        "const box = document.querySelector('.scroll'); box.scrollLeft = 999; return box.scrollLeft"
    )
    assert find(browser, ".matrix a")[0].rect["x"] > 0


def luminance(colour):
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (x / 12.92 if x < 0.04 else ((x + 0.055) / 1.055) ** 2.4 for x in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_both_schemes(browser, night, scheme):
    show(browser, night, scheme=scheme)
    paper = luminance(find(browser, "header")[0].value_of_css_property("background-color"))
    assert (paper > 0.5) == (scheme == "light")
    for selector in (
        "h1",
        "#counts_text",
        ".quiet",
        "main a",
        ".tag.passed",
        ".tag.error",
        ".virtual",
    ):
        ink = luminance(find(browser, selector)[0].value_of_css_property("color"))
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5, selector


def test_names_and_board_output_stay_text(browser, tmp_path):
    result = failed(
        MARKUP,
        **dict.fromkeys(["file", "step", "summary", "board", "firmware", "again"], MARKUP),
        mismatches=[Mismatch(*[MARKUP] * 5)],
        notes=[MARKUP],
        findings=Findings(
            steps=[StepRecord(MARKUP, 1)], not_checked=[SkippedCheck(MARKUP, MARKUP)]
        ),
        attachments=[Attachment(f"{MARKUP}.log", MARKUP, MARKUP.encode())],
    )
    series = [Series(MARKUP, MARKUP, MARKUP, {MARKUP: [(1, 1)]})]
    written = write_run(tmp_path, result, series=series, command=MARKUP, notices=[MARKUP])
    show(browser, written.folder / "index.html")
    assert (len(find(browser, "img")), len(find(browser, "script"))) == (0, 1)
    assert texts(browser, ".failure > summary b") == [MARKUP]
    assert find(browser, ".log pre")[0].get_property("textContent") == MARKUP


def test_reloading_latest_html_shows_the_newest_run(browser, tmp_path):
    write_run(tmp_path, passed())
    show(browser, tmp_path / "latest.html")
    assert browser.title.startswith("Passed: 1 passed")
    folder = write_run(tmp_path, failed()).folder
    browser.refresh()
    assert browser.title.startswith("Failed: 1 failed")
    assert find(browser, "footer a")[0].get_property("href") == (folder / "results.json").as_uri()
