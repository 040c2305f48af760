"""What `/metrics` shows. No metric names a vault or a user."""

import os

import prometheus_client
from prometheus_client import Counter, Gauge, Histogram
from prometheus_client.multiprocess import MultiProcessCollector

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
        "oldest_sync_seconds": "Time since the git URL that was synced longest ago was.",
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


def page(service: Service) -> bytes:
    note_pool(service)
    for key, value in service.health().items():
        _SHARED[key].set(value)
    registry = prometheus_client.REGISTRY
    if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        registry = prometheus_client.CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return prometheus_client.generate_latest(registry)
