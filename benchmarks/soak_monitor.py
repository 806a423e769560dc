"""The soak's monitor: `riftwatch monitor`, with a faster clock for purges, vacuums and old files.

Usage: soak_monitor.py STORE SPEED
"""

import sys
from pathlib import Path

from riftwatch_cli.process import tune_for_arrays

if __name__ == "__main__":
    tune_for_arrays()  # before the libraries are loaded, as the command does

    from riftwatch.store import Store
    from riftwatch_cli.services import start_service
    from riftwatch_stream.monitor.monitor import Monitor
    from riftwatch_stream.monitor.schedule import Schedule

    stop, store = start_service(ends_promptly=False), Store.open(Path(sys.argv[1]))
    with store.lock():
        Monitor(store, schedule=Schedule(upkeep_speed=float(sys.argv[2]))).run(stop)
