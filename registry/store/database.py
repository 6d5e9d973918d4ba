"""A registry's database: where it is, whether it is ours, and its transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from registry.errors import RegistryError
from registry.store.engines import Access, postgres_engine, sqlite_engine
from registry.store.revisions import migrate, schema_state

__all__ = ["Connection", "Database"]


class Database:
    """The one owner of commit and rollback. Nothing is opened until a transaction needs it."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        text = os.fspath(location or os.environ.get("REGISTRY_DB") or "registry.db")
        self.path: Path | None = None
        self._engines: dict[Access, Engine] = {}
        self._checked = False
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
        """A steady view of an existing registry."""
        self._check(create=False)
        return self._transaction("read")

    def writing(self, create: bool = False) -> AbstractContextManager[Connection]:
        """All or nothing, and the only writer for as long as it lasts."""
        self._check(create)
        return self._transaction("write")

    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction in which the schema may change, whatever it is now."""
        return self._transaction("migrate")

    def _check(self, create: bool) -> None:
        if self._checked and (self.path is None or self.path.exists()):
            return
        if self.path and self.path.is_dir():
            raise RegistryError(f"{self.name} is a folder, not a registry. Give --db a file.")
        state = "empty"
        if self.path is None or self.path.exists():
            with self._transaction("read") as connection:
                state = schema_state(connection)
        if state == "foreign":
            raise RegistryError(f"{self.name} is some other program's database. Choose another with --db.")
        if state == "newer":
            raise RegistryError(
                f"{self.name} was made by a newer transductive-registry. Upgrade the package."
            )
        if state == "empty" and not create:
            raise RegistryError(
                f"There is no registry at {self.name}. `registry demo` or `add-class` starts one."
            )
        if state != "current":
            if self.path and not self.path.parent.is_dir():
                raise RegistryError(f"Cannot create {self.name}: its folder does not exist.")
            with self.migrating() as connection:
                migrate(connection)
        self._checked = True

    @contextmanager
    def _transaction(self, access: Access) -> Iterator[Connection]:
        if access not in self._engines:
            self._engines[access] = (
                sqlite_engine(self.path, access) if self.path else postgres_engine(self._url, access)
            )
        try:
            with self._engines[access].begin() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> RegistryError:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            return RegistryError(f"{self.name} is not a database. Choose another file with --db.")
        return RegistryError(f"Cannot use {self.name}: {str(cause).strip().splitlines()[0]}.")
