import os
import subprocess

import pytest

from helpers import COMMAND


class Service:
    """A Riftwatch command in the background."""

    def __init__(self, arguments, output, environment, **options):
        self._output = output
        with output.open("w") as file:
            self.process = subprocess.Popen(
                [*COMMAND, *map(str, arguments)], stderr=file, env=os.environ | environment, **options
            )

    @property
    def said(self):
        return self._output.read_text()

    def ends(self, status=0):
        try:
            self.process.wait(150)
        finally:
            assert self.process.returncode == status, self.said
        assert "Traceback" not in self.said
        return self.said

    def stop(self, status=0):
        self.process.terminate()
        return self.ends(status)


@pytest.fixture
def start(tmp_path):
    services = []

    def start_service(*arguments, environment=None, **options):
        services.append(
            Service(arguments, tmp_path / f"{len(services)}.stderr", environment or {}, **options)
        )
        return services[-1]

    yield start_service
    for service in services:
        service.process.kill()
        service.process.wait()
