"""How long the monitor takes to answer while a flat-out replay goes through Kafka and a worker.

Usage: serving.py [--posts N] [--weeks N]
"""

import argparse
import http.client
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from riftwatch.simulation import Scenario, write_simulation
from services import LocalKafka, free_ports, service

PATHS = ("/metrics", "/api/live", "/api/weeks", "/api/windows", "/api/alerts", "/")
PAUSE_S = 0.02
LONGEST_S = 900


def answer_seconds(port: int, path: str) -> float:
    """On a new connection, until the last byte."""
    start = time.perf_counter()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
    assert response.status == 200, path
    return time.perf_counter() - start


def keep_asking(port: int, is_over: Callable[[], bool]) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {path: [] for path in PATHS}
    deadline = time.monotonic() + LONGEST_S
    while not is_over():
        assert time.monotonic() < deadline, "the replay did not drain"
        for path in PATHS:
            with suppress(ConnectionError):  # it is not listening yet, or has drained
                seconds[path].append(answer_seconds(port, path))
            time.sleep(PAUSE_S)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=4_000_000)
    parser.add_argument("--weeks", type=int, default=104)
    options = parser.parse_args()
    scenario = Scenario(posts=options.posts, accounts=options.posts // 20, weeks=options.weeks)
    with tempfile.TemporaryDirectory() as temporary, LocalKafka(Path(temporary, "kafka")) as kafka:
        folder, [port] = Path(temporary), free_ports(1)
        posts = write_simulation(scenario, folder, "parquet")
        on_topic, to_store = ["--brokers", kafka.address], ["--store", folder / "store", "--drain"]
        with (
            service("worker", *on_topic, *to_store, "--debate", folder / "debate.toml"),
            service("monitor", *to_store, "--listen", port) as monitor,
            service("replay", posts, *on_topic, "--debate", folder / "debate.toml"),
        ):
            seconds = keep_asking(port, lambda: monitor.poll() is not None)
            assert monitor.returncode == 0
    print("| Path | Requests | Median, ms | p99, ms | Slowest, ms |\n|---|---|---|---|---|")
    for path, taken in seconds.items():
        figures = " | ".join(f"{1000 * s:.0f}" for s in np.percentile(taken, [50, 99, 100]))
        print(f"| `{path}` | {len(taken):,} | {figures} |")


if __name__ == "__main__":
    main()
