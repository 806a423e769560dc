"""What the live page says of the present, and how it updates."""

import errno
import re
import threading
import time
from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs
from playwright.sync_api import expect

import made_up
from helpers import DEBATE, QUARREL, wait_until
from made_up import MARKUP, MONDAY, results, tones, varied
from riftwatch.method.affect.measures import Figures
from riftwatch.method.alerts.baseline import BaselineFit
from riftwatch.method.alerts.surge import SurgeTest
from riftwatch.pipeline.clock import Clock
from riftwatch.posts.days import from_datetime
from riftwatch.settings import Settings
from riftwatch.store import Store
from riftwatch.store.marks import Marks
from riftwatch_stream.monitor import live
from riftwatch_stream.monitor.feed_history import Period
from riftwatch_stream.monitor.state import MonitorState, PostCount
from riftwatch_stream.monitor.verdict import LiveJudge
from stream.monitor.rig import Rig
from stream.monitor.serving.site_rig import Client, alert, showing, state_of, update

SOON_MS = 30_000


def calm_and_surging(**fields):
    """A feed is running, and the newest post is 2 minutes old."""
    tests = dict.fromkeys("ab", SurgeTest(BaselineFit(0.21, 0.01, 20), coldness=BaselineFit(0.02, 0.01, 20)))
    shown = results({"a": [0.1], "b": [0.1]}, surge_tests=tests, baseline_weeks={"a": 20, "b": 20})
    figures = {
        side: Figures(out_pairs=200, in_pairs=500, **tones(0.2, tone_out))
        for side, tone_out in (("a", 0.0), ("b", -0.3))
    }
    now_s, as_of = time.time(), shown.overview.last
    verdicts = LiveJudge(tests).verdicts(figures, from_datetime(as_of), Marks())
    sides = {side: of_side._asdict() for side, of_side in figures.items()}
    healthy = {
        "live": live.Live(as_of, 0, sides, verdicts, as_of - timedelta(minutes=2)),
        "clock": Clock(from_datetime(as_of), "feed:stdin:1", ("feed:stdin:1",)),
        "feeds_stored_s": {"stdin": now_s},
        "live_periods": [Period(as_of, as_of)],
        "stepped_s": now_s,
        "posts": PostCount(1200, 0, 0, 1230, grew_s=now_s - 120),
    }
    return MonitorState(shown.debate, shown, **healthy | fields)


def test_markup_stays_text_and_nothing_else_is_fetched(phone):
    sides = {MARKUP: [0.1, 0.3], "x" * 90: [0.2, None]}
    shown = results(sides, name=MARKUP, alerts=map(alert, sides))
    requests, complaints = set(), []
    phone.on("request", lambda request: requests.add(request.url))
    phone.on("console", lambda message: complaints.append(message.text))
    with showing(state_of(shown, 0.25, None, feeds_stored_s={MARKUP: 1}, stepped_s=time.time())) as site:
        phone.goto(address := f"http://{site.address}/")
        assert (requests, complaints) == ({address, f"{address}live.js"}, [])
    assert phone.title() == f"{MARKUP} · Riftwatch live"
    for section in ("now h3", "weekly"):
        assert phone.locator(f"#{section} bdi").all_text_contents() == list(sides)
    assert sorted(phone.locator("#alerts bdi").all_text_contents()) == list(sides)
    assert phone.locator("img").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
    now = phone.locator("#now").inner_text()
    for words in (
        "l is undefined",
        "the gap is undefined",
        "Cannot tell",
        "the baseline has 0 of",
        f"{MARKUP} has fallen silent",
    ):
        assert words in now


def test_a_card_says_whether_its_side_is_unusual_and_what_is_usual(phone):
    with showing(calm_and_surging()) as site:
        phone.goto(f"http://{site.address}/")
    assert phone.locator("#now .headline").all_inner_texts() == ["Not unusually hostile", "Unusually hostile"]
    surging = phone.locator("#now article").last.inner_text()
    assert "+0.50 gap, usually +0.21" in surging
    assert "-0.30 toward opponents (usually -0.02)" in surging
    expect(phone.locator("#freshness")).to_contain_text(
        re.compile(r"Newest post\s+\d+ years ago\s+7 Jan 2018, 11:58 UTC.*last step\s+\d+ seconds? ago", re.S)
    )
    expect(phone.locator("#troubles")).to_have_text("")


def test_a_warning_takes_the_place_of_no_surge_but_not_of_a_surge(phone):
    healthy, long_ago_s = calm_and_surging(), time.time() - 630
    silent_before_the_start = structs.replace(
        healthy.live, newest_post=healthy.live.as_of - timedelta(hours=3)
    )
    warnings = {
        "cannot write or read its store (Read-only file system)": {
            "failure": OSError(errno.EROFS, "/secret")
        },
        "finished no step for 10 minutes": {"stepped_s": long_ago_s},
        "stdin has fallen silent": {"feeds_stored_s": {"stdin": long_ago_s}},
        "No post has arrived for 10 minutes": {"posts": healthy.posts._replace(grew_s=long_ago_s)},
        "No post has arrived for 3 hours": {"live": silent_before_the_start},
        "Every feed has ended": {"feeds_stored_s": {}, "clock": Clock(None, None, ())},
    }
    now = phone.locator("#now")
    with showing(healthy) as site:
        phone.goto(f"http://{site.address}/")
        for words, fields in warnings.items():
            update(phone, site, replace(healthy, **fields))
            assert words in now.inner_text()
            assert not re.search("No surge|Not unusually|secret", now.inner_text())
            assert "A surge, provisionally" in now.inner_text()
        update(phone, site, healthy)
    assert "No surge" in now.inner_text()


def test_a_real_monitor_counts_posts_and_owns_up_to_a_silent_pipe_and_a_full_disk(
    phone, tmp_path, monkeypatch
):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "full")

    def idle_for(seconds):
        """Only the feed's time passes, so its heartbeat is fresh to the monitor."""
        rig.ahead_s += seconds
        feed.idle()
        rig.ahead_s -= seconds

    rig = Rig(tmp_path / "store", Settings.of(DEBATE, {}))
    feed, troubles = rig.feed(), phone.locator("#troubles")
    rig.send(feed, [("0", "ann", "2021-02-28T23:58:00Z", "hello"), *QUARREL[:1]])
    with showing(rig.monitor.state) as site:
        phone.goto(f"http://{site.address}/")
        assert phone.locator("#posts").inner_text() == "2"
        rig.send(feed, [("5", "amy", "2021-03-01T10:00:30Z", "hello"), *QUARREL[:1]])
        update(phone, site, rig.monitor.state)
        assert (phone.locator("#posts").inner_text(), troubles.inner_text()) == ("3", "")
        assert "1 more came late or twice" in phone.locator("#freshness").inner_text()

        idle_for(3600)
        rig.step()
        update(phone, site, rig.monitor.state)
        assert "No post has arrived for" in troubles.inner_text()

        rig.send(feed, [("6", "amy", "2021-03-01T11:00:40Z", "hello")])
        idle_for(100)
        monkeypatch.setattr(live, "write_json", no_space)
        monitoring = threading.Thread(target=rig.monitor.run, args=[stop := threading.Event()])
        monitoring.start()
        try:
            wait_until(lambda: rig.monitor.state.failure)
            update(phone, site, rig.monitor.state)
            assert "No space left on device" in troubles.inner_text()
        finally:
            monkeypatch.undo()
            wait_until(lambda: not rig.monitor.state.failure)
            stop.set()
            monitoring.join()
        update(phone, site, rig.monitor.state)
        assert troubles.inner_text() == ""


def test_an_update_keeps_what_the_reader_has_done(phone):
    def state(weeks, l, **fields):
        ledger = [made_up.alert("side 0", last_day=MONDAY + timedelta(weeks=n)) for n in range(weeks)]
        return state_of(varied(weeks, 2, alerts=ledger), l, l, **fields)

    with showing(state(8, 0.25)) as site:
        phone.goto(f"http://{site.address}/")
        phone.locator("#earlier-alerts summary").click()
        phone.locator("[name=from]").fill("2018-01-15")
        phone.locator("#now .tones").first.evaluate(
            "({firstChild: text}) => { const at = text.data.indexOf('allies');"
            "getSelection().setBaseAndExtent(text, at, text, at + 6) }"
        )
        update(phone, site, state(8, 0.75))
        assert phone.evaluate("getSelection().toString()") == "allies"

        link = phone.locator("#earlier-alerts a").last
        link.focus()
        link.evaluate("link => scrollBy(0, link.getBoundingClientRect().top)")
        top = phone.locator("#history").bounding_box()["y"]
        update(phone, site, state(12, 0.5, failure=OSError()))
        assert phone.locator("#history").bounding_box()["y"] == pytest.approx(top, abs=1)
        expect(link).to_be_focused()
        expect(phone.locator("#earlier-alerts a:visible")).to_have_count(7)
        expect(phone.locator("[name=from]")).to_have_value("2018-01-15")

        update(phone, site, state(3, 0.1))
        patched = phone.locator("#live").inner_html()
        phone.reload()
        assert patched.count("<") == phone.locator("#live").inner_html().count("<")


def test_a_charts_readout_follows_an_update(phone):
    with showing(state_of(results({"a": [0.1, 0.2], "b": [0.1, 0.1]}), 0.25, 0.25)) as site:
        phone.goto(f"http://{site.address}/")
        phone.locator("#weekly .chart").first.press("End")
        expect(phone.locator("#chart-readout")).to_contain_text("l +0.200")
        update(phone, site, state_of(results({"a": [0.1, 0.4, 0.6], "b": [0.1] * 3}), 0.75, 0.75))
        expect(phone.locator("#chart-readout")).to_contain_text("l +0.400")
        phone.keyboard.press("ArrowRight")
        expect(phone.locator("#chart-readout")).to_contain_text("l +0.600")


def test_it_updates_by_itself_and_outlives_another_program_on_its_port(phone):
    figure, warning = phone.locator("#now .figure").first, phone.locator("#unreachable")
    phone.clock.install()
    with showing(calm_and_surging()) as site:
        phone.goto(f"http://{site.address}/")
        address = f"http://{site.address}/?known=*"
        phone.route(
            address, lambda route: route.fulfill(body='<p id="live">It works!', content_type="text/html")
        )
        phone.clock.run_for(3000)
        expect(warning).to_be_visible(timeout=SOON_MS)
        expect(figure).to_contain_text("+0.20")
        assert not re.search("null|It works|No surge", phone.locator("body").inner_text())

        phone.unroute(address)
        site.state = state_of(varied(3, 2), 0.75, 0.1)
        phone.clock.run_for(3000)
        expect(figure).to_contain_text("+0.75", timeout=SOON_MS)
        expect(warning).to_be_hidden()
    phone.clock.run_for(3000)
    expect(warning).to_be_visible(timeout=SOON_MS)


def test_a_monitor_without_a_store_says_what_it_waits_for_and_then_fills_in(phone, start, tmp_path):
    site, store = Client(), tmp_path / "store"
    monitor = start(
        "monitor", "--store", store, "--listen", site.port, "--public-url", "https://example.org/x/"
    )
    wait_until(lambda: "Serving" in monitor.said)
    phone.goto(f"http://{site.address}/")
    expect(phone.locator("main")).to_contain_text(f"Waiting for a worker to make the store {store}.")
    assert [site.ask(path).status for path in ("/healthz", "/metrics", "/api", "/api/live")] == [
        200,
        *[503] * 3,
    ]
    Store.open_or_create(store, Settings.of(DEBATE, {}))
    expect(phone.locator("h1")).to_have_text("pets", timeout=SOON_MS)
    assert list(site.samples("riftwatch_page_start_timestamp_seconds", "url")) == ["https://example.org/x"]
    assert site.ask("/", Host="example.org").status == 200
    monitor.stop()


def test_an_update_carries_the_history_only_when_it_has_changed(phone):
    def updated(state):
        with phone.expect_response("**/?known=*") as asked:
            update(phone, site, state)
        return asked.value.text()

    phone.clock.install()
    with showing(state_of(shown := varied(3, 2), 0.1, 0.1)) as site:
        phone.goto(f"http://{site.address}/")
        before = phone.locator("#past").inner_html()
        assert 'id="weekly"' not in updated(state_of(shown, 0.75, 0.1))
        expect(phone.locator("#now .figure").first).to_contain_text("+0.75")
        assert phone.locator("#past").inner_html() == before
        assert 'id="weekly"' in updated(state_of(varied(4, 2), 0.75, 0.1))
        assert phone.locator("#each-week tbody tr").count() == 4
        assert 'id="weekly"' not in updated(site.state)


def test_the_first_catch_up_does_not_claim_that_there_are_no_posts():
    shown = varied(3, 2)
    with showing(MonitorState(shown.debate, shown)) as site:
        assert re.search(r"Newest post</dt>\s*<dd>not known until", site.ask("/").text)
