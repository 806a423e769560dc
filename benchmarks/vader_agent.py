"""The plain way: a Faust agent that takes one JSON tweet a message and scores it with VADER.

Usage: vader_agent.py BROKERS TOPIC COUNT. Prints posts a second, from the first message to the last.
"""

import asyncio
import sys
import tempfile
import time

import faust
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


async def main(brokers: str, topic: str, count: int, folder: str) -> None:
    app = faust.App(
        f"vader-{topic}",
        broker=f"kafka://{brokers}",
        web_enabled=False,
        topic_disable_leader=True,
        datadir=folder,
    )
    analyzer, rate = SentimentIntensityAnalyzer(), asyncio.Future[float]()

    @app.agent(app.topic(topic))
    async def score(tweets: faust.Stream) -> None:
        async for number, tweet in tweets.enumerate(1):
            if number == 1:
                start = time.perf_counter()
            analyzer.polarity_scores(tweet["text"])
            if number == count:
                rate.set_result(count / (time.perf_counter() - start))

    await app.start()
    print(await asyncio.wait_for(rate, 600))
    await app.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), temporary))
