"""Why the live figures may be out of date. While there is such a reason, the page calls no side calm."""

import os
from collections.abc import Iterator

from riftwatch.present.findings.phrases import counted
from riftwatch_stream.monitor.state import MonitorState

_LONGEST_STEP_S = 60  # a step takes a fraction of a second
_UNITS_S = {"year": 365.25 * 86_400, "day": 86_400, "hour": 3600, "minute": 60}


def troubles(state: MonitorState, now_s: float) -> list[str]:
    """List the reasons. A monitor that is in trouble itself cannot judge the feeds, so it names none."""
    if state.failure:
        # The error's own text may hold paths, or the address of a bucket.
        cause = f" ({os.strerror(state.failure.errno)})" if state.failure.errno else ""
        return [f"The monitor cannot write or read its store{cause}. It keeps trying, and its log says more."]
    if state.stepped_s and (waited_s := now_s - state.stepped_s) > _LONGEST_STEP_S:
        return [f"The monitor has finished no step for {duration(waited_s)}. It is overloaded, or stuck."]
    return list(_of_feeds(state, now_s))


def _of_feeds(state: MonitorState, now_s: float) -> Iterator[str]:
    is_awaiting_posts = state.feeds_stored_s or (state.clock and state.clock.waiting_for)
    if state.silent_feeds:
        yield from (
            f"The feed {feed} has fallen silent, so posts may be missing." for feed in state.silent_feeds
        )
    elif is_awaiting_posts and (silent_s := _silent_s(state, now_s)) > state.patience_s:
        yield f"No post has arrived for {duration(silent_s)}. The source has stopped, or the debate is quiet."
    elif state.live_periods and not is_awaiting_posts:
        yield "Every feed has ended, so no new posts arrive."


def _silent_s(state: MonitorState, now_s: float) -> float:
    """Measure the time since the last post arrived.

    An idle feed still moves the clock, so a silence that began before the monitor started is counted too.
    """
    seen_s = now_s - state.posts.grew_s if state.posts else 0
    if state.feeds_stored_s and state.live and state.live.newest_post:
        return max(seen_s, (state.live.as_of - state.live.newest_post).total_seconds())
    return seen_s


def duration(seconds: float) -> str:
    """Spell a duration in the largest unit of which it has at least two.

    >>> [duration(seconds) for seconds in (-0.1, 119, 120, 50 * 3600)]
    ['0 seconds', '119 seconds', '2 minutes', '2 days']
    """
    for unit, unit_s in _UNITS_S.items():
        if seconds >= 2 * unit_s:
            return counted(int(seconds / unit_s), unit)
    return counted(max(0, int(seconds)), "second")
