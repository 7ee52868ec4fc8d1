"""pytest-timeout's limit is for each attempt, not for waiting for a board or recovering it."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager

import pytest

_SETTINGS: pytest.StashKey[object] = pytest.StashKey()


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: object) -> Generator[None, bool, bool]:
    item.stash[_SETTINGS] = settings
    return (yield)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_timeout_cancel_timer(item: pytest.Item) -> Generator[None, bool, bool]:
    item.stash[_SETTINGS] = None
    return (yield)


@contextmanager
def timer_stopped(item: pytest.Item) -> Iterator[None]:
    """The timer, if one is running, starts afresh afterwards."""
    if settings := item.stash.get(_SETTINGS, None):
        item.config.hook.pytest_timeout_cancel_timer(item=item)
    try:
        yield
    finally:
        if settings:
            item.config.hook.pytest_timeout_set_timer(item=item, settings=settings)
