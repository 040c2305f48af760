// Admin: the vaults.

import { grantDialog, grantSection } from "./admin_grants.js";
import {
  action,
  adminAddress,
  chip,
  detailHeading,
  factCard,
  itemLink,
  itemList,
  listOf,
  muted,
  renew,
  route,
} from "./admin_parts.js";
import {
  addDialog,
  editDialog,
  removeDialog,
  sourceDialog,
  webhookDialog,
} from "./admin_vault_forms.js";
import { api, ifNotFound } from "./api.js";
import { counted, el, failure, fill, inBytes, inSeconds, notice, pause, when } from "./dom.js";
import { causeOf } from "./wording.js";

const [POLL_MS, RETRY_MS] = [1000, 3000];
const STATES = ["failed", "syncing"];

// Calls `refresh` for as long as it says that a vault is syncing. A failure is shown in `note`, and
// does not end this.
async function pollWhileSyncing(refresh, note, signal) {
  let [isSyncing, wait] = [true, POLL_MS];
  while (isSyncing && !signal.aborted) {
    try {
      await pause(wait, signal);
      [isSyncing, wait] = [await refresh(), POLL_MS];
      fill(note);
    } catch (error) {
      if (signal.aborted) return;
      if (error.code === "not_found") return void fill(note, failure(error));
      wait = RETRY_MS;
      fill(note, notice("warning", `This may be out of date. ${causeOf(error)} Trying again…`));
    }
  }
}

function branchOf({ kind, branch, follows_default }) {
  if (kind === "folder") return muted("as checked out");
  return [
    branch && el("code", {}, branch),
    follows_default && muted(branch ? " (default)" : "default"),
  ];
}

const capOf = ({ max_bytes }) => (max_bytes ? inBytes(max_bytes) : muted("none"));

export async function vaultList(page) {
  const note = el("div", { class: "floating", role: "status" });
  const list = itemList(page, {
    label: "Vaults",
    headings: ["Vault", "State", "Branch", "Size cap", "Last sync"],
    keyOf: (vault) => vault.name,
    textOf: (vault) => [vault.name, vault.state, vault.source, vault.branch],
    cellsOf: (vault) => [
      [itemLink("vaults", vault.name), el("code", { class: "muted id" }, vault.source)],
      chip(vault.state),
      branchOf(vault),
      el("span", { class: "unbroken" }, capOf(vault)),
      el("time", {}, when(vault.synced_at)),
    ],
    create: action("Add a vault", () => addDialog(page), { class: "primary" }),
    empty: "There is no vault yet.",
  });
  // The order is fixed when a vault is first seen, so that no row moves under the pointer.
  const ranks = new Map();

  async function refresh() {
    const vaults = await listOf("vaults", page.signal);
    for (const { name, state } of vaults)
      if (!ranks.has(name)) ranks.set(name, state === "failed" ? 0 : 1);
    list.update(vaults.sort((a, b) => ranks.get(a.name) - ranks.get(b.name)));
    const byState = Object.groupBy(vaults, (vault) => vault.state);
    const counts = STATES.map((state) => byState[state] && ` · ${byState[state].length} ${state}`);
    fill(list.summary, counted(vaults.length, "vault"), counts);
    return "syncing" in byState;
  }

  if (await refresh()) pollWhileSyncing(refresh, note, page.signal);
  return [list.nodes, note];
}

const factsOf = (vault) =>
  factCard(
    {
      Source: el("code", { class: "source" }, vault.source),
      State: chip(vault.state),
      "Last sync": when(vault.synced_at),
      Commit: vault.commit && el("code", {}, vault.commit.slice(0, 10)),
      Branch: branchOf(vault),
      "Size cap": capOf(vault),
      "Fetched every":
        vault.kind === "url" && (vault.poll ? inSeconds(vault.poll) : muted("automatic")),
      Documents: vault.documents ? el("code", {}, vault.documents.join(", ")) : muted("default"),
      Dialect: vault.dialect ?? muted("automatic"),
      Webhook: vault.has_webhook ? "has a secret" : muted("none"),
    },
    vault.reason && notice("error", el("strong", {}, "The last sync failed. "), vault.reason),
  );

export async function vaultDetail(page, name) {
  const { signal } = page;
  const read = () =>
    api(route("vaults", name), { signal }).catch(ifNotFound("It may have been removed."));
  let [vault, users] = await Promise.all([read(), listOf("users", signal)]);
  let facts = factsOf(vault);
  const [said, note] = [el("div"), el("div", { class: "floating", role: "status" })];
  const grants = users.flatMap((user) =>
    user.grants.filter((grant) => grant.vault === name).map((grant) => ({ ...grant, user })),
  );

  async function refresh() {
    vault = await read();
    facts = renew(facts, factsOf(vault));
    return vault.state === "syncing";
  }

  async function sync() {
    try {
      await api(route("vaults", name), { method: "PUT", body: {} });
      page.changed(`${name} is being synced.`);
    } catch (error) {
      fill(said, failure(error));
    }
  }

  if (vault.state === "syncing") pollWhileSyncing(refresh, note, signal);
  return [
    detailHeading(
      name,
      action("Edit", () => editDialog(page, vault), { class: "primary" }),
      action("Sync now", sync),
      action("Webhook", () => webhookDialog(page, vault)),
      action("Change source", () => sourceDialog(page, vault, grants)),
      action("Remove", () => removeDialog(page, vault, grants), { class: "risky" }),
    ),
    said,
    facts,
    grantSection(page, "user", grants, () => grantDialog(page, { vault: name, users })),
    el("p", {}, el("a", { href: adminAddress("audit", { vault: name }) }, "Its audit log")),
    note,
  ];
}
