"""An invented debate whose truth is known: for the demo, the tests and the benchmarks."""

from riftwatch.simulation.folder import write_simulation
from riftwatch.simulation.scenario import HostileWeek, Scenario

__all__ = ["HostileWeek", "Scenario", "write_simulation"]
