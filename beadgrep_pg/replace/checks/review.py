"""What stands against a plan: its warnings, and the errors with which a write is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.replies import Blocker


@dataclass
class Review:
    is_preview: bool
    warnings: list[str] = field(default_factory=list)
    blockers: list[Blocker] = field(default_factory=list)

    def refuse(self, error: BeadGrepError, warning: Notice | None = None) -> None:
        """A write raises the error. A preview lists it, and warns of it."""
        if not self.is_preview:
            raise error
        blocker = Blocker(code=error.code, paths=(error.details or {}).get("paths", []))
        if error.reason:
            blocker["reason"] = error.reason.value
        self.blockers.append(blocker)
        self.warnings.append(warning or _cannot_apply(error))

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except BeadGrepError as error:
            self.refuse(error)


def _cannot_apply(error: BeadGrepError) -> Notice:
    return Notice(
        NoticeCode.CANNOT_APPLY,
        "This cannot be applied yet ({error_code}). {error}",
        error_code=error.code,
        error=error.wording,
    )
