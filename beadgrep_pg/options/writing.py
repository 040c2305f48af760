"""How a replace or a campaign writes."""

from dataclasses import dataclass

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.declare import Declared, Words, exclusion, option
from beadgrep_pg.uri import is_branch_name

MAX_DOCUMENTS = 100_000
MAX_MESSAGE = 10_000


@dataclass(frozen=True, kw_only=True)
class Writing(Declared):
    dry_run: bool = option(
        False, "Return each diff and a `plan_id`, and write nothing.", campaigns=False
    )
    max_replacements: int = option(
        50,
        "Refuse if more documents than this match.",
        "--max-replacements",
        metavar="N",
        bounds=(1, MAX_DOCUMENTS),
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
    rename: str | None = option(
        None,
        "In place of `replace`: the new name for a term of prose. Only whole words change, each "
        "in its own case and with its `a` or `an`; code and URLs stay.",
        "--rename",
        metavar="NEW",
        flag_help="Preview renaming a term of prose: whole words, each in its own case, and "
        "never in code or URLs.",
        campaigns=False,
    )
    preserve_case: bool | None = option(
        None,
        "Give the new text the case of each match.",
        "--preserve-case/--no-preserve-case",
        flag_help="Give the new text the case of each match. It is on if smart case ignores "
        "case, and the new text has no capital or group.",
        campaigns=False,
    )
    prose_defaults: bool = option(
        False,
        "Use the command's defaults: preserve case if the new text has no capital, and need a "
        "`plan_id` for words that match both in prose and in URLs.",
        agents=False,
        campaigns=False,
    )
    write_id: str | None = option(
        None,
        "Your own unique name for this write. Its outcome can be asked for by that name, and a "
        "repeat writes nothing.",
        agents=False,
        campaigns=False,
    )
    branch: str | None = option(
        None,
        "Commit to this new branch, for review, and leave the vault's own as it is.",
        "--branch",
        metavar="NAME",
    )
    no_commit: bool = option(
        False, "Change a folder's files, and commit nothing. For the operator.", "--no-commit"
    )
    exclude_hits: Words | None = option(
        None, "Leave out these matches, by their ids in a preview.", "--exclude-hit", metavar="ID"
    )
    fix_anchors: bool = option(
        True, "Make links follow the headings that are renamed.", "--fix-anchors/--no-fix-anchors"
    )
    allow_breaking: bool = option(
        False, "Write even if it breaks links, URLs, JSON or front matter.", "--allow-breaking"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.message or "") > MAX_MESSAGE:
            raise invalid(f"The message is over {MAX_MESSAGE} characters.", "Shorten it.")
        if self.branch and not _may_be_made(self.branch):
            remedy = "Use letters, digits, - and /, as in rename/colour."
            raise invalid(
                f"{self.branch[:60]!r} is not a name that git takes for a branch.", remedy
            )
        if self.rename and self.rename.isspace():
            raise invalid("The new name is only white space.", "To delete text, use a replace.")
        if self.branch and self.no_commit:
            raise exclusion("branch", "no_commit")


def _may_be_made(branch: str) -> bool:
    """Git would take some more names, but read them as something else later."""
    is_ambiguous = branch in ("HEAD", "@") or branch.startswith("refs/")
    return is_branch_name(branch) and not is_ambiguous and len(branch.encode()) <= 200
