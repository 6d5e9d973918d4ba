"""File formats. A new one is one new file in this package."""

from abc import ABC, abstractmethod
from typing import ClassVar

from registry.catalog import Catalog
from registry.readers.options import ReadOptions
from registry.readers.source import Source, extension
from registry.readers.table import Table


class Format(ABC):
    name: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]]
    signatures: ClassVar[tuple[bytes, ...]] = ()
    """First bytes that prove the format, whatever the file is called."""

    @abstractmethod
    def read(self, source: Source, options: ReadOptions) -> Table: ...


class Writable(Format):
    @abstractmethod
    def write(self, table: Table, file_name: str) -> bytes:
        """The file for a table that has a header and row names."""


FORMATS: Catalog[type[Format]] = Catalog("format", __name__)


def find_format(source: Source, name: str | None) -> Format:
    """The format of this name, else the one that the first bytes or the extension show, else csv."""
    if name is not None:
        return FORMATS.find(name)()
    proved = [kind for kind in FORMATS.values() if source.data.startswith(kind.signatures)]
    named = [kind for kind in FORMATS.values() if extension(source.name) in kind.extensions]
    return [*proved, *named, FORMATS["csv"]][0]()
