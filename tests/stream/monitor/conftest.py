import pytest

from helpers import (
    DEBATE,
)
from riftwatch.settings import Settings
from stream.monitor.rig import Rig


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "store", Settings.of(DEBATE, {}))
