"""`bead-vault campaign` and `undo`."""

import shlex

import click

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import as_json, service
from beadgrep_pg.faces.output import text
from beadgrep_pg.faces.output.style import Style, counted
from beadgrep_pg.replies import CampaignPlan, Diff

_LEFT_ALONE = "was edited meanwhile, and is left alone."


@click.group()
def campaign() -> None:
    """Apply many rules to many vaults, and read the journal."""


@campaign.command()
@click.argument("file")
@as_json
def plan(file: str, as_json: bool) -> None:
    """Show what a campaign file would change. Nothing is written."""
    if as_json:
        return console.print_json(service().plan_campaign(file))
    style = Style(console.wants_colour(), console.is_terminal())
    vaults: list[str] = []

    def show(entry: Diff) -> None:
        if (vault := entry["uri"].split("/")[2]) not in vaults:
            vaults.append(vault)
            console.echo(f"Vault {vault}")
        console.write(text.diff(entry, style))

    planned = service().plan_campaign(file, on_diff=show)
    _print_counts(planned)
    console.echo(f"Plan {planned['plan_id']}. Nothing was written.")
    console.echo(
        f"To apply it: bead-vault campaign apply {shlex.quote(file)} --plan {planned['plan_id']}"
    )


@campaign.command()
@click.argument("file")
@click.option("--plan", "plan_id", metavar="ID", help="Apply only if this plan still holds.")
@as_json
def apply(file: str, plan_id: str | None, as_json: bool) -> None:
    """Plan every vault, then change each one, all or nothing."""
    applied = service().apply_campaign(file, plan_id=plan_id)
    if as_json:
        return console.print_json(applied)
    _print_counts(applied)
    if ids := [result["campaign_id"] for result in applied["vaults"] if result["campaign_id"]]:
        console.echo(f"To undo it: bead-vault undo {' '.join(ids)}")


def _print_counts(summary: CampaignPlan) -> None:
    rows = [
        {**rule, "vault": result["vault"], "rule": f"{number}. {rule['label']}"}
        for result in summary["vaults"]
        for number, rule in enumerate(result["rules"], 1)
    ]
    keys = ("vault", "rule", "documents", "matches", "skipped_matches")
    console.print_rows(rows, keys, skipped_matches="skipped")
    for rule in summary["unmatched_rules"]:
        console.echo(f"Rule {rule['rule']} matches nothing: {rule['label']}")
    for idle in summary["unmatched_rows"]:
        shown = ", ".join(idle["rows"][:10]) + (", …" if len(idle["rows"]) > 10 else "")
        some = counted(len(idle["rows"]), "row")
        console.echo(f"Rule {idle['rule']} has {some} with no match: {shown}")
    for result in summary["vaults"]:
        changed = counted(result["changed_docs"], "document")
        state = f"{changed} to change."
        if result.get("already_applied"):
            state = (
                f"already applied, as campaign {result['campaign_id']}. To run it anew, change "
                f"its name."
            )
        elif result["campaign_id"]:
            state = f"{changed} changed, as campaign {result['campaign_id']}."
        console.echo(f"{result['vault']}: {state}")
        left = (f"{path} {_LEFT_ALONE}" for path in result.get("left_alone", ()))
        for warning in (*result["warnings"], *left):
            console.note(f"warning: {result['vault']}: {warning}")


@campaign.command("list")
@click.option("--vault", help="Only this vault's.")
@click.option("--limit", type=int, default=100, help="How many, newest first (default 100).")
@as_json
def list_campaigns(vault: str | None, limit: int, as_json: bool) -> None:
    """List the journal."""
    listed = service().campaigns(vault, limit=limit)
    if as_json:
        return console.print_json(listed)
    rows = [c | {"state": "undone"} if c["undone_by"] else c for c in listed]
    keys = ("id", "vault", "created_at", "author", "state", "documents", "name")
    console.print_rows(rows, keys, created_at="when", author="who")


@campaign.command()
@click.argument("campaign_id", metavar="ID")
@as_json
def show(campaign_id: str, as_json: bool) -> None:
    """Show a campaign's rules and commits."""
    backend = service()
    found = page = backend.campaign(campaign_id)
    while page.get("truncated"):
        page = backend.campaign(campaign_id, start=len(found["replacements"]))
        found = page | {"replacements": found["replacements"] + page["replacements"]}
    if as_json:
        return console.print_json(found)
    keys = ("id", "vault", "name", "author", "created_at", "state", "undoes", "undone_by")
    for key in (*keys, "left_alone"):
        if value := found.get(key):
            console.echo(f"{key.replace('_', ' ') + ':':<12} {value}")
    for rule in found["rules"]:
        said = (
            f"{k} = {len(v) if k == 'rows' and isinstance(v, list) else v!r}"
            for k, v in rule.items()
        )
        console.echo(f"rule:        {', '.join(said)}")
    console.print_rows(found["replacements"], ("commit", "path"))


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@as_json
def undo(ids: tuple[str, ...], as_json: bool) -> None:
    """Add commits that take campaigns back, each all or nothing."""
    backend = service()
    # Newest first, since a later campaign may have changed what an earlier one wrote.
    listed = map(backend.campaign, dict.fromkeys(ids))
    for found in sorted(listed, key=lambda found: found["created_at"], reverse=True):
        undone = backend.undo(found["id"])
        if as_json:
            console.print_json(undone)
        elif undone["already_undone"]:
            console.echo(f"{found['id']} was already undone, by {undone['campaign_id']}.")
        else:
            console.echo(
                f"Undid {found['id']} in {counted(undone['replaced_docs'], 'document')}, as "
                f"{undone['campaign_id']}."
            )
        for path in undone.get("left_alone", ()):
            console.note(f"warning: {path} {_LEFT_ALONE}")


COMMANDS = (campaign, undo)
