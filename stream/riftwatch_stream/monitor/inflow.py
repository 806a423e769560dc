"""Tells a backlog from a live feed, by how fast the log grows."""

from collections import deque

_WINDOW_S = 5.0
_MOST_LIVE_POSTS = 200_000  # in that time


class Inflow:
    def __init__(self) -> None:
        self._seen: deque[tuple[float, int]] = deque()  # when the log had how many posts

    def update(self, now_s: float, posts: int) -> None:
        self._seen.append((now_s, posts))
        while now_s - self._seen[0][0] > _WINDOW_S:
            self._seen.popleft()

    @property
    def is_backlog(self) -> bool:
        """Whether posts arrive faster than any debate is written, as in a replay at full speed."""
        return self._seen[-1][1] - self._seen[0][1] > _MOST_LIVE_POSTS
