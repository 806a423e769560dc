"""Weekly signed edges in Quix Streams, kept in its state store and changelog. It runs until it is stopped.

Usage: peer_quix.py BROKERS TOPIC FOLDER. Start one for each core.
"""

import sys

from quixstreams import Application, State

from peer_job import edges


def add_edges(tweet: dict, state: State) -> None:
    """The topic is keyed by author, and so is the state: no `group_by`, and no second topic."""
    for week, target, score in edges(tweet["created_at"], tweet.get("full_text") or tweet["text"]):
        edge = f"{week} {target}"
        state.set(edge, state.get(edge, 0) + score)


brokers, topic, folder = sys.argv[1:]
app = Application(
    broker_address=brokers,
    consumer_group=f"quix-{topic}",
    auto_offset_reset="earliest",
    state_dir=folder,
    commit_interval=1.0,  # its last checkpoint ends the timing, so the default would add up to 5 s
    consumer_extra_config={
        "heartbeat.interval.ms": 200,  # so that the second instance soon gets its share
        "fetch.queue.backoff.ms": 10,  # librdkafka otherwise rests for a second when its queue is full
        "enable.metrics.push": False,
    },
    producer_extra_config={"enable.metrics.push": False},
    loglevel="WARNING",
)
app.dataframe(app.topic(topic, value_deserializer="json")).update(add_edges, stateful=True)
app.run()
