"""Tests the rig on real Linux USB and video drivers, in a QEMU guest: `make test-kernel`."""
