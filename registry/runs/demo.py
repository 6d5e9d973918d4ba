"""Loading the bundled collection."""

from registry.errors import RegistryError
from registry.notes import warn
from registry.readers.collection import bundled_classes
from registry.runs.adding import Addition, add_one, family_provenance
from registry.store.database import Database


def load_collection(database: Database) -> list[str]:
    """Add the bundled classes, and return their names. A name that a user has taken stays the user's."""
    additions = [
        Addition(
            one.name,
            one.concepts,
            family_provenance(one.family, one.parameters, one.description),
            one.sequences,
        )
        for one in bundled_classes()
    ]
    loaded = []
    with database.writing(create=True) as connection:
        for addition in additions:
            try:
                add_one(connection, addition)
            except RegistryError:
                warn(f"The bundled {addition.name} is left out, because you have used its name.")
            else:
                loaded.append(addition.name)
    return loaded
