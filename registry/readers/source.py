"""A file's bytes and text, however it was compressed and encoded."""

import codecs
import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from registry.classes.limits import MAX_CELLS
from registry.errors import RegistryError, TooLarge
from registry.notes import note

MAX_BYTES = 2**31
_CHUNK = 2**24
_MARKS = (  # UTF-32's marks begin with UTF-16's
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_CODE_FENCE = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Source":
        """The content of a file, or of standard input for `-`, with gzip undone."""
        try:
            with io.BytesIO(sys.stdin.buffer.read()) if path == "-" else _open(path) as file:
                packed = file.read(2) == b"\x1f\x8b"
                file.seek(0)
                stream = gzip.GzipFile(fileobj=file) if packed else file
                _check_size(stream)
                stream.seek(0)
                return cls(_name(path), stream.read())
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise RegistryError(f"The gzip data is damaged or cut short: {error}.") from error
        except (OSError, ValueError) as error:
            raise RegistryError(f"Cannot read it: {getattr(error, 'strerror', None) or error}.") from error

    @cached_property
    def text(self) -> str:
        """The text, with one kind of line end and one spelling of each accented letter."""
        text = _decode(self.data).removesuffix("\x1a")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise RegistryError(f"Line {line} holds a NUL byte, so this is not text. Save it as CSV or xlsx.")
        text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
        text = text.replace("\ufeff", "")  # files that were joined have a mark at each seam
        return fenced[1] if (fenced := _CODE_FENCE.fullmatch(text)) else text

    def lines(self) -> list[tuple[int, str]]:
        """The lines that are not blank, stripped, each with its number."""
        stripped = map(str.strip, self.text.split("\n"))
        return [(number, line) for number, line in enumerate(stripped, start=1) if line]


@contextmanager
def about_file(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before each error of the block."""
    try:
        yield
    except RegistryError as error:
        raise type(error)(f"{_name(path)}: {error}") from error


def _name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def extension(name: str) -> str:
    """The extension that tells the format.

    >>> extension("Zoo.CSV.gz")
    '.csv'
    """
    return Path(name.lower().removesuffix(".gz")).suffix


def _open(path: str | os.PathLike[str]) -> io.BufferedIOBase:
    """A file that can be read twice, which a pipe cannot."""
    file = Path(os.path.expanduser(path))
    return file.open("rb") if file.is_file() else io.BytesIO(file.read_bytes())


def _check_size(stream: io.BufferedIOBase) -> None:
    """Measure a file without keeping it. A small one may unpack to any size."""
    separators = dict.fromkeys((b",", b";", b"\t"), 0)
    while chunk := stream.read(_CHUNK):
        if stream.tell() > MAX_BYTES:
            raise TooLarge(f"It passes the limit of {MAX_BYTES:,} bytes.")
        for mark in separators:
            separators[mark] += chunk.count(mark)
            if separators[mark] > 1.01 * MAX_CELLS:  # a header is no part of the class
                raise TooLarge(f"It passes the limit of {MAX_CELLS:,} cells.")


def _decode(data: bytes) -> str:
    encoding = next((name for marks, name in _MARKS if data.startswith(marks)), None)
    even, odd = data[0:1000:2], data[1:1000:2]
    if encoding is None and max(even.count(0), odd.count(0)) > len(even) / 2:
        encoding = "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise RegistryError(f"Byte {error.start} is not {encoding} text. Save it as UTF-8.") from error
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise RegistryError("It is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.") from error
    note("The file is not UTF-8, so it is read as Windows-1252.")
    return text
