"""Fixtures for real servers on loopback. Each starts when a test first asks, once per pytest process."""

import uuid

import pytest

from local_kafka import HOW_TO_GET
from local_s3 import local_s3
from secure_kafka import SecureKafka


@pytest.fixture(scope="session")
def kafka(require, tmp_path_factory):
    """A shared broker. A test that stops it must start it again, or have a LocalKafka of its own."""
    require("java", HOW_TO_GET)
    require("mvn", HOW_TO_GET)
    with SecureKafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker


@pytest.fixture
def topic():
    """The name of a topic that does not exist yet."""
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture(scope="session")
def s3(require, tmp_path_factory):
    """A shared bucket, so each test keeps to a prefix of its own under `url`."""
    require("weed", "install SeaweedFS (conda-forge has it as seaweedfs) and put it on PATH")
    with local_s3(tmp_path_factory.mktemp("s3")) as server:
        yield server
