"""Communities and cascades: who is on which side, and how much of their talk can be measured."""

from grafana_foundation_sdk.builders import dashboard as builders

from riftwatch_grafana.parts import DEBATE, Panel, board, dates, figure, history
from riftwatch_grafana.queries import Api, column, promql, text, time

UID = "riftwatch-communities"


def dashboard() -> builders.Dashboard:
    def activity(counted: str) -> Api:
        return Api("activity", [time("start_ms"), text("label"), column(counted)])

    talk = [column("interactions"), column("with_sentiment", "with sentiment"), column("measured")]
    now = [
        figure(
            "Accounts by side",
            "Those that have posted.",
            promql(f"max by (side) (riftwatch_side_accounts{{{DEBATE}}})", "{{side}}"),
        ).span(12),
        figure(
            "Accounts of no side",
            "They have posted, but gave too little evidence.",
            promql(f"max(riftwatch_unplaced_accounts{{{DEBATE}}})", "accounts"),
        ),
        figure(
            "Talk that is measured",
            "Of the latest week's mentions, replies and quotes.",
            promql(f"max(riftwatch_coverage_ratio{{{DEBATE}}})", "share"),
        ).unit("percentunit"),
    ]
    past: list[Panel] = [
        dates(UID),
        history("Active accounts by week", "The first and last weeks may be partial.", activity("accounts")),
        history("Posts by week", "The first and last weeks may be partial.", activity("posts")),
        history(
            "Mentions, replies and quotes by week",
            "Only those with sentiment, between accounts that both have a side, are measured.",
            Api("coverage", [time("start_ms"), *talk]),
        ).span(24),
    ]
    return board(
        UID, "Communities and cascades", "now-90d", {"Now": now, "History, at the dates of the posts": past}
    )
