"""Weekly signed edges in Pathway, with persistence. It reads the topic to its end, and writes edges.csv.

Usage: pathway spawn --processes 2 python peer_pathway.py BROKERS TOPIC FOLDER flat|nested
"""

import sys

import pathway as pw

from peer_job import edges


class Tweet(pw.Schema):
    author: str
    created_at: str
    text: str


brokers, topic, folder, shape = sys.argv[1:]
tweets = pw.io.kafka.read(
    {
        "bootstrap.servers": brokers,
        "group.id": f"pathway-{topic}",
        "auto.offset.reset": "earliest",
        "fetch.queue.backoff.ms": "10",  # librdkafka otherwise rests for a second when its queue is full
        "enable.metrics.push": "false",
    },
    topic,
    schema=Tweet,
    format="json",
    json_field_paths={"author": "/user/screen_name", "text": "/full_text"} if shape == "nested" else None,
    mode="static",  # so that it knows when it has finished
    name="tweets",
)
find_edges = pw.udf(edges, deterministic=True)  # or each result would be kept in memory
found = tweets.select(pw.this.author, edge=find_edges(pw.this.created_at, pw.this.text)).flatten(pw.this.edge)
mentions = found.select(pw.this.author, week=pw.this.edge[0], target=pw.this.edge[1], score=pw.this.edge[2])
edge = pw.this.week, pw.this.author, pw.this.target
pw.io.csv.write(
    mentions.groupby(*edge).reduce(*edge, score=pw.reducers.sum(pw.this.score)), f"{folder}/edges.csv"
)
# Its other kind of persistence, of operators, needs a licence key.
state = pw.persistence.Config(pw.persistence.Backend.filesystem(f"{folder}/state"), snapshot_interval_ms=5000)
pw.run(monitoring_level=pw.MonitoringLevel.NONE, persistence_config=state)
