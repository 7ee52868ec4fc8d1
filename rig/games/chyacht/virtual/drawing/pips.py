"""Where the pips lie on each face of a die in the cam."""

Pips = tuple[tuple[int, int], ...]  # Places on a face's grid, each from -1 to 1.

_DIAGONAL = ((-1, -1), (1, 1))
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_PIPS: dict[int, Pips] = {
    1: ((0, 0),),
    2: _DIAGONAL,
    3: (*_DIAGONAL, (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


def of_face(face: int) -> Pips:
    return _PIPS[face]
