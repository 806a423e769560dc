"""One real Apache Kafka node on loopback, for tests and demos. It needs Java 17 and Maven.

`python deploy/local_kafka.py [FOLDER]` prints the address and runs until it is interrupted.
"""

import argparse
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from filelock import FileLock

from local_program import LocalProgram, tail
from loopback import free_ports

POM = Path(__file__).with_name("pom.xml")
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
HOW_TO_GET = "install Java 17 or later and Maven (Debian: apt install default-jre-headless maven)"

JVM_FLAGS = [
    "-Xms128m",
    "-Xmx512m",
    "-XX:+UseSerialGC",  # no collector threads to compete with the clients for a core
    "-XX:-UsePerfData",  # a killed JVM would leave its counters file behind
    "-XX:+ExitOnOutOfMemoryError",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",  # it writes STARTED
]
STARTED = "Kafka Server started"

SETTINGS = {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "auto.create.topics.enable": "false",
    # One node cannot hold more than one copy.
    "offsets.topic.replication.factor": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    # Groups form, and notice a dead member, as soon as their clients ask.
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "500",
    "offsets.topic.num.partitions": "2",
    "transaction.state.log.num.partitions": "1",
    # After a kill, the node cannot register again until its old session has run out.
    "broker.heartbeat.interval.ms": "250",
    "broker.session.timeout.ms": "4000",
    # Small enough to share two cores.
    "num.network.threads": "2",
    "num.io.threads": "4",
    "background.threads": "2",
    "log.cleaner.dedupe.buffer.size": str(8 * 2**20),
}


def kafka_jars() -> Path:
    """The folder of Kafka's jars, which Maven fills the first time that it is asked for."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "riftwatch"
    jars = cache / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "kafka.lock"):
        if not jars.is_dir():
            # Renamed only when complete, so an interrupted download is never taken for a cache.
            partial = jars.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            _run([_program("mvn"), "-B", "-q", "-f", str(POM), COPY_JARS, f"-DoutputDirectory={partial}"])
            partial.rename(jars)
    return jars


class LocalKafka(LocalProgram):
    """A KRaft node whose data, settings and `kafka.log` are in `folder`."""

    def __init__(self, folder: Path | str, detached: bool = False) -> None:
        super().__init__("Kafka", folder, "kafka.log", detached)
        self.address, controller = (f"127.0.0.1:{port}" for port in free_ports(2))
        # What a subclass or a test may add to before `start`.
        self.listeners = {"PLAINTEXT": self.address, "CONTROLLER": controller}
        self.settings = dict(SETTINGS)
        self.format_options: list[str] = []

    def _prepare(self) -> list[str]:
        java = [_program("java"), *JVM_FLAGS, "-cp", str(kafka_jars() / "*")]
        settings_file = str(self._write_settings())
        if not (self.folder / "data" / "meta.properties").exists():
            options = ["--config", settings_file, "--cluster-id", uuid.uuid4().hex[:22], *self.format_options]
            _run([*java, "-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format", *options])
        return [*java, "kafka.Kafka", settings_file]

    def _is_ready(self) -> bool:
        return STARTED in self.logged()

    def _write_settings(self) -> Path:
        listeners = ",".join(f"{name}://{address}" for name, address in self.listeners.items())
        protocols = {name: name for name in self.listeners} | {"CONTROLLER": "PLAINTEXT"}
        settings = {
            "listeners": listeners,
            "advertised.listeners": listeners,
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "controller.quorum.voters": f"1@{self.listeners['CONTROLLER']}",
            "log.dirs": (self.folder / "data").as_posix(),
        } | self.settings
        text = "".join(f"{key}={value}\n" for key, value in settings.items())
        path = self.folder / "server.properties"
        path.write_text(_java_escaped(text), encoding="ascii")
        return path


def _java_escaped(text: str) -> str:
    r"""Java reads settings as Latin-1, so any other letter in a path must be written as \uXXXX."""
    return "".join(
        letter if letter.isascii() else "\\u" + letter.encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")
        for letter in text
    )


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise RuntimeError(f"The local Kafka needs {name}: {HOW_TO_GET}")


def _run(command: list[str]) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{tail(done.stdout + done.stderr)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Run one Kafka node on loopback until interrupted.")
    parser.add_argument("folder", nargs="?", help="where to keep the data (default: a temporary folder)")
    folder = parser.parse_args().folder
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="kafka-") as scratch, LocalKafka(folder or scratch) as kafka:
            print(kafka.address, flush=True)
            while kafka.pid:
                time.sleep(0.5)
            sys.exit(f"Kafka stopped:\n{tail(kafka.logged())}")
    except KeyboardInterrupt:
        pass
    except RuntimeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
