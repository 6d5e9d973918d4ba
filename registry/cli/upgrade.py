"""The command that brings a database's schema up to date."""

from registry.cli.group import main, open_registry
from registry.cli.terminal import tell


@main.command()
def upgrade() -> None:
    """Upgrade a database that an older version made.

    A SQLite file is backed up first, and is also upgraded by any command that writes to it. Back up a
    PostgreSQL database yourself.
    """
    if not open_registry().upgrade():
        tell("The database is up to date.")
