// Admin: the audit log. Its times, and the date from which it is shown, are the browser's own.

import { adminAddress, chip, itemLink, muted } from "./admin_parts.js";
import { api } from "./api.js";
import { address, button, el, failure, fill, inBytes, inSeconds, listed, table } from "./dom.js";
import { field, textBox } from "./options.js";
import { navigate } from "./place.js";

const FILTERS = ["user", "vault", "since", "admin_changes"];
const HEADINGS = ["When", "Who", "Action", "Vaults", "Outcome"];
// By method and route, less its prefix. Any other is shown as it is, as are MCP's tools.
const ACTIONS = {
  "GET admin/vaults": "Listed all vaults",
  "GET admin/vaults/{name}": "Looked at a vault",
  "PUT admin/vaults/{name}": "Set up or synced a vault",
  "DELETE admin/vaults/{name}": "Removed a vault",
  "POST admin/vaults/{name}/hook": "Made a webhook secret",
  "PUT admin/vaults/{name}/grants/{user}": "Granted a role",
  "DELETE admin/vaults/{name}/grants/{user}": "Revoked a role",
  "GET admin/users": "Listed people",
  "PUT admin/users/{user}": "Edited a person",
  "DELETE admin/users/{user}": "Removed a person or group",
  "GET admin/tokens": "Listed tokens",
  "POST admin/tokens": "Made a token",
  "PUT admin/tokens/{token_id}": "Edited a token",
  "DELETE admin/tokens/{token_id}": "Revoked a token",
  "GET admin/audit": "Read the audit log",
  "GET vaults": "Listed their vaults",
  "GET grep": "Searched",
  "POST grep": "Searched",
  "POST events": "Searched",
  "GET search": "Searched by rank",
  "GET documents": "Read a document",
  "GET links": "Listed links",
  "POST replace": "Previewed or applied a replace",
  "POST move": "Previewed or applied a move",
  "GET campaigns": "Listed campaigns",
  "POST campaigns/{campaign_id}/undo": "Undid a campaign",
  "POST hooks/{name}": "Sent a webhook",
  "GET /auth/callback": "Signed in",
};

function detail(name, value) {
  const label = { max_bytes: "size cap", expires: "lasts" }[name] ?? name.replaceAll("_", " ");
  if (value === true) return label;
  if (value === null) return `${label}: the default`;
  if (name === "max_bytes") return `${label}: ${inBytes(value)}`;
  const isDuration = ["expires", "poll"].includes(name) && typeof value === "number";
  return `${label}: ${isDuration ? inSeconds(value) : [value].flat().join(", ")}`;
}

function cellsOf(row) {
  const details = Object.entries({ ...row.details, ...(row.pattern && { pattern: row.pattern }) });
  details.sort(([a], [b]) => Number(b === "user") - Number(a === "user"));
  const time = new Date(row.at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  return [
    el("time", { datetime: row.at }, time),
    [
      row.user ?? muted("nobody signed in"),
      row.token_id &&
        el(
          "span",
          { class: "id unbroken" },
          itemLink("tokens", row.token_id, `token ${row.token_id}`),
        ),
    ],
    [
      el("span", { title: row.action }, ACTIONS[row.action.replace("/api/v1/", "")] ?? row.action),
      el("span", { class: "muted id" }, details.map((pair) => detail(...pair)).join(" · ")),
    ],
    listed(row.vaults, 2),
    [
      chip(row.outcome.replaceAll("_", " "), row.outcome === "ok" ? "ready" : "failed"),
      el("span", { class: "muted id unbroken" }, `${row.ms} ms`),
    ],
  ];
}

const filled = (pairs) => Object.fromEntries([...pairs].filter(([, value]) => value));

export async function auditLog({ parameters, signal }) {
  const filters = filled(FILTERS.map((name) => [name, parameters.get(name)]));
  // A date with a time and no zone is read as local. The server reports one that is no date.
  const since = filters.since && (new Date(`${filters.since}T00:00`).toJSON() ?? filters.since);
  const [list, footer] = [table("Audit log", HEADINGS, []), el("div", { class: "more" })];
  const [body] = list.tBodies;

  async function load(cursor) {
    const asked = address(filled(Object.entries({ ...filters, since, cursor })));
    const page = await api(`admin/audit${asked}`, { signal });
    body.append(...table("", HEADINGS, page.audit.map(cellsOf)).tBodies[0].rows);
    const older = button("Show older", () => {
      older.disabled = true;
      load(page.next_cursor).catch((error) => {
        older.disabled = false;
        if (!signal.aborted) fill(footer, failure(error), older);
      });
    });
    fill(footer, page.next_cursor && older, !body.rows.length && muted("No call fits."));
  }

  function onsubmit(event) {
    event.preventDefault();
    navigate(adminAddress("audit", filled(new FormData(event.target))));
  }

  await load(null);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    el(
      "form",
      { class: "card filters", onsubmit },
      field("User", textBox({ name: "user", value: filters.user })),
      field("Vault", textBox({ name: "vault", value: filters.vault })),
      field(`Since (${zone})`, textBox({ name: "since", type: "date", value: filters.since })),
      el(
        "label",
        { class: "switch" },
        el("input", {
          type: "checkbox",
          name: "admin_changes",
          value: "1",
          checked: "admin_changes" in filters,
        }),
        "Only admins' changes",
      ),
      el("button", { class: "primary" }, "Show"),
    ),
    body.rows.length > 0 && el("div", { class: "card audit" }, list),
    footer,
  ];
}
