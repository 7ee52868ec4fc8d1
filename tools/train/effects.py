"""What is left of a camera's faults after calibration, drawn from wider ranges than expected."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import Picture

Light = NDArray[np.float32]

SIDE = 128
_ROWS, _COLUMNS = np.indices((SIDE, SIDE), np.float32)
_NOISE = np.random.default_rng(0).standard_normal((4 * SIDE, 4 * SIDE, 3), np.float32)


def photographed(picture: Picture, chance: random.Random, severity: float) -> Picture:
    """A severity of 0.5 is an ordinary webcam, and 1 a poor one that is badly set up."""
    gamma = chance.choice((1.0, 2.2, 2.2))  # A lens blurs light, which washes out thin dark lines.
    light = cv2.LUT(picture, np.linspace(0, 1, 256, dtype=np.float32) ** gamma)
    if chance.random() < 0.45:
        light = _restored(light, chance, severity)
    else:
        light = _blurred(_misaligned(light, chance, severity), chance, severity)
    if chance.random() < 0.4:
        light = _with_moire(light, chance, severity)
    if chance.random() < 0.3:
        light = _with_glare(light, chance, severity)
    if chance.random() < 0.3:  # Automatic exposure and white balance, which may burn white out.
        gains = [chance.lognormvariate(0, 0.15 * severity) for _ in range(3)]
        exposure = chance.lognormvariate(0, 0.35 * severity)
        light = np.minimum(cv2.transform(light, np.diag(gains) * exposure), 1)
    tones = cv2.pow(np.maximum(light, 1e-5), (1 + chance.gauss(0, 0.15 * severity)) / gamma)
    tones = _miscoloured(tones, chance, severity)
    tones += _noise(chance) * (chance.random() ** 2 * 0.08 * severity)
    if chance.random() < 0.4:
        amount = chance.uniform(0, 1.5)
        tones = cv2.addWeighted(tones, 1 + amount, cv2.GaussianBlur(tones, (5, 5), 0.8), -amount, 0)
    photo = cv2.convertScaleAbs(np.maximum(tones, 0), alpha=255)
    return _compressed(photo, chance) if chance.random() < 0.15 * severity else photo


def cornered(picture: Picture, chance: random.Random) -> Picture:
    """A turned panel's corners are black where they leave the camera's frame."""
    picture = picture.copy()
    for across in (_COLUMNS, SIDE - _COLUMNS):
        for down in (_ROWS, SIDE - _ROWS):
            if chance.random() < 0.5:
                slant = chance.uniform(0.5, 1.5)
                picture[across * slant + down * (2 - slant) < chance.uniform(0, 48)] = 0
    return picture


def ruined(picture: Picture, chance: random.Random) -> Picture:
    """Damage after which the picture must not be trusted."""
    match chance.randrange(7):
        case 0 | 1:
            return cv2.GaussianBlur(picture, (0, 0), chance.uniform(1.5, 4))
        case 2:
            side = chance.randint(16, 48)
            small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
            return cv2.resize(small, (SIDE, SIDE), interpolation=chance.randrange(2))
        case 3:
            smear = chance.randint(5, 12)
            return cv2.blur(picture, chance.choice(((smear, 1), (1, smear))))
        case 4:
            return np.ascontiguousarray(np.rot90(picture, chance.randint(1, 3)))
        case 5:
            return cv2.convertScaleAbs(picture + _noise(chance) * chance.uniform(60, 200))
        case _:
            return cv2.convertScaleAbs(
                picture, alpha=chance.uniform(0, 0.15), beta=chance.randrange(220)
            )


def _restored(light: Light, chance: random.Random, severity: float) -> Light:
    """Calibration undid the blur, too little or too much, and raised the fine noise with it."""
    light = _misaligned(light, chance, severity / 2) if chance.random() < 0.5 else light
    grain = _noise(chance)
    grain = grain - cv2.blur(grain, (3, 3)) * chance.random()
    if chance.random() < 0.5:
        grain = cv2.merge([grain[..., 0]] * 3)
    softness = chance.uniform(-0.3, 0.6) * severity
    light = cv2.addWeighted(light, 1 - softness, cv2.GaussianBlur(light, (5, 5), 0.8), softness, 0)
    return light + grain * (np.abs(light) + 0.15) * (chance.random() * 0.2 * severity)


def _misaligned(light: Light, chance: random.Random, severity: float) -> Light:
    """A small error of position, different for each of the panel's colour stripes."""
    error = np.array([[chance.gauss(0, severity) for _ in range(3)] for _ in range(2)])
    stretch = error[:, :2] * 0.003
    shift = error[:, 2] * 0.25 - stretch.sum(axis=1) * SIDE / 2
    stripes = np.zeros(2)
    stripes[chance.randrange(2)] = chance.choice((0, 1)) * chance.uniform(-0.36, 0.36)
    planes = [
        cv2.warpAffine(
            plane,
            np.column_stack([np.eye(2) + stretch, shift + stripes * (channel - 1)]),
            (SIDE, SIDE),
            borderMode=cv2.BORDER_REPLICATE,
        )
        for channel, plane in enumerate(cv2.split(light))
    ]
    return cv2.merge(planes)


def _blurred(light: Light, chance: random.Random, severity: float) -> Light:
    sigma = 0.2 + chance.uniform(0.15, 0.7) * severity
    sideways, upward = (sigma * chance.uniform(0.85, 1.15) for _ in range(2))
    return cv2.GaussianBlur(light, (7, 7), sigmaX=sideways, sigmaY=upward)


def _with_moire(light: Light, chance: random.Random, severity: float) -> Light:
    phase = _COLUMNS * chance.uniform(-2, 2) + _ROWS * chance.uniform(-2, 2)
    lag, depth = chance.choice((0, 2.1)), chance.uniform(0, 0.25) * severity
    return light * cv2.merge([1 + depth * np.sin(phase + lag * channel) for channel in range(3)])


def _with_glare(light: Light, chance: random.Random, severity: float) -> Light:
    distance = (_COLUMNS - chance.uniform(0, SIDE)) ** 2 + (_ROWS - chance.uniform(0, SIDE)) ** 2
    spot = np.exp(distance / -(chance.uniform(10, 60) ** 2))
    glare = spot * (chance.random() ** 2 * 0.4 * severity)
    shading = 1 + spot * chance.uniform(-0.4, 0.4) * severity
    return light * cv2.merge([shading] * 3) + cv2.merge([glare] * 3)


def _miscoloured(tones: Light, chance: random.Random, severity: float) -> Light:
    mixing = np.array([[chance.gauss(0, 0.05 * severity) for _ in range(4)] for _ in range(3)])
    mixing[:, :3] += np.eye(3) * (1 + chance.gauss(0, 0.15 * severity))
    greyness = chance.random() ** 2 * 0.4 * severity
    mixing[:, :3] = mixing[:, :3] * (1 - greyness) + greyness / 3
    mixing[:, 3] *= 0.6
    return cv2.transform(tones, mixing)


def _noise(chance: random.Random) -> Light:
    x, y = chance.randrange(3 * SIDE), chance.randrange(3 * SIDE)
    return _NOISE[y : y + SIDE, x : x + SIDE]


def _compressed(photo: Picture, chance: random.Random) -> Picture:
    """A camera's JPEG blocks are smaller than the panel's pixels make them look here."""
    side = chance.choice((SIDE, 2 * SIDE))
    large = cv2.resize(photo, (side, side), interpolation=cv2.INTER_NEAREST)
    _, data = cv2.imencode(".jpg", large, (cv2.IMWRITE_JPEG_QUALITY, chance.randint(60, 95)))
    decoded = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return cv2.resize(decoded, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
