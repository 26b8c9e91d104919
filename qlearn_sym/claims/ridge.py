"""Sollich and Saad, section 2."""

import sympy as sp

from qlearn_sym.claims.claim import PROVED, SOLLICH_SAAD, Group, Outcome
from qlearn_sym.theory.ridge import LAMBDA_OPT, G, alpha, lam

RANDOM = Group("ridge-random")


@RANDOM.claim("response", f"{SOLLICH_SAAD}, eq. 3", "G solves 1/G = λ + α/(1 + G).", PROVED)
def _response() -> Outcome:
    residue = sp.expand(sp.numer(sp.together(1 / G - lam - alpha / (1 + G))))
    return Outcome(PROVED if residue == 0 else "refuted", "algebra", f"the sides differ by {residue}")


@RANDOM.claim("best-decay", f"{SOLLICH_SAAD}, section 2", "λ_opt = π/2 − 1.", PROVED)
def _best_decay() -> Outcome:
    residue = LAMBDA_OPT - sp.pi / 2 + 1
    return Outcome(PROVED if residue == 0 else "refuted", "algebra", f"the sides differ by {residue}")
