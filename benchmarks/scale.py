"""The paper's scale, simulated: 38M posts by 7M accounts in 100 weeks, after a tenth of it.

Usage: scale.py FOLDER [--posts N]

FOLDER needs 15 GB. The simulated posts are kept there for the next time.
"""

import argparse
import json
import shutil
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from corpora import time_command
from riftwatch.simulation import Scenario, write_simulation
from services import free_ports, resident_mb, service
from serving import answer_seconds

HISTORY = ("/api/weeks", "/api/windows", "/api/alerts", "/api/activity")
REQUESTS = 20
LONGEST_S = 600


def seconds_until_rows(port: int, path: str, start: float) -> float:
    while time.perf_counter() - start < LONGEST_S:
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as answer:
            if json.load(answer):
                return time.perf_counter() - start
        time.sleep(0.1)
    raise TimeoutError(path)


def restart_monitor(store: Path) -> dict[str, str]:
    [port], start = free_ports(1), time.perf_counter()
    with service("monitor", "--store", store, "--listen", port) as monitor:
        history_s, live_s = (seconds_until_rows(port, path, start) for path in ("/api/weeks", "/api/live"))
        slowest_s = max(answer_seconds(port, path) for path in HISTORY for _ in range(REQUESTS))
        return {
            "A restarted monitor serves its history": f"{history_s:.1f} s",
            "and has caught up, with a live figure": f"{live_s:.1f} s, {resident_mb(monitor) / 1e3:.1f} GB",
            f"The API's history, slowest of {REQUESTS * len(HISTORY)} requests": f"{1000 * slowest_s:.0f} ms",
        }


def measure(folder: Path, posts: int) -> dict[str, str]:
    if not (folder / "posts.parquet").exists():
        write_simulation(Scenario(posts=posts, accounts=posts * 7 // 38, weeks=100), folder)
    store = folder / "store"
    shutil.rmtree(store, ignore_errors=True)
    run = time_command("run", folder / "posts.parquet", "--debate", folder / "debate.toml", "--store", store)
    on_disk = sum(file.stat().st_size for file in store.rglob("*"))
    night = time_command("nightly", "--store", store, "--out", folder / "report")
    return {
        "`run`": f"{run.seconds:.0f} s, {run.peak_gb:.1f} GB",
        "`run`, for each post": f"{run.seconds / posts * 1e6:.2f} µs",
        "The store on disk": f"{on_disk / 1e9:.1f} GB",
        "`nightly`": f"{night.seconds:.0f} s, {night.peak_gb:.1f} GB",
    } | restart_monitor(store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--posts", type=int, default=38_000_000)
    options = parser.parse_args()
    measure(options.folder / "compiling", 38_000)
    sizes = (options.posts // 10, options.posts)
    small, large = (measure(options.folder / str(posts), posts) for posts in sizes)
    print(f"| Posts | {sizes[0]:,} | {sizes[1]:,} |\n|---|---|---|")
    for name in large:
        print(f"| {name} | {small[name]} | {large[name]} |")


if __name__ == "__main__":
    main()
