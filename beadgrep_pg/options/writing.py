"""How a replace or a campaign writes."""

from dataclasses import dataclass

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.declare import Declared, option

MAX_MESSAGE = 10_000


@dataclass(frozen=True)
class Writing(Declared):
    dry_run: bool = option(
        False, "Return each diff and a `plan_id`, and write nothing.", campaigns=False
    )
    max_replacements: int = option(
        50,
        "Refuse if more documents than this match.",
        "--max-replacements",
        metavar="N",
        bounds=(1, 100_000),
    )
    plan_id: str | None = option(
        None,
        "Apply only if the preview with this id still holds. Repeating it is safe.",
        "--plan",
        metavar="ID",
        campaigns=False,
    )
    single_commit: bool = option(
        False, "One commit in all, not one for each document.", "--single-commit"
    )
    message: str | None = option(None, "The commit message.", "--message", metavar="TEXT")
    preserve_case: bool = option(
        False, "Give the new text the case of each match.", "--preserve-case", campaigns=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.message or "") > MAX_MESSAGE:
            raise invalid(f"The message is over {MAX_MESSAGE} characters.", "Shorten it.")
