"""The process that `VirtualProcess` starts. People use `rig virtual`."""

from rig.virtual.serve import serve_under_control

serve_under_control()
