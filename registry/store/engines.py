"""Connections to SQLite and PostgreSQL that behave alike: one writer at a time, and steady readers."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Literal

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event

from registry.errors import RegistryError

Access = Literal["read", "write", "migrate"]

_BUSY_SECONDS = 600
_WRITER_LOCK = 0x7265676973747279  # "registry"


def sqlite_engine(path: Path, access: Access) -> Engine:
    # Without a pool the file is closed after each transaction, and so is whole without its WAL.
    engine = create_engine("sqlite://", creator=lambda: _connect(path, access), poolclass=NullPool)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A read that turns into a write fails at once, whatever the busy timeout.
        connection.exec_driver_sql("BEGIN" if access == "read" else "BEGIN IMMEDIATE")

    return engine


def _connect(path: Path, access: Access) -> sqlite3.Connection:
    options = "mode=rwc" if access == "migrate" else "mode=rw"
    if access == "read" and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists():
        options = "immutable=1"  # SQLite could not create the files that reading a WAL database needs
    # With isolation_level None the driver begins nothing itself, so a rollback undoes DDL too.
    connection = sqlite3.connect(
        f"{path.as_uri()}?{options}", uri=True, timeout=_BUSY_SECONDS, isolation_level=None
    )
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        if access == "read":
            connection.execute("PRAGMA query_only = ON")
        else:
            _use_wal(connection)
            connection.execute("PRAGMA synchronous = NORMAL")
            # With them on, a batch migration silently deletes the children of a table that it rebuilds.
            connection.execute(f"PRAGMA foreign_keys = {'OFF' if access == 'migrate' else 'ON'}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def copy_sqlite(source: Path, target: Path) -> None:
    """One whole file, also of a database in use, which copying its bytes would not give."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with closing(_connect(source, "read")) as connection:
            connection.execute("PRAGMA query_only = OFF")  # it would forbid writing the copy
            connection.execute("VACUUM INTO ?", [str(partial)])
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _use_wal(connection: sqlite3.Connection) -> None:
    """Changing the journal mode does not wait for other connections, so wait here."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def postgres_engine(url: URL, access: Access) -> Engine:
    try:
        engine = create_engine(url.set(drivername="postgresql+psycopg"), poolclass=NullPool)
    except ImportError as error:
        raise RegistryError('PostgreSQL needs its driver: pip install ".[postgres]".') from error

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if access == "read":
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")

    return engine
