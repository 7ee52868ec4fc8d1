from tests.plugin.conftest import unrelated_project  # noqa: F401
from tests.shelf.shelves import bus, shelves  # noqa: F401
