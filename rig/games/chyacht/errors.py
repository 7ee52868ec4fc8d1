"""CHYacht's own cases of the core's rig errors."""

from rig.verdict import Inconclusive, NeedsReset


class WedgedCam(NeedsReset):
    """The dice cam shakes for ever."""


class UnreadableThrow(Inconclusive):
    """The dice could not be read for certain."""

    variation = "other shakes"
