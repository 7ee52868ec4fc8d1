# The rig's own tests run pytest inside pytest. The rig's plugin loads through its entry point.
pytest_plugins = ["pytester", "tests.command"]
