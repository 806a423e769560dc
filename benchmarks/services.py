"""Riftwatch's services in the background, and the local broker, for benchmarks."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora import RIFTWATCH

sys.path.append(str(Path(__file__).parents[1] / "deploy"))
from local_kafka import LocalKafka
from loopback import free_ports

__all__ = ["LocalKafka", "free_ports", "resident_mb", "service"]


@contextmanager
def service(*arguments: object) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([*RIFTWATCH, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def resident_mb(process: subprocess.Popen[bytes]) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024
