"""A stand-in USB camera. Importing this loads no OpenCV; the first photo does."""

from rig.virtual.camera.server import VirtualCamera

__all__ = ["VirtualCamera"]
