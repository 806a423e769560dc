"""The rolling 7-day network, and the calendar weeks that it passes through."""

from dataclasses import dataclass, field

from riftwatch.affect.network import Network
from riftwatch.compiled import Array
from riftwatch.days import WEEK_DAYS, monday_of


@dataclass
class Window:
    """Networks hold every pair, whatever its sides, so that a week can be restated when sides change."""

    trailing: Network = field(default_factory=Network.empty)
    days: dict[int, Network] = field(default_factory=dict)  # those that add up to `trailing`
    closed_weeks: dict[int, Network] = field(default_factory=dict)  # by Monday

    def update(self, day: int, network: Network) -> None:
        """Take in the next day. No day may be skipped, however quiet."""
        leaving = self.days.pop(day - WEEK_DAYS, Network.empty())
        self.trailing = self.trailing - leaving + network
        self.days[day] = network
        if monday_of(day + 1) == day + 1:
            self.closed_weeks[monday_of(day)] = self.trailing

    def week(self, monday: int) -> Network:
        if monday in self.closed_weeks:
            return self.closed_weeks[monday]
        return sum((network for day, network in self.days.items() if day >= monday), Network.empty())

    def renumber(self, new_numbers: Array) -> None:
        """Follow a merger of accounts. Closed weeks are renumbered when they are restated."""
        self.days = {day: network.renumbered(new_numbers) for day, network in self.days.items()}
        self.trailing = sum(self.days.values(), Network.empty())
