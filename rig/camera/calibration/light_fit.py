"""Fits `Light` to photos that are already aligned with their pictures."""

import functools
from collections.abc import Sequence

import numpy as np

from rig.camera.calibration.geometry import MIDDLE, PANEL, SIDE, Array, blur, grid, shrink
from rig.camera.calibration.light import BLOCKS, SATURATED, Light, to_blocks, to_levels, to_light

STEPS = 7
GLARE_KNOTS = 17
LEVEL_NOISE = 3.0  # What a good fit leaves over in a block, in levels of 255.
GLARE_STIFFNESS = 60.0
GAIN_POWERS = [(x, y) for x in range(5) for y in range(5 - x) if x + y]

# Every term but glare's and the exposures': (first guess, likely spread about it).
TERMS = {
    "gammas": (np.log([1.8, 1.8]), np.full(2, 0.25)),
    "mixing": (0.7 * np.eye(3).ravel(), np.where(np.eye(3).ravel(), 2.0, 0.1)),
    "black": (np.zeros(3), np.full(3, 0.05)),
    "glare_tint": (np.zeros(3), np.full(3, 0.1)),
    "gain": (np.zeros(len(GAIN_POWERS)), np.array([0.4 / (x + y) for x, y in GAIN_POWERS])),
    "gain_tint": (np.zeros(6), np.full(6, 0.02)),
}


def fit_light(samples: Sequence[Array], pictures: Sequence[Array], visible: Array) -> Light:
    """`samples` are `Geometry.sample`s, and `visible` says which pixels are in the frame."""
    problem = _Problem(samples, pictures, visible)
    terms, knots = problem.guess.copy(), np.zeros(GLARE_KNOTS**2)
    for step in range(STEPS):
        terms, knots = problem.improve(terms, knots, tolerance=LEVEL_NOISE * max(1, 9 - 3 * step))
    parts = _named(terms)
    places = grid()
    glare = _glare_basis(places[0, :, 0]) @ knots.reshape(GLARE_KNOTS, -1)
    glare = glare @ _glare_basis(places[0, :, 0]).T
    return Light(
        camera_gamma=float(np.exp(parts["gammas"][0])),
        panel_gamma=float(np.exp(parts["gammas"][1])),
        mixing=parts["mixing"].reshape(3, 3).astype(np.float32),
        gain=_gain(parts, _gain_basis(places)).astype(np.float32),
        glare=(glare[..., None] * (1 + parts["glare_tint"]) + parts["black"]).astype(np.float32),
    )


def _named(terms: Array) -> dict[str, Array]:
    ends = np.cumsum([len(guess) for guess, _ in TERMS.values()])
    return dict(zip([*TERMS, "exposures"], np.split(terms, ends), strict=True))


def _gain_basis(places: Array) -> Array:
    x, y = np.moveaxis(np.clip((places - MIDDLE) / (SIDE / 2), -1, 1), -1, 0)
    return np.stack([x, y, *(x**i * y**j for i, j in GAIN_POWERS)], axis=-1)


def _gain(parts: dict[str, Array], basis: Array) -> Array:
    tint = basis[..., :2] @ parts["gain_tint"].reshape(2, 3)
    return np.asarray(np.exp((basis[..., 2:] @ parts["gain"])[..., None] + tint))


def _glare_basis(coordinates: Array) -> Array:
    """Overlapping bumps along one axis, which sum to 1."""
    knots = np.linspace(0, SIDE - 1, GLARE_KNOTS)
    bumps = np.exp(-(((coordinates[:, None] - knots) / (knots[1] * 0.85)) ** 2))
    return np.asarray(bumps / bumps.sum(axis=1, keepdims=True))


class _Problem:
    """Robust least squares on block means. Arrays run over pairs, blocks, then channels."""

    def __init__(self, samples: Sequence[Array], pictures: Sequence[Array], visible: Array) -> None:
        self._samples, self._pictures = samples, pictures
        self._seen = functools.lru_cache(maxsize=2)(self._seen_levels)
        self._emitted = functools.lru_cache(maxsize=2)(self._emitted_light)
        places = shrink(grid()[PANEL], BLOCKS)
        self._gain_basis = _gain_basis(places.reshape(-1, 2))
        self._bumps = np.kron(*[_glare_basis(places[0, :, 0])] * 2)
        self._trust = np.array([_trust(sample, visible) for sample in samples])
        exposures = 3 * len(samples)
        self.guess = np.concatenate([*(guess for guess, _ in TERMS.values()), np.zeros(exposures)])
        spreads = [*(spread for _, spread in TERMS.values()), np.full(exposures, 0.03)]
        self._firmness = np.concatenate(spreads) ** -2
        bend = np.diff(np.eye(GLARE_KNOTS), 2, axis=0)
        bend, same = GLARE_STIFFNESS**2 * bend.T @ bend, np.eye(GLARE_KNOTS)
        self._stiffness = np.kron(bend, same) + np.kron(same, bend) + 25 * np.kron(same, same)

    def improve(self, terms: Array, knots: Array, tolerance: float) -> tuple[Array, Array]:
        glare, tiny = self._bumps @ knots, 1e-3
        error = self._error(terms, glare)
        slopes = [self._error(terms + tiny * term, glare) - error for term in np.eye(len(terms))]
        by_term = np.stack(slopes, axis=-1) / tiny
        by_glare = (self._error(terms, glare + tiny) - error) / tiny
        weight = self._trust / LEVEL_NOISE**2 / (1 + (error / tolerance) ** 2)

        rows = by_term.reshape(-1, len(terms))
        weighted = rows * weight.reshape(-1, 1)
        mixed = self._bumps.T @ np.einsum("pbc,pbct->bt", weight * by_glare, by_term)
        of_glare = self._bumps.T * (weight * by_glare**2).sum(axis=(0, 2)) @ self._bumps
        normal = np.block(
            [
                [weighted.T @ rows + np.diag(self._firmness), mixed.T],
                [mixed, of_glare + self._stiffness],
            ]
        )
        pull = np.r_[
            weighted.T @ error.ravel() + self._firmness * (terms - self.guess),
            self._bumps.T @ (weight * by_glare * error).sum(axis=(0, 2)) + self._stiffness @ knots,
        ]
        step = np.linalg.solve(normal, -pull)
        step /= max(1, np.abs(step[: len(terms)]).max() / 0.4)
        return terms + step[: len(terms)], knots + step[len(terms) :]

    def _error(self, terms: Array, glare: Array) -> Array:
        parts = _named(terms)
        camera_gamma, panel_gamma = np.exp(parts["gammas"]).tolist()
        light = self._emitted(panel_gamma) @ parts["mixing"].reshape(3, 3).T
        light *= _gain(parts, self._gain_basis)
        light += glare[:, None] * (1 + parts["glare_tint"]) + parts["black"]
        light *= np.exp(parts["exposures"]).reshape(-1, 1, 3)
        # A straight toe, or the slope at black would be infinite.
        toe = 0.05**camera_gamma
        levels = to_levels(np.maximum(light, toe), camera_gamma)
        levels += np.minimum(light - toe, 0) * 255 * 0.05 / toe / camera_gamma
        return np.asarray(levels - self._seen(camera_gamma))

    def _seen_levels(self, gamma: float) -> Array:
        blocks = [to_blocks(shrink(to_light(sample, gamma))[PANEL]) for sample in self._samples]
        return to_levels(np.array(blocks, float).reshape(len(blocks), -1, 3), gamma)

    def _emitted_light(self, gamma: float) -> Array:
        blocks = [to_blocks(blur(to_light(picture, gamma), 0.45)) for picture in self._pictures]
        return np.array(blocks, float).reshape(len(blocks), -1, 3)


def _trust(sample: Array, visible: Array) -> Array:
    """Less for a block that is burnt out, partly out of frame, or dimmed by the panel's edge."""
    burnt = to_blocks(shrink((sample >= SATURATED).astype(np.float32))[PANEL])
    hidden = to_blocks((~visible[PANEL]).astype(np.float32))[..., None]
    trust = np.where(hidden > 0.01, 0, 1 / (1 + (burnt / 0.03) ** 2))
    trust[[0, -1]] = trust[:, [0, -1]] = 0
    return trust.reshape(-1, 3)
