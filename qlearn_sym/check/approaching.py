"""Whether a remainder vanishes, or stays bounded, as a variable tends to a point.

A limit and an expansion both come down to this. Numbers alone never show what happens in the limit,
so they decide only when their trend is plain, and never against the algebra.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import mpmath
import sympy as sp

from qlearn_sym.check import algebra, sampling
from qlearn_sym.check.comparing import COSTLY_METHOD, METHOD
from qlearn_sym.check.deadline import attempt
from qlearn_sym.check.domain import Domain
from qlearn_sym.check.enclosure import Point, enclose, is_costly
from qlearn_sym.check.intervals import Interval
from qlearn_sym.check.reading import Reading, prepared
from qlearn_sym.check.trend import Course, Trend, follow
from qlearn_sym.check.verdict import CONFIRMED, PROVED, REFUTED, UNDECIDED, Verdict, named
from qlearn_sym.errors import InputError
from qlearn_sym.symbolic import asymptotics
from qlearn_sym.symbolic.power_series import SMALL

_FRACTIONS = [sp.Rational(n, 100) for n in (37, 81, 0, 13)]
_INFINITE = sp.Dummy("infinite", positive=True)
_SOME_WAY = sp.Rational(1, 1234)


@dataclass(frozen=True)
class Approach:
    """The variable, closing in on `point` from one side, with the other symbols in `domain`."""

    variable: sp.Symbol
    point: sp.Expr
    side: int
    domain: Domain

    def near(self, expression: sp.Expr) -> sp.Expr:
        """`expression` in terms of the small quantity h."""
        value, _ = asymptotics.approach(self.variable, self.point, self.side)
        return prepared(expression.xreplace({self.variable: value}))

    @property
    def distance(self) -> sp.Expr:
        return asymptotics.approach(self.variable, self.point, self.side)[1]


@dataclass(frozen=True)
class Failure:
    """The course along which a claim fails, for the caller to put into words."""

    approach: Approach
    point: Point
    fraction: sp.Rational
    stretch: int
    course: Course

    def follow(self, expression: sp.Expr) -> Course:
        return follow(self.approach.near(expression), self.point, self.fraction, self.stretch)

    def verdict(self, detail: str, costly: bool) -> Verdict:
        """With a value of the variable at which the trend is already plain."""
        sample = self.course.sharp[min(2, len(self.course.sharp) - 1)]
        value, _ = asymptotics.approach(self.approach.variable, self.approach.point, self.approach.side)
        place = {self.approach.variable: value.xreplace({**self.point, SMALL: sample.distance})}
        return Verdict(
            REFUTED,
            COSTLY_METHOD if costly else METHOD,
            detail,
            counterexample=named({**self.point, **place}),
        )


def on_each_side(reading: Reading, point: sp.Expr, decide: Callable[[Approach], Verdict | None]) -> Verdict:
    """The verdict from the sides that the domain allows. `decide` gives None where nothing is real."""
    (x,) = reading.variables
    if point.has(x):
        raise InputError(f"the point that {x} tends to cannot hold {x}")
    axis = reading.domain.axis(x)
    others = Domain([other.substituted({x: point}) for other in reading.domain.axes if other is not axis])
    room = {1: (point - axis.low, axis.high - point), -1: (axis.high - point, point - axis.low)}
    sides = [
        side
        for side, (behind, ahead) in room.items()
        if not (behind.is_extended_negative or ahead.is_extended_nonpositive)
    ]
    if point.is_infinite:
        sides = [1] if point in (axis.low, axis.high) else []
    if not sides:
        raise InputError(f"{x} cannot tend to {point} inside its domain, from {axis.low} to {axis.high}")
    verdicts = {side: v for side in sides if (v := decide(Approach(x, point, side, others))) is not None}
    if not verdicts:
        return Verdict(UNDECIDED, METHOD, f"the expression is not real near {x} = {point}")
    worst = min(verdicts.values(), key=lambda v: (REFUTED, UNDECIDED, CONFIRMED, PROVED).index(v.status))
    holding = [side for side, verdict in verdicts.items() if verdict]
    if holding and worst.status == REFUTED and x not in reading.stated:
        good, bad = ("above", "below")[:: holding[0]]
        detail = f"{worst.detail}; so it holds from {good} but not from {bad}: give {x} a domain to choose the side"
        return replace(worst, status=UNDECIDED, detail=detail)
    return worst


@dataclass(frozen=True)
class Remainder:
    """The claim that `expression`, in h, tends to zero, or with `bounded` merely does not grow."""

    approach: Approach
    expression: sp.Expr
    seconds: float
    bounded: bool = False
    allowance: sp.Expr = sp.S.Zero

    def decided(self) -> Verdict | Failure | None:
        costly = is_costly(self.expression)
        method, stretch = COSTLY_METHOD if costly else METHOD, 1 + sampling.reach([self.expression]) // 16
        points = self._points(costly)
        holding, doubts, unknown = [], [], 0
        for point, fraction in zip(points, cycle(_FRACTIONS)):
            course = follow(self.expression, point, fraction, stretch)
            unknown += course.trend is Trend.UNKNOWN
            if course.trend in (Trend.UNKNOWN, Trend.UNDEFINED):
                continue
            holds = self._holds(course, point) if len(doubts) < 2 else None
            if holds is False:
                return Failure(self.approach, point, fraction, stretch, course)
            (holding if holds else doubts).append(course)
        if not (holding or doubts or unknown):
            return None
        if doubts or unknown > len(holding):
            trend = doubts[0].trend if doubts else Trend.UNKNOWN
            return Verdict(
                UNDECIDED, method, f"the remainder {trend.value}, and the algebra does not settle it"
            )
        digits = 0 if self.bounded else min(map(_digits, holding))
        confirmed = Verdict(CONFIRMED, method, "", sum(len(course.samples) for course in holding), digits)
        proved = self.allowance == 0 and attempt(self._is_provable, self.seconds)
        if proved:
            return replace(confirmed, status=PROVED, method=f"expanded symbolically, then {method}")
        suspect = (
            attempt(self._suspect, self.seconds / 2) if proved is False and self.allowance == 0 else None
        )
        if suspect is None:
            return confirmed
        stretch = max(stretch, 1 + sampling.reach(suspect.values()) // 16)
        course = follow(self.expression, suspect, _FRACTIONS[0], stretch)
        if course.trend in (Trend.SETTLES, Trend.GROWS):
            return Failure(self.approach, suspect, _FRACTIONS[0], stretch, course)
        detail = "the algebra leaves a remainder that the numbers do not show"
        return Verdict(UNDECIDED, method, detail, counterexample=named(suspect))

    def _suspect(self) -> Point | None:
        """Parameters at which the algebra's own limit goes against the claim."""
        value = asymptotics.limit(self.expression, SMALL, 0)
        value = value.xreplace({sp.oo: _INFINITE, -sp.oo: _INFINITE})
        value = prepared(value.diff(_INFINITE) if self.bounded else value.xreplace({_INFINITE: sp.S.One}))
        for point in sampling.everywhere(self.approach.domain, [value])[: 3 if is_costly(value) else None]:
            with suppress(ArithmeticError):
                if enclose([value], point, 30)[0].sign and enclose(
                    [self.expression], {**point, SMALL: _SOME_WAY}, 30
                ):
                    return point
        return None

    def _points(self, costly: bool) -> list[Point]:
        domain = self.approach.domain
        if costly:
            return sampling.scattered(domain, 3, 1.0)
        marks = sampling.landmarks(domain, list(_regular_parts(self.expression)))
        corners = sampling.corners(domain, 4)
        points = sampling.scattered(domain, 6, 1.3) + sampling.scattered(domain, 4, 5.0)
        points += [*corners[:: len(corners) // 12 + 1], *filter(_is_short, marks)][:28]
        return points if domain.axes else points[:1] * len(_FRACTIONS)

    def _holds(self, course: Course, point: Point) -> bool | None:
        trend, last = course.trend, course.samples[-1].value
        if course.is_bounded if self.bounded else trend is Trend.VANISHES:
            return True
        if trend is Trend.SETTLES and last.largest <= enclose([abs(self.allowance)], point, 20)[0].high:
            return True
        expected = self._in_the_limit(point)
        if trend in (Trend.SETTLES, Trend.GROWS):
            return None if expected else False
        if trend is Trend.FALLS:
            return True if expected or self.bounded else None
        return False if expected is False else None

    def _in_the_limit(self, point: Point) -> bool | None:
        """What the algebra says of the claim at one point, if anything."""

        def claim() -> bool | None:
            value = asymptotics.limit(self.expression.xreplace(point), SMALL, 0)
            if value.is_infinite or isinstance(value, sp.AccumBounds):
                return self.bounded and not value.has(sp.oo, -sp.oo)
            return (
                True
                if self.bounded or algebra.simplified(value) == 0
                else _is_zero(enclose([prepared(value)], {}, 20)[0])
            )

        return attempt(claim, self.seconds / 3)

    def _is_provable(self) -> bool:
        for face in self.approach.domain.faces(self.expression):
            if self.bounded:
                terms = asymptotics.series(face, SMALL, 0, 0)
                if (
                    terms.xreplace(dict.fromkeys(terms.atoms(sp.floor), 1 / SMALL - sp.Dummy()))
                    .expand()
                    .has(SMALL)
                ):
                    return False
            elif algebra.simplified(asymptotics.limit(face, SMALL, 0)) != 0:
                return False
        return True


def _regular_parts(expression: sp.Expr) -> Iterator[sp.Expr]:
    """The values at h = 0 of the parts that have one. Their kinks separate the parameters' regimes."""
    for part in sp.ordered(expression.atoms(sp.Pow, sp.Function)):
        with suppress(TypeError, ValueError):  # SymPy refuses to compare an infinite part
            if not (value := part.xreplace({SMALL: sp.S.Zero})).has(sp.nan, sp.zoo, sp.oo, -sp.oo):
                yield value


def _is_zero(value: Interval) -> bool | None:
    return False if value.sign else None


def _is_short(point: Point) -> bool:
    """A parameter that is extremely near a singular value would only delay the approach."""
    return all(number.q < 10**8 for value in point.values() for number in value.atoms(sp.Rational))


def _digits(course: Course) -> int:
    """How small the remainder became."""
    smallest = min(sample.value.largest for sample in course.samples)
    return int(min(100, max(0, -mpmath.log10(smallest)))) if smallest else 100
