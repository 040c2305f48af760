"""`bead-vault campaign` and `undo`."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.background_indexing import writing_service
from beadgrep_pg.faces.cli.flags import parameters
from beadgrep_pg.faces.cli.outcomes import (
    as_one_page,
    exit_code,
    left_by_rename,
    print_write_notes,
    written,
)
from beadgrep_pg.faces.cli.shared import as_json, server_url, service, service_or_client
from beadgrep_pg.faces.cli.wording import flag_for, worded
from beadgrep_pg.faces.output import patches
from beadgrep_pg.faces.output.style import Style, counted, escape_controls
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replies import Campaign, CampaignPlan, Diff, VaultPlan
from beadgrep_pg.uri import is_within

_WRITING_FLAGS = [
    p
    for p in parameters(Writing)
    if p.name in ("branch", "no_commit", "exclude_hits", "allow_breaking")
]


def _key_or_flag(name: str, value: str) -> str:
    """An option as these commands take it. Most are keys of the campaign file, and not flags."""
    keys = {each.name for group in (Query, Writing) for each in declared(group) if each.campaigns}
    keys = (keys | {"rename", "preserve_case"}) - {flag.name for flag in _WRITING_FLAGS}
    if name not in keys:
        return flag_for(name, value)
    if not value:
        return f"the key `{name}`"
    return f"`{name} = {value}`" if value in ("true", "false") else f'`{name} = ["{value}"]`'


@contextmanager
def _errors_naming_keys() -> Iterator[None]:
    try:
        yield
    except BeadGrepError as error:
        error.message = worded(error.message, _key_or_flag)
        error.hint = error.hint and worded(error.hint, _key_or_flag)
        raise


@click.group()
def campaign() -> None:
    """Apply many rules to many vaults, and read the journal."""


@campaign.command(params=[*_WRITING_FLAGS])
@click.argument("file")
@click.option("--hits", is_flag=True, help="List each match with its id, in place of the diff.")
@as_json
@_errors_naming_keys()
def plan(file: str, hits: bool, as_json: bool, **writing: Any) -> None:
    """Show what a campaign file would change today. Nothing is written."""
    planned = _previewed(partial(service().plan_campaign, file, **_given(writing)), hits, as_json)
    if as_json:
        return
    _print_counts(planned, is_plan=True)
    console.echo(f"Plan {planned['plan_id']}. Nothing was written.")
    typed = [word for word in console.arguments() if word != "--hits"]
    typed = typed[typed.index("plan") + 1 :]
    more = ["--plan", planned["plan_id"]]
    if any(result.get("already_applied") for result in planned["vaults"]):
        more.append("--again")
    command = console.with_flags(["bead-vault", "campaign", "apply", *typed], more)
    if any(result["changed_docs"] for result in planned["vaults"]):
        console.echo(f"To apply it: {command}")


@campaign.command()
@click.argument("file")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--staged", is_flag=True, help="Check what git would commit.")
@click.option("--url", help="Check the vaults on this server, with BEAD_GREP_TOKEN.")
@as_json
@_errors_naming_keys()
def check(file: str, paths: tuple[str, ...], staged: bool, url: str | None, as_json: bool) -> int:
    """List where a campaign file's rules match today. Exit 1 if anywhere, else 0."""
    if url := url or server_url():
        if paths or staged:
            raise invalid("A server cannot check this machine's files.", "Drop --url.")
        checked = _checked_by(url, Path(file))
        if as_json:
            console.print_json(checked)
    else:
        check = partial(service().check_campaign, file, paths=paths, staged=staged)
        checked = _previewed(check, True, True) if as_json else check(on_diff=lambda _: None)
    for result in () if as_json else checked["vaults"]:
        _print_findings(result, with_vault=len(checked["vaults"]) > 1)
    return int(any(result["findings"] for result in checked["vaults"]))


def _checked_by(url: str, file: Path) -> CampaignPlan:
    from beadgrep_pg.faces.client import Client
    from beadgrep_pg.replace.campaign_file import CampaignText

    read = CampaignText.at(file)
    return Client(url).check_campaign_text(read.text, name=read.name, tables=read.tables())


def _print_findings(result: VaultPlan, with_vault: bool) -> None:
    def shown(path: str) -> str:
        """The path to print: from the working folder, if it lies in that."""
        on_disk = os.path.normpath(os.path.join(result.get("folder", ""), path))
        if "folder" in result and (not result["vault"] or is_within(on_disk, os.getcwd())):
            return os.path.relpath(on_disk)
        return f"{result['vault']}/{path}" if with_vault else path

    findings, lead = result["findings"], f"{result['vault']}: " if result["vault"] else ""
    lines = (f"{shown(f['path'])}:{f['line']}:{f['col']}: {f['message']}" for f in findings)
    console.write(escape_controls(line) + "\n" for line in lines)
    for warning in result["warnings"]:
        console.warn(worded(warning, _key_or_flag), about=result["vault"])
    documents = counted(len({each["path"] for each in findings}), "document")
    found = f"{counted(result['total_hits'], 'match')} in {documents} to change."
    console.note(lead + (found if findings else "nothing to change."))


@campaign.command(params=[*_WRITING_FLAGS])
@click.argument("file")
@click.option("--plan", "plan_id", metavar="ID", help="Apply only if this plan still holds.")
@click.option("--again", is_flag=True, help="Apply it also where it has been applied before.")
@as_json
@_errors_naming_keys()
def apply(file: str, plan_id: str | None, again: bool, as_json: bool, **writing: Any) -> int:
    """Plan every vault, then change each one, all or nothing."""
    options = _given(writing)
    applied = writing_service().apply_campaign(file, plan_id=plan_id, again=again, **options)
    if as_json:
        console.print_json(applied)
    else:
        _print_counts(applied, is_plan=False)
        direct = (result["campaign_id"] for result in applied["vaults"] if "branch" not in result)
        if ids := " ".join(filter(None, direct)):
            console.echo(f"To undo it: bead-vault undo {ids}")
    return exit_code(*applied["vaults"])


def _given(writing: Mapping[str, Any]) -> dict[str, Any]:
    """The writing flags that were given, as the service's keywords."""
    if writing["branch"] == "":  # Probably an unset variable, which must not mean the vault's own.
        raise invalid("--branch is empty.", "Give it a value.")
    return {name: value for name, value in writing.items() if value}


def _previewed(preview: Callable[..., CampaignPlan], as_hits: bool, as_json: bool) -> CampaignPlan:
    """Run a preview, printing each document's diff as it arrives, or all as JSON at the end."""
    style, folder = Style(console.wants_colour(), console.is_terminal()), os.path.realpath(".")
    by_vault: dict[str, list[Diff]] = {}
    has_moved: set[str] = set()

    def show(entry: Diff) -> None:
        vault, path = entry["uri"].split("/")[2], patches.path_from(folder, entry)
        if vault not in by_vault and not as_json:
            console.echo(f"Vault {vault}")
        entries = by_vault.setdefault(vault, [])
        if "moved_from" in entry:
            has_moved.add(vault)
        if as_json:
            entries.append(entry)
        elif as_hits:
            console.write(patches.hit(hit, path, style) for hit in entry["hits"])
        else:
            console.write(patches.patch(entry, path, style, with_git_header=bool(has_moved)))

    planned = preview(on_diff=show)
    if as_json:
        whole = [each | as_one_page(by_vault.get(each["vault"], [])) for each in planned["vaults"]]
        console.print_json({**planned, "vaults": whole})
    return planned


def _print_counts(summary: CampaignPlan, is_plan: bool) -> None:
    rows = [
        {**rule, "vault": result["vault"], "rule": f"{number}. {rule['label']}"}
        for result in summary["vaults"]
        for number, rule in enumerate(result["rules"], 1)
    ]
    keys = ("vault", "rule", "documents", "matches", "skipped_matches")
    if rows:
        console.print_rows(rows, keys, skipped_matches="skipped")
    for rule in summary["unmatched_rules"]:
        console.echo(f"Rule {rule['rule']} matches nothing: {rule['label']}")
    for unmatched in summary["unmatched_rows"]:
        shown = ", ".join(unmatched["rows"][:10]) + (", …" if len(unmatched["rows"]) > 10 else "")
        some = counted(len(unmatched["rows"]), "row")
        console.echo(f"Rule {unmatched['rule']} has {some} with no match: {shown}")
    for result in summary["vaults"]:
        changed = counted(result["changed_docs"], "document")
        state = f"{changed} to change."
        if result.get("already_applied"):
            now = f"{changed} to change now" if is_plan else "nothing was written"
            state = f"already applied, as campaign {result['campaign_id']}; {now}."
            if result["changed_docs"] or not is_plan:
                state += " To apply it to today's matches, add --again."
        elif "branch" in result:
            state = written(result)
        elif result["campaign_id"]:
            state = f"{changed} changed, as campaign {result['campaign_id']}."
        console.echo(f"{result['vault']}: {state}")
        if "left" in result and (left := left_by_rename(result["left"])):
            console.note(f"{result['vault']}: {left}")
        for warning in result["warnings"]:
            console.warn(worded(warning, _key_or_flag), about=result["vault"])
        print_write_notes(result, f"{result['vault']}: ")


@campaign.command("list")
@click.option("--vault", help="Only this vault's.")
@click.option("--limit", type=int, default=100, help="How many, newest first (default 100).")
@as_json
def list_campaigns(vault: str | None, limit: int, as_json: bool) -> None:
    """List the journal."""
    listed = service_or_client().campaigns(vault, limit=limit)
    if as_json:
        return console.print_json(listed)
    rows = [{**each, "state": _state(each)} for each in listed]
    keys = ("id", "vault", "created_at", "author", "state", "documents", "name")
    console.print_rows(rows, keys, created_at="when", author="who")


def _state(listed: Campaign) -> str:
    if listed["undone_by"]:
        return "undone"
    if left_alone := listed.get("left_alone_docs"):
        return f"applied but for {left_alone:,}"
    return "pending" if listed.get("pending") else listed["state"]


@campaign.command()
@click.argument("campaign_id", metavar="ID")
@as_json
def show(campaign_id: str, as_json: bool) -> None:
    """Show a campaign's rules and commits."""
    backend = service_or_client()
    found = page = backend.campaign(campaign_id)
    while page.get("truncated"):
        page = backend.campaign(campaign_id, start=len(found["replacements"]))
        found = page | {"replacements": found["replacements"] + page["replacements"]}
    if as_json:
        return console.print_json(found)
    keys = ("id", "vault", "name", "author", "created_at", "state", "undoes", "undone_by")
    for key in (*keys, "branch", "remote_said", "left_alone"):
        if value := "pending" if key == "state" and found.get("pending") else found.get(key):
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
def undo(ids: tuple[str, ...], as_json: bool) -> int:
    """Take campaigns back, each all or nothing. An undo can be undone too."""
    backend = service_or_client() if server_url() else writing_service()
    done = []
    # Newest first, since a later campaign may have changed what an earlier one wrote.
    listed = map(backend.campaign, dict.fromkeys(ids))
    for found in sorted(listed, key=lambda found: found["created_at"], reverse=True):
        done.append(undone := backend.undo(found["id"]))
        if as_json:
            console.print_json(undone)
        elif undone["already_undone"]:
            console.echo(f"{found['id']} was already undone, by {undone['campaign_id']}.")
        else:
            console.echo(
                f"Undid {found['id']} in {counted(undone['replaced_docs'], 'document')}, as "
                f"{undone['campaign_id']}."
            )
        if not as_json:
            print_write_notes(undone)
    return exit_code(*done)


COMMANDS = (campaign, undo)
