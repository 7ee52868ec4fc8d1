"""Refines a guess at the panel's place until photos and screenshots lie on one another.

Gauss-Newton on every pixel, coarse to fine. Colour and light are estimated afresh at each step
and only locally, so that neither has to be known first.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.geometry import (
    MARGIN,
    PANEL,
    SIDE,
    SPAN,
    TERMS,
    Array,
    Geometry,
    blur,
    grid,
    shrink,
)
from rig.camera.calibration.light import to_light

Pair = tuple[Array, Array]  # A photo, and the picture that was on the screen.

COARSE = (3.0, 3.0, 3.0, 3.0, 2.0, 2.0, 2.0, 2.0, 1.3, 1.3, 1.3)  # Blur at each step, panel pixels.
FINE = (1.3, 1.3, 0.9, 0.9, 0.9, 0.7, 0.7)
NODES = SPAN // 4
LENS_BLUR = 0.45
LOCAL_WINDOW = (25, 25)
# How far each term is likely to move in a step, and how far each of the lens's is from zero.
STEP_SPREAD = np.array([0.05] * 6 + [0.1] * 2 + [0.1, 0.05, 0.01, 0.01])
LENS_SPREAD = np.array([np.inf] * 8 + [0.15, 0.05, 0.004, 0.004])


@dataclass(frozen=True)
class Alignment:
    geometry: Geometry
    likeness: float  # The correlation of fine detail: 1 is perfect.


def align(
    pairs: Sequence[Pair],
    geometry: Geometry,
    blurs: Sequence[float],
    gammas: tuple[float, float] = (1.4, 1.4),
) -> Alignment:
    """`gammas` are the camera's and the panel's."""
    photos = [geometry.soften(photo, 2) for photo, _ in pairs]
    pictures = [to_light(picture, gammas[1]) for _, picture in pairs]
    likeness = 0.0
    for sigma in blurs:
        visible = geometry.in_frame().astype(np.float32)
        if visible[PANEL].mean() < 0.5 or not 0.7 * SIDE < geometry.panel_px < 40 * SIDE:
            return Alignment(geometry, 0.0)
        seen = [shrink(to_light(geometry.sample(photo, 2), gammas[0])) for photo in photos]
        evidence = [_evidence(*pair, visible, sigma) for pair in zip(seen, pictures, strict=True)]
        geometry = _step(geometry, np.sum([flow for flow, _ in evidence], axis=0) / sigma**2)
        likeness = float(np.mean([alike for _, alike in evidence]))
    return Alignment(geometry, likeness)


def _evidence(seen: Array, picture: Array, visible: Array, sigma: float) -> tuple[Array, float]:
    """At each node, the normal equations of the shift there: xx, xy, yy, x and y."""
    inside = np.zeros((SPAN, SPAN), np.float32)
    inside[MARGIN + 1 : -MARGIN - 1, MARGIN + 1 : -MARGIN - 1] = 1
    inside *= visible
    expected = _with_surround(_recolour(picture, seen, inside), seen, coarse=sigma > 1)
    seen, expected = blur(seen, sigma), blur(expected, float(np.hypot(sigma, LENS_BLUR)))
    error = seen - expected
    mean = (seen + expected) / 2
    dx, dy = (cv2.Sobel(mean, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0))

    misfit = blur(_dot(error, error), 1.5)
    slope = blur(_dot(dx, dx) + _dot(dy, dy), 1.5)
    noise = float(np.median(misfit[PANEL][::3, ::3])) + 1e-6
    weight = cv2.erode(visible, np.ones((5, 5))) / (3 * noise + misfit + 0.01 * slope)
    products = [_dot(a, b) for a, b in ((dx, dx), (dx, dy), (dy, dy), (dx, error), (dy, error))]
    flow = np.stack([shrink(product * weight, NODES) for product in products], axis=-1)
    return flow, _likeness(seen, expected, cv2.erode(inside, np.ones((7, 7))))


def _dot(a: Array, b: Array) -> Array:
    return cv2.transform(a * b, np.ones((1, 3), np.float32))


def _recolour(picture: Array, seen: Array, inside: Array) -> Array:
    """The picture as the camera would see it: one colour matrix, then a local gain and offset."""
    padded = cv2.copyMakeBorder(picture, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
    soft, soft_seen = blur(padded, 2.0), blur(seen, 2.0)
    chosen = cv2.erode(inside, np.ones((5, 5)))[::3, ::3] > 0
    colours = np.column_stack([soft[::3, ::3][chosen], np.ones(chosen.sum())])
    # Each channel leans to a plain gain, or a matrix could paint any picture over any other.
    targets = soft_seen[::3, ::3][chosen]
    gains = targets.std(axis=0) / (colours[:, :3].std(axis=0) + 1e-3)
    lean = 0.002 * len(colours) * np.diag([1.0, 1, 1, 1e-3])
    plain = np.vstack([np.diag(gains), np.zeros(3)])
    matrix = np.linalg.solve(colours.T @ colours + lean, colours.T @ targets + lean @ plain)
    padded, soft = (cv2.transform(image, matrix.T) for image in (padded, soft))

    mask = cv2.merge([cv2.erode(inside, np.ones((5, 5)))] * 3)
    share = cv2.blur(mask, LOCAL_WINDOW) + 1e-6
    mean, mean_seen, square, product = (
        cv2.blur(image * mask, LOCAL_WINDOW) / share
        for image in (soft, soft_seen, soft * soft, soft * soft_seen)
    )
    doubt = 0.1 * float(targets.var(axis=0).sum()) + 1e-6
    variance = _dot(square - mean * mean, np.ones_like(mean)) + doubt
    covariance = _dot(product - mean * mean_seen, np.ones_like(mean)) + doubt
    gain = cv2.merge([np.clip(covariance / variance, 0.4, 2.5)] * 3)
    return np.asarray((padded - mean) * gain + mean_seen)


def _with_surround(expected: Array, seen: Array, coarse: bool) -> Array:
    """Add what lies round the panel, since its edge is all there is to go by on bare felt."""
    if coarse:
        ring = np.concatenate([seen[0], seen[-1], seen[:, 0], seen[:, -1]])
        framed = np.empty_like(seen)
        framed[:] = np.median(ring, axis=0)
    else:
        framed = seen.copy()
        near, far = MARGIN - 2, SPAN - MARGIN + 1
        framed[near + 1], framed[far - 1] = framed[near], framed[far]
        framed[:, near + 1], framed[:, far - 1] = framed[:, near], framed[:, far]
    framed[PANEL] = expected[PANEL]
    return framed


def _likeness(seen: Array, expected: Array, mask: Array) -> float:
    a, b = ((image - cv2.blur(image, (7, 7))) * mask[..., None] for image in (seen, expected))
    return float(np.vdot(a, b) / (np.sqrt(np.vdot(a, a) * np.vdot(b, b)) + 1e-9))


def _step(geometry: Geometry, flow: Array) -> Geometry:
    nodes = grid(NODES / SPAN).reshape(-1, 2)
    here = geometry.project(nodes)
    tiny = 1e-5
    along_panel = [geometry.project(nodes + tiny * axis) - here for axis in np.eye(2)]
    along_terms = [
        Geometry(geometry.frame_px, geometry.terms + tiny * term).project(nodes) - here
        for term in np.eye(TERMS)
    ]
    shift = np.linalg.inv(np.stack(along_panel, axis=-1)) @ np.stack(along_terms, axis=-1)
    flow = flow.reshape(-1, 5)
    weighted = flow[:, [0, 1, 1, 2]].reshape(-1, 2, 2) @ shift
    rows = shift.reshape(-1, TERMS)
    normal = rows.T @ weighted.reshape(-1, TERMS) + np.diag(STEP_SPREAD**-2 + LENS_SPREAD**-2)
    pull = rows.T @ flow[:, 3:].ravel() + geometry.terms / LENS_SPREAD**2
    return Geometry(geometry.frame_px, geometry.terms - np.linalg.solve(normal, pull))
