"""`rig nightly`: build, test on the simulator and the boards, and put the release build back."""
