"""A billiard on great circles, inside the part of the unit sphere where every field is at least kappa."""

import math

import numpy as np
from numba import njit

from qlearn_sym.simulation.experiment import Array

_BLOCK = 64


@njit(cache=True, fastmath=True, error_model="numpy")
def _next_wall(slack: Array, rates: Array, kappa: float, horizon: float) -> tuple[int, float]:
    """The first wall met within the horizon (or −1), and when. Times are tangents of half the angle."""
    wall = -1
    cosine, sine, sag = 1 - horizon**2, 2 * horizon, 2 * kappa * horizon**2
    for first in range(0, len(slack), _BLOCK):
        heights, speeds = slack[first : first + _BLOCK], rates[first : first + _BLOCK]
        # A positive field is concave in time, so its wall is met only if it ends up behind the wall.
        # That test vectorises, and few blocks pass it.
        crossed = 0
        for j in range(len(heights)):
            crossed += heights[j] * cosine + speeds[j] * sine < sag
        if not crossed:
            continue
        for j in range(len(heights)):
            if heights[j] * cosine + speeds[j] * sine < sag:
                # A position on a wall may be behind it by rounding; it must still be reflected.
                height, speed = max(heights[j], 0.0), speeds[j]
                root = math.sqrt(speed**2 + height * (height + 2 * kappa))
                rise, run = (height, root - speed) if speed < 0 else (root + speed, height + 2 * kappa)
                if rise < horizon * run:
                    wall, horizon = first + j, rise / run
                    cosine, sine, sag = 1 - horizon**2, 2 * horizon, 2 * kappa * horizon**2
    return wall, horizon


@njit(cache=True, fastmath=True, error_model="numpy")
def fly(
    walls: Array, gram: Array, kappa: float, position: Array, velocity: Array, angle: float, limit: int
) -> tuple[int, float]:
    """Move `position` along a path of this angle, or for `limit` bounces. Returns bounces and angle flown.

    Each wall's slack and its rate of change are carried along with the Gram matrix, so a bounce costs
    O(p + N).
    """
    slack, rates = np.empty(len(walls)), np.empty(len(walls))
    for j in range(len(walls)):
        field = rate = 0.0
        for i in range(len(position)):
            field += walls[j, i] * position[i]
            rate += walls[j, i] * velocity[i]
        slack[j], rates[j] = field - kappa, rate

    nothing = np.zeros(max(len(walls), len(position)))
    bounces, flown, horizon = 0, 0.0, 0.5
    while flown < angle and bounces < limit:
        last = math.tan(min(angle - flown, 2.0) / 2)
        wall, time = _next_wall(slack, rates, kappa, min(horizon, last))
        flown = angle if time >= last else flown + 2 * math.atan(time)
        # Looking about three free paths ahead keeps both the candidates and the empty steps few.
        horizon = min(0.5, 2 * horizon if wall < 0 else 0.9 * horizon + 0.25 * time)
        sine = 2 * time / (1 + time**2)
        versine = sine * time
        cosine = 1 - versine

        kick, normal, overlaps = 0.0, nothing, nothing
        if wall >= 0:
            bounces += 1
            kick = 2 * (cosine * rates[wall] - sine * (slack[wall] + kappa)) / (gram[wall, wall] - kappa**2)
            normal, overlaps = walls[wall], gram[wall]
        # Rotate, then reflect in the wall's normal within the sphere, pattern − kappa · position.
        for i in range(len(position)):
            moved = cosine * position[i] + sine * velocity[i]
            velocity[i] = cosine * velocity[i] - sine * position[i] - kick * (normal[i] - kappa * moved)
            position[i] = moved
        for j in range(len(slack)):
            moved = cosine * slack[j] + sine * rates[j] - versine * kappa
            turned = cosine * rates[j] - sine * (slack[j] + kappa)
            rates[j] = turned - kick * (overlaps[j] - kappa * (moved + kappa))
            slack[j] = moved
    return bounces, flown


@njit(cache=True, fastmath=True, error_model="numpy")
def reflect_inside(walls: Array, gram: Array, position: Array, fields: Array, tolerance: float) -> bool:
    """Mirror `position` in its most violated wall until none is violated (Motzkin and Schoenberg).

    Each mirror image is nearer to every point of the cone, so this ends without knowing any of them.
    """
    for _ in range(1_000_000):
        wall, lowest = -1, -tolerance
        for j in range(len(fields)):
            if fields[j] < lowest:
                wall, lowest = j, fields[j]
        if wall < 0:
            return True
        kick = 2 * lowest / gram[wall, wall]
        for i in range(len(position)):
            position[i] -= kick * walls[wall, i]
        for j in range(len(fields)):
            fields[j] -= kick * gram[wall, j]
    return False
