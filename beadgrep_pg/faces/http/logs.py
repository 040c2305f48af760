"""The server's log: a line of JSON for each event, with no token, pattern or document's text."""

import json
import logging
import traceback
from datetime import UTC, datetime

log = logging.getLogger("beadgrep_pg")
CONFIG = {
    "version": 1,
    "formatters": {"json": {"()": f"{__name__}.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {log.name: {"level": "INFO"}},
    "disable_existing_loggers": False,
}


def log_fault(error: BaseException) -> None:
    # The exception's own text might quote a document.
    frames = [f"{at.name}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)[-6:]]
    fields = {"kind": type(error).__name__, "code": getattr(error, "code", None), "at": frames}
    log.error("fault", extra={"fields": fields})


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if hasattr(record, "fields"):
            return json.dumps({"time": time, "event": record.msg, **record.fields})
        # A library's message may quote a request, so only its place and level are kept.
        kind = record.exc_info[0].__name__ if record.exc_info and record.exc_info[0] else None
        where = f"{record.name}.{record.funcName}:{record.lineno}"
        said = {"level": record.levelname, "at": where, "kind": kind}
        return json.dumps({"time": time, "event": "library", **said})
