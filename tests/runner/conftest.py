from tests.shelf.shelves import bus, shelves

__all__ = ["bus", "shelves"]
