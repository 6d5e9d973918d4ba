"""Reading our own files, about which there is nothing to tell the user."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from registry.notes import LOGGER


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back this thread's notes and warnings."""
    thread = threading.get_ident()

    def from_elsewhere(record: logging.LogRecord) -> bool:
        return record.thread != thread

    LOGGER.addFilter(from_elsewhere)
    try:
        yield
    finally:
        LOGGER.removeFilter(from_elsewhere)
