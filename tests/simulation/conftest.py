import pytest

from qlearn_sym.simulation.experiment import Streams
from qlearn_sym.simulation.inputs import Clusters


@pytest.fixture(scope="session")
def draw_patterns():
    def draw(n, count, rho=0.0, eta=0.3, kind="gaussian", trial=0):
        streams = Streams(0, trial)
        return Clusters.draw(streams, n, rho, eta).patterns(streams, count, kind)

    return draw
