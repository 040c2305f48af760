"""The one entry for every face, and the public Python API."""

from beadgrep_pg.service.facade import Service

__all__ = ["Service"]
