"""CHYacht's own cases of the core's errors."""

from rig.verdict import FirmwareFailure, Inconclusive, NeedsReset, RigError


class WedgedCam(NeedsReset):
    """The dice cam shakes for ever."""


class UnreadableThrow(Inconclusive):
    """The dice could not be read for certain."""

    variation = "other shakes"


class WrongScreen(FirmwareFailure):
    """A screen does not show what it should. It stands once the build's look is found unchanged."""


class ImpossibleLook(FirmwareFailure):
    """No design would draw this, so it is never learned."""


class CannotLearn(RigError):
    """The rig cannot work out some part of the build by itself."""
