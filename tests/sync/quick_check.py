"""Bringing a folder vault to where a search trusts its stats or its watch, and does not sync."""

from beadgrep_pg import Service
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store import vaults
from tests.support import eventually, paths


def service_checking_by(method, monkeypatch):
    """`method` is "stats" or "watcher"."""
    if method == "watcher":
        # For the operator, a folder this small would be checked by its stats all the same.
        monkeypatch.setattr(Folder, "is_quick_to_check", lambda folder: False)
    return Service(watch=method == "watcher")


def paths_until_trusted(service, pattern, **options):
    """The paths that match now. It then searches until a search needs no sync, so that only the
    quick check can notice the caller's next change."""

    def last_syncs():
        with service.database.connection() as conn:
            return [vault.synced_at for vault in vaults.registered(conn)]

    def needs_no_sync():
        before = last_syncs()
        assert paths(service, pattern, **options) == found
        return last_syncs() == before

    found = paths(service, pattern, **options)
    assert eventually(needs_no_sync)
    return found
