"""The monitor's state as Prometheus metrics. An undefined figure has no sample."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import Metric
from prometheus_client.registry import Collector

from riftwatch.present.findings.phrases import signed
from riftwatch.results import Results
from riftwatch_stream.monitor.live import Live
from riftwatch_stream.monitor.state import MonitorState, Row, latest_rows

_LIVE_FIGURES = {
    "l": ("polarization", "The polarization measure l over the trailing 7 days."),
    "l_low": ("polarization_low", "The lower end of the confidence interval of l."),
    "l_high": ("polarization_high", "The upper end of the confidence interval of l."),
    "p": ("polarization_valence", "The valence p, which gives l its sign."),
    "ei_positive": ("ei_positive", "The E/I index of positive interactions."),
    "ei_negative": ("ei_negative", "The E/I index of negative interactions."),
    "out_pairs": ("out_pairs", "Pairs of accounts across sides."),
    "in_pairs": ("in_pairs", "Pairs of accounts within the side."),
    "cross_share": ("cross_talk_ratio", "The share of the side's interactions that go to another side."),
    "tone_in": ("tone_in", "The side's mean score toward its own accounts, over the trailing 7 days."),
    "tone_in_low": ("tone_in_low", "The lower end of the confidence interval of tone_in."),
    "tone_in_high": ("tone_in_high", "The upper end of the confidence interval of tone_in."),
    "tone_out": ("tone_out", "The side's mean score toward other sides, over the trailing 7 days."),
    "tone_out_low": ("tone_out_low", "The lower end of the confidence interval of tone_out."),
    "tone_out_high": ("tone_out_high", "The upper end of the confidence interval of tone_out."),
    "gap": ("gap", "tone_in minus tone_out, over the trailing 7 days."),
    "gap_low": ("gap_low", "The lower end of the confidence interval of the gap."),
    "gap_high": ("gap_high", "The upper end of the confidence interval of the gap."),
}
_LIVE_VERDICT = {
    "surge": ("live_surge", "1 if the trailing 7 days are provisionally a surge, and 0 if they are not."),
    "surge_threshold": ("live_surge_threshold", "The value that the live gap must be above in a surge."),
    "tone_threshold": ("live_tone_threshold", "The value that the live tone_out must be below in a surge."),
    "covered": ("live_covered_ratio", "The share of the trailing 7 days in which posts were collected."),
}
_CLOSED_VERDICT = {
    "surge": "1 if the 7 days up to the last closed day were a surge, else 0.",
    "surge_threshold": "The value that the gap of the 7 days up to the last closed day is above in a surge.",
    "tone_threshold": "The value that tone_out of the 7 days up to the last closed day is below in a surge.",
}

Sample = tuple[dict[str, str], float | None]


@dataclass(frozen=True)
class MonitorStateMetrics(Collector):
    state: MonitorState
    now_s: float
    notify_history: bool = False
    page_url: str | None = None

    def collect(self) -> Iterator[Metric]:
        yield from self._health()
        if live := self.state.live:
            yield from self._live(live)
        if results := self.state.results:
            yield from self._closed_days(results)
            yield from self._alerts(results)

    def _health(self) -> Iterator[Metric]:
        state = self.state
        clock_us = state.clock.time_us if state.clock else None
        yield self._metric("rows", "Rows read, by outcome.", _by("outcome", state.rows), "counter")
        yield self._metric(
            "feed_last_stored_timestamp_seconds",
            "When a running feed's last post or heartbeat was stored.",
            _by("feed", state.feeds_stored_s),
        )
        yield self._metric(
            "feed_missed_seconds",
            "The time whose posts a feed lost in short outages, within the trailing 7 days.",
            _by("feed", state.missed_s),
        )
        yield self._single(
            "clock_timestamp_seconds", "The clock, in event time.", clock_us and clock_us / 1e6
        )
        yield self._single(
            "monitor_last_step_timestamp_seconds",
            "When the slowest of the monitor's threads last ended a step, or else when it started.",
            min(time_s or state.started_s for time_s in (state.stepped_s, state.publisher_stepped_s)),
        )
        # If the address were a label of the alerts, a change of address would send them all again.
        yield self._metric(
            "page_start_timestamp_seconds",
            "When the live page began to be served at this address. Notifications link to the latest.",
            _by("url", {self.page_url: state.started_s} if self.page_url else {}),
        )
        yield self._single("monitor_catch_up_seconds", "How long the last catch-up took.", state.catch_up_s)
        yield self._single(
            "nightly_last_success_timestamp_seconds",
            "When the nightly batch last succeeded.",
            state.night.finished_at.timestamp() if state.night else None,
        )
        yield self._single("monitor_lag_posts", "Posts in the log but not in the tables.", state.lag_posts)

    def _live(self, live: Live) -> Iterator[Metric]:
        yield self._single(
            "live_timestamp_seconds", "The end of the trailing 7 days, in event time.", live.as_of.timestamp()
        )
        for figure, (name, meaning) in _LIVE_FIGURES.items():
            by_side = {side: figures[figure] for side, figures in live.sides.items()}
            yield self._metric(name, meaning, _by("side", by_side))
        for part, (name, meaning) in _LIVE_VERDICT.items():
            by_side = {side: getattr(verdict, part) for side, verdict in live.verdicts.items()}
            yield self._metric(name, meaning, _by("side", by_side))
        yield self._metric(
            "live_cannot_tell",
            "1 if the trailing 7 days cannot be judged for a surge, with the reason.",
            (
                ({"side": side, "reason": verdict.cannot_tell}, 1)
                for side, verdict in live.verdicts.items()
                if verdict.cannot_tell
            ),
        )

    def _closed_days(self, results: Results) -> Iterator[Metric]:
        overview = results.overview
        yield self._single("stored_posts", "Distinct posts at the last catch-up.", overview.tally.stored)
        yield self._single(
            "duplicate_posts", "Duplicate posts at the last catch-up.", overview.tally.duplicate
        )
        yield self._metric("side_accounts", "Accounts that have posted.", _by("side", overview.authors))
        yield self._single(
            "unplaced_accounts", "Accounts that have posted but have no side.", overview.unknown_authors
        )
        weeks = [week for week in latest_rows(results.coverage) if week["interactions"]]
        for name, count, meaning in (
            ("coverage_ratio", "measured", "could be measured"),
            ("unscored_ratio", "unscored", "have no score"),
        ):
            yield self._metric(
                name,
                f"The share of the latest week's mentions, replies and quotes that {meaning}.",
                (({}, week[count] / week["interactions"]) for week in weeks),
            )

    def _alerts(self, results: Results) -> Iterator[Metric]:
        windows, state = latest_rows(results.windows), self.state
        due = state.outbox.offer(
            results.alerts.to_pylist(), state.live_periods, self.now_s, self.notify_history
        )
        yield self._metric(
            "baseline_weeks",
            "Weeks in the baseline of the alerts.",
            _by("side", results.overview.baseline_weeks),
        )
        for name, meaning in _CLOSED_VERDICT.items():
            yield self._metric(
                name, meaning, _by("side", {window["side"]: window[name] for window in windows})
            )
        yield self._metric(
            "alert_recorded_timestamp_seconds",
            "When an alert that should notify was recorded. It is shown for 24 hours.",
            ((_alert_labels(alert, is_late), alert["recorded_at"].timestamp()) for alert, is_late in due),
        )

    def _single(self, name: str, meaning: str, value: float | None) -> Metric:
        return self._metric(name, meaning, [({}, value)])

    def _metric(self, name: str, meaning: str, samples: Iterable[Sample], kind: str = "gauge") -> Metric:
        metric = Metric(f"riftwatch_{name}", meaning, kind)
        sample_name = metric.name + ("_total" if kind == "counter" else "")
        for labels, value in samples:
            if value is not None:
                metric.add_sample(sample_name, {"debate": self.state.debate.name, **labels}, value)
        return metric


def _by(label: str, values: Mapping[str, float | None]) -> list[Sample]:
    return [({label: key}, value) for key, value in values.items()]


def _alert_labels(alert: Row, is_late: bool) -> dict[str, str]:
    """Give the labels for a notification. An alert of release 0.1.0 has no days, tones or change."""
    words = ("side", "kind", "week", "first_day", "last_day", "change")
    tones = ("gap", "tone_in", "tone_out")
    return (
        {name: str(alert[name]) for name in words if alert[name] is not None}
        | {name: signed(alert[name]) for name in tones if alert[name] is not None}
        | {"raised_at": f"{alert['raised_at']:%Y-%m-%dT%H:%M:%SZ}"}
        | ({"late": "true"} if is_late else {})
    )
