"""Teachers and the inputs that they label.

Directions are unit vectors. A *pattern* is an input times its label, so that a student classifies
it correctly when its field on the student is positive.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dorgqr

from qlearn_sym.errors import InputError
from qlearn_sym.simulation.experiment import Array, Purpose, Streams

INPUT_KINDS = ("gaussian", "binary")


def unit(vector: Array) -> Array:
    return vector / math.sqrt(vector @ vector)


def perpendicular(vector: Array, direction: Array) -> Array:
    """The part of `vector` that is orthogonal to the unit vector `direction`."""
    return vector - (vector @ direction) * direction


def random_teacher(streams: Streams, n: int) -> Array:
    return unit(streams.rng(Purpose.TEACHER).standard_normal(n))


def labelled(inputs: Array, teacher: Array) -> Array:
    """The patterns of these inputs."""
    return inputs * np.copysign(1.0, inputs @ teacher)[..., None]


def random_inputs(rng: np.random.Generator, n: int) -> Iterator[Array]:
    """Blocks of inputs, uniform on the sphere x² = N."""
    while True:
        block = rng.standard_normal((min(n, 256), n))
        yield block * (math.sqrt(n) / np.linalg.norm(block, axis=1, keepdims=True))


def msse_queries(rng: np.random.Generator, n: int) -> Iterator[Array]:
    """Rounds of N queries of minimum student-space entropy.

    Each query is uniform in the lowest eigenspace of the student's matrix M. That space is the
    complement of the round's earlier queries, so a round is a random orthogonal basis. Its vectors'
    signs are not random, but a pattern does not depend on the sign of its input.
    """
    while True:
        # The reflectors in the QR of a Gaussian matrix are independent Gaussian vectors, so
        # they are drawn as such, which halves the work.
        vectors = np.triu(rng.standard_normal((n, n)))
        lengths = np.copysign(np.linalg.norm(vectors, axis=1), vectors.diagonal())
        heads = vectors.diagonal() + lengths
        vectors /= heads[:, None]
        yield math.sqrt(n) * dorgqr(vectors.T, heads / lengths, lwork=64 * n, overwrite_a=True)[0].T


@dataclass(frozen=True)
class Clusters:
    """Two clusters at ±rho along `axis`, and a teacher that has overlap eta with that axis."""

    rho: float
    eta: float
    axis: Array
    across: Array

    @classmethod
    def draw(cls, streams: Streams, n: int, rho: float, eta: float) -> "Clusters":
        rng = streams.rng(Purpose.TEACHER)
        axis = unit(np.copysign(1.0, rng.standard_normal(n)))
        return cls(rho, eta, axis, unit(perpendicular(rng.standard_normal(n), axis)))

    @property
    def teacher(self) -> Array:
        return self.eta * self.axis + math.sqrt(1 - self.eta**2) * self.across

    def patterns(self, streams: Streams, count: int, kind: str) -> Array:
        """The first `count` patterns of this trial's endless sequence."""
        n = len(self.axis)
        rng = streams.rng(Purpose.INPUTS)
        # An input and its mirror image give the same pattern, so one cluster stands for both.
        centre = self.rho * self.axis
        if kind == "binary":
            inputs = np.where(rng.random((count, n)) < (1 + centre) / 2, 1.0, -1.0)
        else:
            inputs = rng.standard_normal((count, n))
            inputs += centre
        fields = inputs @ self.teacher
        # At eta = ±1 a binary input can lie in the teacher's plane. Tilting the teacher decides such
        # ties and keeps the training set separable.
        ties = np.abs(fields) < 1e-13
        fields[ties] = inputs[ties] @ self.across
        inputs *= np.copysign(1.0, fields)[:, None]
        return inputs


def check_inputs(kind: str, n: int, rho: Array) -> None:
    if kind == "binary" and rho.max() > math.sqrt(n):
        raise InputError(
            f"rho = {rho.max():g} is not allowed with inputs = 'binary' and n = {n}: ±1 inputs need "
            f"rho ≤ √n = {math.sqrt(n):.4g}; raise n or use Gaussian inputs"
        )
