"""What `/metrics` shows. No metric names a vault or a user."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import prometheus_client
from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from beadgrep_pg.service import Service

REQUESTS = Counter("beadgrep_requests", "Requests, by route and status.", ["route", "status"])
SECONDS = Histogram("beadgrep_request_seconds", "Time to answer.", ["route"])
WAITS = Histogram("beadgrep_queue_wait_seconds", "Time that a call waited for its turn.")
SYNCS = Histogram(
    "beadgrep_sync_seconds",
    "Time that a scheduled sync took, its fetch included.",
    buckets=(0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
)
_SHARED = {
    key: Gauge(f"beadgrep_{key}", help, multiprocess_mode="mostrecent")
    for key, help in {
        "vaults": "Registered vaults.",
        "vaults_failing": "Vaults whose last sync failed.",
        "oldest_sync_seconds": "Time since the least recently synced git URL was synced.",
        "syncs_waiting": "Syncs that have been asked for, and have not begun.",
    }.items()
}
_POOL = {
    key: Gauge(f"beadgrep_pool_{key}", help, multiprocess_mode="livesum")
    for key, help in {
        "size": "Connections that the pools may open.",
        "in_use": "Connections that calls hold.",
        "waiting": "Calls that wait for a connection.",
    }.items()
}


def note_pool(service: Service) -> None:
    for gauge, value in zip(_POOL.values(), service.database.usage(), strict=True):
        gauge.set(value)


def database_up(is_up: bool) -> bytes:
    """Written directly, since it is the finding of one scrape, and not shared between workers."""
    return (
        "# HELP beadgrep_database_up Whether the database answers.\n"
        "# TYPE beadgrep_database_up gauge\n"
        f"beadgrep_database_up {float(is_up)}\n"
    ).encode()


def page(vaults: Mapping[str, float]) -> bytes:
    """`vaults` is what `Service.health` returns."""
    for key, value in vaults.items():
        _SHARED[key].set(value)
    registry = prometheus_client.REGISTRY
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        _forget_dead_workers(Path(folder))
        registry = prometheus_client.CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return prometheus_client.generate_latest(registry)


def _forget_dead_workers(folder: Path) -> None:
    """Uvicorn replaces a dead worker without telling us, so its gauges would stay."""
    for file in folder.glob("gauge_livesum_*.db"):
        pid = int(file.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)
        except (ProcessLookupError, PermissionError):
            with suppress(FileNotFoundError):  # Another worker was quicker.
                mark_process_dead(pid)  # type: ignore[no-untyped-call]
