"""The commands, against a real broker."""

import json
import shutil
from contextlib import closing
from types import SimpleNamespace

import pandas as pd
import pytest
from kafka import KafkaAdminClient, KafkaProducer, TopicPartition
from kafka.admin import ConfigResource

import riftwatch
from helpers import assert_same_results, command, run_files, tally, tweet, wait_until
from riftwatch.debate.file import load_debate
from riftwatch.results import Tally
from riftwatch.simulation import Scenario, write_simulation
from riftwatch.store import Store
from riftwatch.store.backup import copy_store

ALL_STORED = Tally(stored=20_000)


@pytest.fixture
def stack(kafka, topic, start, simulated, tmp_path):
    store, on_topic = tmp_path / "store", ["--brokers", kafka.address, "--topic", topic]

    def replay(*options, posts=simulated.posts, **settings):
        return start(
            "replay", posts, "--debate", simulated.folder / "debate.toml", *on_topic, *options, **settings
        )

    def worker(*options, debate=simulated.folder / "debate.toml", store=store, **settings):
        return start("worker", *on_topic, "--debate", debate, "--store", store, *options, **settings)

    def monitor(*options, **settings):
        return start("monitor", "--store", store, *options, **settings)

    def ends_like_run(expected=ALL_STORED):
        monitor("--drain").ends()
        assert_same_results(store, simulated.store)
        assert tally(store) == expected

    def status():
        return json.loads(command("status", "--store", store, "--json", *on_topic).stdout)

    with closing(KafkaAdminClient(bootstrap_servers=kafka.address)) as admin:
        yield SimpleNamespace(**locals())


def produce(kafka, topic, values, **settings):
    with closing(KafkaProducer(bootstrap_servers=kafka.address, linger_ms=20, **settings)) as producer:
        if settings:
            producer.init_transactions()
            producer.begin_transaction()
        for number, value in enumerate(values):
            producer.send(topic, value, str(number).encode())
        producer.commit_transaction() if settings else producer.flush()


@pytest.mark.parametrize(("partitions", "workers"), [(1, 1), (1, 3), (8, 1), (8, 3)])
def test_congress_through_kafka_is_congress_from_a_file(shared, corpus_store, stack, partitions, workers):
    corpus, expected = shared / "data/congress", corpus_store("congress")
    services = [stack.worker("--drain", debate=corpus / "debate.toml") for _ in range(workers)]
    services += [
        stack.monitor("--drain"),
        stack.replay("--partitions", partitions, posts=corpus / "posts.csv.gz"),
    ]
    for service in services:
        service.ends()
    assert_same_results(stack.store, expected)
    assert tally(stack.store) == Tally(stored=112_638)


def test_a_shuffled_forum_with_parents_after_their_replies_gives_the_tables_of_run(stack, tmp_path):
    file = write_simulation(Scenario(posts=4_000, accounts=200, weeks=3, forum=True), tmp_path / "sim", "csv")
    debate, posts = tmp_path / "sim/debate.toml", pd.read_csv(file, dtype=str)
    posts.loc[::50, "author"] = "[deleted]"
    posts.loc[7::40, "created_at"] = posts["created_at"].iloc[-1]  # dated after their replies
    posts.to_csv(file, index=False)
    expected = run_files(tmp_path / "expected", file, debate=load_debate(debate))
    assert len(expected.interactions()) > 3_000

    # The monitor publishes one half before the other brings its parents.
    shuffled = posts.sample(frac=1, random_state=0)
    worker = stack.worker(debate=debate)
    for stored in (2_000, 4_000):
        shuffled[stored - 2_000 : stored].to_csv(half := tmp_path / f"{stored}.csv", index=False)
        stack.replay("--partitions", 4, posts=half).ends()
        wait_until(lambda stored=stored: tally(stack.store).stored == stored)
        stack.monitor("--drain").ends()
    worker.stop()
    assert_same_results(stack.store, tmp_path / "expected")
    pd.testing.assert_frame_equal(riftwatch.open_store(stack.store).interactions(), expected.interactions())


def test_a_paced_replay_is_followed_stopped_resumed_and_repeated(stack, simulated):
    worker, monitor = stack.worker(), stack.monitor()
    replay = stack.replay("--speed", 86_400)
    wait_until(lambda: monitor.said.count("Published the days before") >= 3)  # so there is a checkpoint
    assert "resume" in replay.stop(status=1)
    assert "in use" in stack.monitor().ends(status=2)
    monitor.stop()

    status = stack.status()
    assert status["held_by"].startswith("replay:")
    assert status["checkpoint"] < status["clock"] < "2017-10"
    early = riftwatch.open_store(stack.store).windows()
    expected = riftwatch.open_store(simulated.store).windows()[: len(early)]
    pd.testing.assert_frame_equal(early, expected)

    assert "resuming after row" in stack.replay().ends()
    wait_until(lambda: tally(stack.store).stored == 20_000)
    assert "resuming" not in stack.replay().ends()
    wait_until(lambda: stack.status()["topic_lag"] == 0)
    worker.stop()
    stack.ends_like_run()


def test_a_new_worker_removes_a_killed_one_from_the_group_and_leaves_a_live_one(stack, topic):
    def members():
        group = f"riftwatch-{topic}-{Store.open(stack.store).log.id()[:8]}"
        return {member["member_id"] for member in stack.admin.describe_groups([group])[group]["members"]}

    stack.admin.create_topics({topic: {"num_partitions": 2}}, wait_for_metadata=True)
    patient = ("--session-timeout", 900)  # longer than any test
    killed = stack.worker(*patient)
    wait_until(lambda: "Storing" in killed.said)
    [of_killed], living = members(), stack.worker(*patient)
    wait_until(lambda: "Storing" in living.said)
    [of_living] = members() - {of_killed}
    assert of_killed in members()
    killed.process.kill()
    killed.process.wait()

    successor = stack.worker(*patient)
    wait_until(lambda: "Storing" in successor.said)
    assert (of_killed in members(), of_living in members()) == (False, True)
    for worker in (living, successor):
        worker.stop()
    assert not list((stack.store / "workers").iterdir())


def test_poison_is_rejected_and_stops_nothing(stack, kafka, topic):
    stack.admin.create_topics({topic: {"num_partitions": 2}}, wait_for_metadata=True)
    # A transaction also leaves offsets that hold no message.
    produce(kafka, topic, [b'{"text": "secret words"}', b"\xff\x00", None], transactional_id=topic)
    stack.replay().ends()
    assert "secret" not in stack.worker("--drain").ends()
    stack.ends_like_run(Tally(stored=20_000, rejected=3))
    assert b'{"text": "secret words"}' in riftwatch.open_store(stack.store).rejects()["raw"].tolist()


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_topics_that_the_broker_compresses_are_read(stack, start, kafka, topic, codec):
    theirs, compressed = f"{topic}-theirs", {"num_partitions": 1, "configs": {"compression.type": codec}}
    stack.admin.create_topics({topic: compressed, theirs: compressed}, wait_for_metadata=True)
    produce(kafka, theirs, [json.dumps(tweet(1, ("7", "ann"), "hello")).encode()])
    worker = stack.worker("--drain")
    start("collect", "kafka", "--from-topic", theirs, "--drain", *stack.on_topic).ends()
    worker.ends()
    assert tally(stack.store) == Tally(stored=1)


def test_a_worker_that_its_group_refuses_says_why(stack, topic):
    stack.admin.create_topics({topic: {"num_partitions": 1}}, wait_for_metadata=True)
    assert "InvalidSessionTimeout" in stack.worker("--session-timeout", 9_999).ends(status=2)


def test_what_retention_removed_is_told_and_can_be_replayed(stack, topic):
    stack.replay("--partitions", 2).ends()
    stack.admin.delete_records({TopicPartition(topic, 1): 5})
    said = stack.worker("--drain").ends(status=2)
    assert f"retention removed offsets 0 to 4 of {topic} partition 1" in said
    assert stack.status()["waiting_for"]

    stack.replay().ends()
    stack.worker("--drain").ends()
    stack.ends_like_run()


def test_a_restored_store_and_a_topic_made_anew(stack, simulated, topic, tmp_path):
    rows = pd.read_csv(simulated.posts, dtype=str)
    for number in range(3):
        rows[number::3].to_csv(tmp_path / f"{number}.csv", index=False)
    stack.replay(posts=tmp_path / "0.csv").ends()
    stack.worker("--drain").ends()
    assert command("backup", tmp_path / "backup", "--store", stack.store).returncode == 0
    stack.replay(posts=tmp_path / "1.csv").ends()
    stack.worker("--drain").ends()

    shutil.rmtree(stack.store)
    assert "Repeat every `forget`" in command("restore", tmp_path / "backup", "--store", stack.store).stderr
    worker = stack.worker()
    wait_until(lambda: tally(stack.store).stored == 13_334)

    stack.admin.delete_topics([topic])
    wait_until(lambda: "was deleted" in worker.said)
    stack.replay(posts=tmp_path / "2.csv").ends()
    wait_until(lambda: tally(stack.store).stored == 20_000)
    worker.stop()
    stack.ends_like_run()


def test_a_backup_taken_while_services_run_catches_up_from_kafka(stack, tmp_path):
    services = [stack.worker("--drain"), stack.monitor("--drain")]
    replay = stack.replay("--speed", 40_000)
    wait_until(lambda: tally(stack.store).stored)
    copy_store(Store.open(stack.store), tmp_path / "backup")
    replay.stop(status=1)
    for service in [stack.replay(), *services]:
        service.ends()
    assert 0 < tally(tmp_path / "backup").stored < 20_000

    shutil.rmtree(stack.store)
    copy_store(Store.open(tmp_path / "backup"), stack.store)
    stack.worker("--drain").ends()
    stack.ends_like_run()


def test_a_restored_store_reads_a_foreign_topic_again(stack, start, kafka, topic, simulated, tmp_path):
    stack.admin.create_topics({topic: {"num_partitions": 1}}, wait_for_metadata=True)
    source = ["--from-brokers", kafka.address, "--from-topic", topic, "--drain"]
    target = ["--store", stack.store, "--debate", simulated.folder / "debate.toml"]
    for id in (1, 2):
        produce(kafka, topic, [json.dumps(tweet(id, ("7", "ann"), "hello")).encode()])
        start("collect", "kafka", *source, *target).ends()
        copy_store(Store.open(stack.store), tmp_path / f"backup-{id}")
    shutil.rmtree(stack.store)
    copy_store(Store.open(tmp_path / "backup-1"), stack.store)
    start("collect", "kafka", *source, *target).ends()
    assert tally(stack.store) == Tally(stored=2, duplicate=1)


def test_a_topic_keeps_posts_for_30_days_and_a_replay_ends_with_it(stack, topic):
    replay = stack.replay("--speed", 86_400)
    wait_until(lambda: topic in stack.admin.list_topics())
    found = stack.admin.describe_configs([ConfigResource("TOPIC", topic)])
    assert found["topic"][topic]["retention.ms"]["value"] == str(30 * 86_400_000)
    stack.admin.delete_topics([topic])
    assert replay.process.wait(60) != 0
    assert f"The topic {topic} was deleted" in replay.said


def test_a_foreign_topic_is_collected_once_across_restarts(stack, start, kafka, topic, simulated):
    theirs = f"{topic}-theirs"
    stack.admin.create_topics({theirs: {"num_partitions": 3}}, wait_for_metadata=True)
    rows = pd.read_csv(simulated.posts, dtype=str, keep_default_na=False).to_dict("records")
    tweets = [json.dumps(row, indent=1).encode() for row in rows]
    for part in ([b"junk", None, *tweets[:12_000]], tweets[12_000:]):
        produce(kafka, theirs, part)
        start("collect", "kafka", "--from-topic", theirs, "--drain", *stack.on_topic).ends()
    stack.worker("--drain").ends()
    stack.ends_like_run(Tally(stored=20_000, rejected=1, notice=1))
    [reject] = riftwatch.open_store(stack.store).rejects().to_dict("records")
    assert (reject["position"], reject["raw"]) == (0, b"junk")


def test_workers_on_other_machines_share_a_log_in_a_bucket(stack, s3, topic, simulated, tmp_path):
    options, settings = ["--drain", "--log", f"{s3.url}/{topic}"], {"environment": s3.environment}
    workers = [stack.worker(*options, store=tmp_path / f"machine{n}", **settings) for n in range(2)]
    for service in [stack.replay("--speed", 10**6), *workers, stack.monitor(*options, **settings)]:
        service.ends()
    assert not list(tmp_path.glob("*/log"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in s3.environment.items():
            patch.setenv(name, value)
        assert_same_results(stack.store, simulated.store)
        assert tally(stack.store) == ALL_STORED
