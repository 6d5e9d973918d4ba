"""Runs revisions on the product's connection or, under the `alembic` command, on `-x db=...`."""

from alembic import context
from sqlalchemy import Connection

from registry.store.database import Database
from registry.store.schema import VERSION_TABLE, metadata


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        version_table=VERSION_TABLE,
        render_as_batch=True,
        transactional_ddl=True,
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(context.get_x_argument(as_dictionary=True).get("db")).migrating() as opened:
        run(opened)
