"""The declared tables. Alembic creates them; a test holds the two together."""

import pkgutil
from importlib import import_module

from sqlalchemy import ForeignKey, MetaData

SCHEMA = "beadgrep_store"

metadata = MetaData(schema=SCHEMA)


def vault_reference() -> ForeignKey:
    return ForeignKey(f"{SCHEMA}.vaults.id", ondelete="CASCADE")


def declared() -> MetaData:
    """`metadata`, with the tables of every module in this package."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
