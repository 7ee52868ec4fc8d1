"""Fits `Light` to photos that are already aligned with their pictures."""

import functools
from collections.abc import Sequence

import cv2
import numpy as np

from rig.camera.calibration.geometry import MIDDLE, PANEL, SIDE, Array, blur, grid, shrink
from rig.camera.calibration.light import (
    BLOCKS,
    LEVELS,
    LUMA,
    Light,
    Response,
    to_blocks,
    to_levels,
    to_light,
)

STEPS = 9
CURVE_KNOTS = 9
RESPONSE_TERMS = 2 + CURVE_KNOTS
BLACK_LEVELS = 6
VIDEO_WHITE = 235
STEADY_EXPOSURE = 0.04  # The most that a locked camera seems to vary, as a share of a level.
GLARE_KNOTS = 17
LEVEL_NOISE = 3.0  # What a good fit leaves over in a block, in levels of 255.
GLARE_STIFFNESS = 60.0
GAIN_POWERS = [(x, y) for x in range(5) for y in range(5 - x) if x + y]

# Every term but glare's and the exposures': (first guess, likely spread about it).
TERMS = {
    # The camera's gamma, its black as a share of 255, and its curve's slopes. All but the black
    # are logarithms, as is the panel's gamma.
    "response": (
        np.r_[np.log(1.8), np.zeros(1 + CURVE_KNOTS)],
        np.r_[0.25, 0.02, np.full(CURVE_KNOTS, 0.1)],
    ),
    "panel_gamma": (np.log([1.8]), np.full(1, 0.25)),
    "mixing": (0.7 * np.eye(3).ravel(), np.where(np.eye(3).ravel(), 2.0, 0.1)),
    "saturation": (np.zeros(7), np.r_[0.15, np.full(6, 0.02)]),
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
    response = _response(problem.top, terms)
    swing = np.ptp(parts["exposures"].reshape(-1, 3), axis=0).max() / response.gamma
    places = grid()
    glare = _glare_basis(places[0, :, 0]) @ knots.reshape(GLARE_KNOTS, -1)
    glare = glare @ _glare_basis(places[0, :, 0]).T
    glare = glare[..., None] * (1 + parts["glare_tint"]) + parts["black"]
    saturation = _saturation(parts)
    return Light(
        response=response,
        panel_gamma=float(np.exp(parts["panel_gamma"][0])),
        mixing=(saturation @ parts["mixing"].reshape(3, 3)).astype(np.float32),
        gain=_gain(parts, _gain_basis(places)).astype(np.float32),
        glare=(glare @ saturation.T).astype(np.float32),
        saturation=saturation.astype(np.float32),
        automatic=bool(swing > STEADY_EXPOSURE),
    )


def _response(top: int, terms: Array) -> Response:
    log_gamma, black, *log_slopes = terms[:RESPONSE_TERMS]
    slopes = np.exp(np.interp(LEVELS[1:], np.linspace(0, 255, CURVE_KNOTS), log_slopes))
    rise = np.r_[0, slopes.cumsum()]
    floor = 255 * black * slopes[0]
    straightened = (rise - floor) * 255 / (rise[top] - floor)
    return Response(float(np.exp(log_gamma)), straightened.astype(np.float32))


def _saturation(parts: dict[str, Array]) -> Array:
    """A matrix that leaves greys alone."""
    boost, *others = parts["saturation"]
    matrix = np.zeros((3, 3))
    matrix[~np.eye(3, dtype=bool)] = others
    matrix -= boost * LUMA
    return np.asarray(matrix + np.diag(1 - matrix.sum(axis=1)))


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
        self._sparse = [np.ascontiguousarray(each[::2, ::2]) for each in samples]  # For speed.
        self._emitted = functools.lru_cache(maxsize=2)(self._emitted_light)
        places = shrink(grid()[PANEL], BLOCKS)
        self._gain_basis = _gain_basis(places.reshape(-1, 2))
        self._bumps = np.kron(*[_glare_basis(places[0, :, 0])] * 2)
        self.top = _top_level(samples)
        self._trust = np.array([_trust(sample >= self.top - 5, visible) for sample in samples])
        exposures = 3 * len(samples)
        self.guess = np.concatenate([*(guess for guess, _ in TERMS.values()), np.zeros(exposures)])
        spreads = [*(spread for _, spread in TERMS.values()), np.full(exposures, 0.3)]
        self._firmness = np.concatenate(spreads) ** -2
        bend = np.diff(np.eye(GLARE_KNOTS), 2, axis=0)
        bend, same = GLARE_STIFFNESS**2 * bend.T @ bend, np.eye(GLARE_KNOTS)
        self._stiffness = np.kron(bend, same) + np.kron(same, bend) + 25 * np.kron(same, same)

    def improve(self, terms: Array, knots: Array, tolerance: float) -> tuple[Array, Array]:
        glare, tiny = self._bumps @ knots, 1e-3
        response, light = _response(self.top, terms), self._light(terms, glare)
        seen, roughly_seen = (_seen(each, response) for each in (self._samples, self._sparse))
        levels = _levels(light, response)
        error = levels - seen
        # Where the camera records no light, any amount less than none explains it.
        is_black = (error < 0) & (seen < BLACK_LEVELS + 255 - self.top)
        slope = (_levels(light + tiny / 10, response) - levels) * 10 / tiny

        def slope_along(term: int) -> Array:
            nudged = terms + tiny * (np.arange(len(terms)) == term)
            if term < RESPONSE_TERMS:
                bent = _response(self.top, nudged)
                change = _levels(light, bent) - levels - (_seen(self._sparse, bent) - roughly_seen)
                return np.asarray(change / tiny)
            return np.asarray(slope * (self._light(nudged, glare) - light) / tiny)

        by_term = np.stack([slope_along(term) for term in range(len(terms))], axis=-1)
        by_glare = slope * (self._light(terms, glare + tiny) - light) / tiny
        weight = self._trust * ~is_black / LEVEL_NOISE**2 / (1 + (error / tolerance) ** 2)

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

    def _light(self, terms: Array, glare: Array) -> Array:
        parts = _named(terms)
        emitted = self._emitted(float(np.exp(parts["panel_gamma"][0]))).reshape(-1, 3)
        light = (emitted @ parts["mixing"].reshape(3, 3).T).reshape(len(self._samples), -1, 3)
        light *= _gain(parts, self._gain_basis)
        light += glare[:, None] * (1 + parts["glare_tint"]) + parts["black"]
        light *= np.exp(parts["exposures"]).reshape(-1, 1, 3)
        return np.asarray(light.reshape(-1, 3) @ _saturation(parts).T).reshape(light.shape)

    def _emitted_light(self, gamma: float) -> Array:
        blocks = [to_blocks(blur(to_light(picture, gamma), 0.45)) for picture in self._pictures]
        return np.array(blocks, float).reshape(len(blocks), -1, 3)


def _seen(samples: Sequence[Array], response: Response) -> Array:
    blocks = [to_blocks(shrink(response.to_light(each))[PANEL]) for each in samples]
    return _levels(np.array(blocks, float).reshape(len(blocks), -1, 3), response)


def _levels(light: Array, response: Response) -> Array:
    """With a straight toe, or the slope at black would be infinite, and no end at white."""
    toe = 0.05**response.gamma
    plain = to_levels(np.maximum(light, toe), response.gamma)
    plain += np.minimum(light - toe, 0) * 255 * 0.05 / toe / response.gamma
    return np.asarray(
        plain + np.interp(plain, response.straightened, LEVELS - response.straightened)
    )


def _top_level(samples: Sequence[Array]) -> int:
    """Where highlights burn out. That is lower in a camera that keeps to video's range."""
    inside = [cv2.erode(shrink(sample)[PANEL], np.ones((2, 2), np.uint8)) for sample in samples]
    counts = np.bincount(np.ravel(inside), minlength=256)
    at_top, below, above = (
        counts[VIDEO_WHITE + n - 3 : VIDEO_WHITE + n + 4].sum() for n in (0, -9, 12)
    )
    return VIDEO_WHITE if at_top > 100 + below + 5 * above else 255


def _trust(is_burnt: Array, visible: Array) -> Array:
    """Less for a block that is burnt out, partly out of frame, or dimmed by the panel's edge."""
    burnt = to_blocks(shrink(is_burnt.astype(np.float32))[PANEL])
    hidden = to_blocks((~visible[PANEL]).astype(np.float32))[..., None]
    trust = np.where(hidden > 0.01, 0, 1 / (1 + (burnt / 0.03) ** 2))
    trust[[0, -1]] = trust[:, [0, -1]] = 0
    return trust.reshape(-1, 3)
