"""How right the sides and the scores are, beside plain methods. It takes about a minute.

Usage: quality.py DATA_FOLDER
"""

import sys
from pathlib import Path

import sentiment
import stance

if __name__ == "__main__":
    data = Path(sys.argv[1])
    for line in stance.lines(data):
        print(line, flush=True)
    print(f"\n{sentiment.table(data)}")
