"""Says in words whether a conclusion held under each variation."""

from collections import defaultdict
from typing import NamedTuple

from riftwatch.analysis.comparison.pooled import Finding
from riftwatch.analysis.comparison.variations import AS_MEASURED


def direction(found: Finding) -> int:
    """Give 1 if the whole interval is above 0, -1 if it is below, and otherwise 0."""
    if found.low is None or found.high is None:
        return 0
    return 1 if found.low > 0 else -1 if found.high < 0 else 0


class Conclusion(NamedTuple):
    """That a figure is above or below something, with the difference under each variation."""

    subject: str
    found: dict[str, Finding]
    compared_with: str = "0"

    @property
    def sign(self) -> int:
        return direction(self.found[AS_MEASURED])

    def held(self, variation: str) -> bool:
        return direction(self.found[variation]) == self.sign

    @property
    def sentence(self) -> str:
        if self.found[AS_MEASURED].low is None:
            return f"{self.subject} has too little data for a conclusion."
        if not self.sign:
            return f"{self.subject} cannot be distinguished from {self.compared_with}."
        failures = defaultdict(list)
        for variation, found in self.found.items():
            if not self.held(variation):
                failures[self._failure(found)].append(variation)
        claim = f"{self.subject} is {'above' if self.sign > 0 else 'below'} {self.compared_with}."
        if not failures:
            return f"{claim} This held under every variation."
        return " ".join([claim, *(how.format(" or ".join(when)) for how, when in failures.items())])

    def _failure(self, found: Finding) -> str:
        if found.estimate is None or found.low is None:
            return "There was too little data to check this {}."
        if found.estimate * self.sign > 0:
            return "The direction stayed, but could be chance, {}."
        return "This did not hold {}."
