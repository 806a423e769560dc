import re

import pytest

from browser import unfold
from made_up import MARKUP, alert, nothing_stored, results, varied, week
from riftwatch_batch.report import page as report_page
from riftwatch_batch.report import write_report


def html_of(results, folder):
    return write_report(results, folder).read_text(encoding="utf-8")


@pytest.mark.parametrize("simulated", [False, True])
def test_the_page_says_when_the_debate_is_simulated(tmp_path, simulated):
    assert ("simulated" in html_of(varied(3, 2, simulated=simulated), tmp_path)) == simulated


def test_an_empty_store_gets_its_reasons_and_no_chart(tmp_path):
    html = html_of(nothing_stored(), tmp_path)
    assert "No posts were stored." in html
    assert "100% of the rows were rejected" in html
    assert "no date" in html
    assert "<svg" not in html


def test_posts_that_cannot_be_measured_get_the_reason_and_their_volume(tmp_path):
    quiet = [week(None, 0, 0)]
    html = html_of(results({"a": quiet, "b": quiet}, coverage=(0, 0, 0)), tmp_path)
    assert "No post mentions, replies to or quotes another account." in html
    assert re.findall('aria-label="(.*?)"', html) == ["Posts by week and side"]


def test_a_side_that_cannot_be_measured_gets_the_reason_in_place_of_its_chart(tmp_path):
    html = html_of(results({"a": [0.2, 0.3], "b": [week(None, 0, 4)] * 2}), tmp_path)
    assert re.findall(r"l by week for (\w+)", html) == ["a"]
    assert "It said nothing with sentiment to an account on another side." in html


def test_the_table_tells_undefined_from_zero(tmp_path):
    html = html_of(results({"a": [0.0, None], "b": [0.1, 0.1]}), tmp_path)
    assert "2018-01-01<td>+0.000<td>" in html
    assert "2018-01-08<td>–<td>" in html


def test_the_page_is_by_the_period_that_the_data_supports(tmp_path):
    html = html_of(results({"a": [week(1.62, 1, 1)] * 5}, period="month", longer={"a": [0.2, 0.4]}), tmp_path)
    assert "The figures are by month, because" in html
    assert re.findall(r'aria-label="([\w ]+) by month', html) == [
        "The gap in tone",
        "Tone toward allies and opponents",
        "l",
    ]
    assert "2018-02-01,0.4," in (tmp_path / "figures/l.csv").read_text()
    assert "1.62" not in html


@pytest.mark.parametrize(("l", "doubted"), [(0.08, True), (0.12, False)])
def test_a_headline_gap_says_when_its_interval_holds_zero(tmp_path, l, doubted):
    assert ("gap, whose interval includes 0" in html_of(results({"a": [l]}), tmp_path)) == doubted


def test_each_threshold_in_the_ledger_names_its_figure(tmp_path):
    of_first_release = dict.fromkeys(["first_day", "last_day", "tone_in", "tone_out", "gap", "change"])
    alerts = [alert("a"), alert("a") | of_first_release, alert("a", "hostile_week", change="just busier")]
    html = html_of(results({"a": [0.1, 0.2]}, alerts=alerts), tmp_path)
    assert re.findall(
        r'2018-01-02 to 2018-01-08<.*<var>(\w+)</var> &gt; \+0.350<td class="note">(.*)', html
    ) == [
        ("gap", "surge; colder to opponents"),
        ("l", "surge; tone was not tested"),
        ("l", "hostile-week notice; tone does not confirm it: just busier"),
    ]


def test_a_failure_leaves_the_earlier_page_whole(tmp_path, monkeypatch):
    earlier = html_of(varied(3, 2), tmp_path / "new" / "folder")
    monkeypatch.setattr(report_page, "render_report", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_report(varied(4, 2), tmp_path / "new" / "folder")
    assert [file.read_text(encoding="utf-8") for file in (tmp_path / "new" / "folder").glob("*.*")] == [
        earlier
    ]


@pytest.mark.parametrize(
    "shown",
    [
        pytest.param(varied(2, 2), id="two weeks"),
        pytest.param(varied(500, 2), id="ten years"),
        pytest.param(varied(12, 8), id="eight sides"),
        pytest.param(results({MARKUP: [0.1, 0.3], "x" * 90: [0.2, None]}, name=MARKUP), id="awkward names"),
    ],
)
def test_in_chromium_on_a_phone(chromium, tmp_path, shown):
    address = write_report(shown, tmp_path).as_uri()
    page = chromium.new_page(viewport={"width": 360, "height": 700}, offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(address)
    unfold(page)

    assert (requests, complaints) == ([address], [])
    assert page.title() == f"{shown.debate.name} · Riftwatch"
    assert page.locator("#weekly h4 bdi").all_text_contents() == list(shown.debate.sides)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator("#weekly .chart .dot").count() == len(shown.weeks) - shown.weeks["l"].null_count
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    labels = page.locator("#volume text.date:visible").all()
    edges = [
        edge
        for box in (label.bounding_box() for label in labels)
        for edge in (box["x"], box["x"] + box["width"])
    ]
    assert labels
    assert edges == sorted(edges), "dates overlap"
    page.close()
