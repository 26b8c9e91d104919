import csv
import io
import shlex
from typing import NamedTuple

import pytest

from qlearn_sym.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def column(self, name):
        """From CSV output."""
        return [float(row[name]) for row in csv.DictReader(io.StringIO(self.out))]


@pytest.fixture
def qlearn(capsys, tmp_path, monkeypatch):
    """Runs a command line, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: Run(main(shlex.split(line)), *capsys.readouterr())
