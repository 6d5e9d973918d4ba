"""A registry's database: where it is, whether it is ours, and its transactions."""

import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from registry.errors import RegistryError
from registry.notes import note
from registry.store.engines import Access, copy_sqlite, postgres_engine, sqlite_engine
from registry.store.layout import altered_parts
from registry.store.revisions import State, migrate, revision_of, schema_state
from registry.store.seal import is_sealed, unseal

__all__ = ["Connection", "Database"]

_REFUSALS = {
    "foreign": "{} is some other program's database. Choose another with --db.",
    "newer": "{} was made by a newer version of transductive-registry. Upgrade the package.",
    "empty": "There is no registry at {}. Start one with `registry demo` or `registry add-class`.",
}
_SQLITE_FAULTS = {
    sqlite3.SQLITE_NOTADB: "{} is not a database. Choose another file with --db.",
    sqlite3.SQLITE_CORRUPT: "{} is damaged or cut short. Restore it from a copy.",
    sqlite3.SQLITE_FULL: "The disk that holds {} is full. Earlier results are intact; free some space.",
    sqlite3.SQLITE_IOERR: "The disk that holds {} is full or failing. Earlier results are intact.",
    sqlite3.SQLITE_READONLY: "{} or its folder is read-only. Copy it to a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: "Cannot open {}: it or its folder is read-only, or closed to you.",
}


class Database:
    """The one owner of commit and rollback. Nothing is opened until a transaction needs it."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        text = os.fspath(location or os.environ.get("REGISTRY_DB") or "registry.db")
        self.path: Path | None = None
        self._engines: dict[Access, Engine] = {}
        self._is_current = self._is_snapshot = False
        self._changed: list[str] = []
        self._copy: Database | None = None
        if "://" in text:
            try:
                self._url = make_url(text)
            except (ArgumentError, ValueError):  # their message would repeat the password
                raise RegistryError(
                    "The database URL is malformed: write postgresql://user@host/name."
                ) from None
            backend = self._url.get_backend_name()
            if backend in ("postgresql", "postgres"):
                self.name = self._url.difference_update_query(["password", "sslpassword"]).render_as_string()
                return
            if backend != "sqlite":
                raise RegistryError(f"A registry lives in SQLite or PostgreSQL, not in {backend}.")
            text = self._url.database or ":memory:"
        if text == ":memory:":
            raise RegistryError("A registry needs a file. For a passing one, use a temporary folder.")
        self.name, self.path = text, Path(text).expanduser().resolve()

    def reading(self) -> AbstractContextManager[Connection]:
        """A steady view of an existing registry. It changes no file: an older one is read in a copy."""
        state = self._state()
        if self._changed:  # a stranger's view may show any number, or never end
            raise RegistryError(
                f"The {self._changed[0]} of {self.name} was changed, so it cannot be trusted."
            )
        return self._upgraded_copy().reading() if state == "older" else self._transaction("read")

    def as_stored(self) -> AbstractContextManager[Connection]:
        """A steady view for checking a registry's structure: at its own revision, and whatever its views."""
        self._state()
        return self._transaction("read")

    def is_at(self, path: Path) -> bool:
        return self.path is not None and self.path.exists() and path.exists() and self.path.samefile(path)

    def writing(self, create: bool = False) -> AbstractContextManager[Connection]:
        """All or nothing, and the only writer for as long as it lasts."""
        if (state := self._state(may_be_empty=create)) != "current":
            if state == "older":
                self._require_file()
            self._migrate()
        return self._transaction("write")

    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction in which the schema may change, whatever it is now."""
        return self._transaction("migrate")

    def upgrade(self) -> bool:
        if outdated := self._state() == "older":
            self._migrate()
        return outdated

    def _state(self, may_be_empty: bool = False) -> State:
        """The schema's state, if it is one that we can work with."""
        if self._is_current and (self.path is None or self.path.exists()):
            return "current"
        if self.path and self.path.is_dir():
            raise RegistryError(f"{self.name} is a folder, not a registry. Give --db a file.")
        state: State = "empty"
        if self.path is None or self.path.exists():
            with self._transaction("read") as connection:
                state = schema_state(connection)
                if self.path and state in ("current", "older"):
                    altered = altered_parts(connection)
                    self._changed = [part for part, how in altered.items() if how == "was changed"]
                    self._is_snapshot = "table registry_info" not in altered and is_sealed(connection)
        if state in _REFUSALS and not (state == "empty" and may_be_empty):
            raise RegistryError(_REFUSALS[state].format(self.name))
        self._is_current = state == "current"
        return state

    def _migrate(self) -> None:
        if self.path and not self.path.parent.is_dir():
            raise RegistryError(f"Cannot create {self.name}: its folder does not exist.")
        with self.migrating() as connection:
            # Asked again under the lock: another command may have got there first.
            older, backup = schema_state(connection) == "older", None
            if older and self.path:
                backup = self.path.with_name(f"{self.path.name}.schema-{revision_of(connection)}.bak")
                copy_sqlite(self.path, backup)
            migrate(connection)
        if older:
            note(f"Upgraded {self.name}." + (f" It was first backed up as {backup.name}." if backup else ""))

    def _upgraded_copy(self) -> "Database":
        if self._copy is None:
            path = self._require_file()
            note(f"{self.name} is from an older version, so a copy is read. See `registry upgrade`.")
            folder = Path(tempfile.mkdtemp())
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            copy = Database(folder / path.name)
            with self._transaction("read"):  # for its explanations of errors
                copy_sqlite(path, folder / path.name)
            with copy.migrating() as connection:
                migrate(connection)
            self._copy = copy
        return self._copy

    def _require_file(self) -> Path:
        """Others may be using a server's database, so it is upgraded only on request."""
        if self.path is None:
            raise RegistryError(
                f"{self.name} is from an older version. Back it up, then run `registry upgrade`."
            )
        return self.path

    @contextmanager
    def _transaction(self, access: Access) -> Iterator[Connection]:
        if access not in self._engines:
            self._engines[access] = (
                sqlite_engine(self.path, access) if self.path else postgres_engine(self._url, access)
            )
        try:
            with self._engines[access].begin() as connection:
                if self._is_snapshot and access != "read":
                    unseal(connection)
                yield connection
                if access == "read":  # some servers let a read-only transaction make large objects
                    connection.rollback()
        except (DBAPIError, sqlite3.Error) as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> RegistryError:
        cause = getattr(error, "orig", error)
        if message := _SQLITE_FAULTS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF):
            return RegistryError(message.format(self.name))
        detail = (str(cause).strip() or type(cause).__name__).splitlines()[0].rstrip(".")
        if getattr(error, "connection_invalidated", False):
            return RegistryError(f"Lost the connection to {self.name}: {detail}. Earlier results are intact.")
        return RegistryError(f"Cannot use {self.name}: {detail}.")
