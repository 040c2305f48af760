// The journal, and undo.

import { api } from "./api.js";
import { address, button, counted, el, failure, fill, notice, table, when } from "./dom.js";
import { documentAddress } from "./hits.js";

export function undoButton(id, onDone) {
  const place = el("span", { class: "actions" });
  const offer = () => fill(place, button("Undo", ask));

  function ask() {
    fill(place, button("Yes, undo it", undo, { class: "primary" }), button("Cancel", () => offer().firstChild.focus()));
    place.lastChild.focus();
  }

  async function undo() {
    fill(place, "Undoing…");
    try {
      const done = await api(`campaigns/${id}/undo`, { body: {} });
      const left = (done.left_alone ?? []).map((path) => ` ${path} was edited meanwhile, and is left alone.`);
      onDone(el("span", { role: "status" }, `Undid campaign ${id} in ${counted(done.replaced_docs, "document")}.`, left));
    } catch (error) {
      offer().append(failure(error));
    }
  }

  return offer();
}

export async function campaignsView(root, view, outcome, limit = 100) {
  const { parameters, session, signal } = view;
  document.title = "Campaigns · bead-grep";
  if (parameters.has("id")) return oneCampaign(root, await api(`campaigns/${encodeURIComponent(parameters.get("id"))}`, { signal }));
  const { campaigns } = await api(`campaigns${address({ limit })}`, { signal });
  const again = (...more) => campaignsView(root, view, ...more).catch((error) => root.append(failure(error)));
  const mayUndo = (campaign) => campaign.user === session.user || ["admin", "owner"].includes(session.vaults.find((vault) => vault.name === campaign.vault)?.role);
  const rows = campaigns.map((campaign) => [
    el("a", { href: address({ view: "campaigns", id: campaign.id }) }, campaign.name.slice(0, 200)),
    campaign.vault,
    campaign.author,
    when(campaign.created_at),
    campaign.documents.toLocaleString("en"),
    el("span", { class: `chip ${state(campaign)}` }, state(campaign)),
    state(campaign) === "applied" && campaign.kind !== "undo" && mayUndo(campaign) && undoButton(campaign.id, again),
  ]);
  fill(root,
    el("h1", {}, "Campaigns"),
    outcome && notice("success", outcome),
    rows.length
      ? el("div", { class: "card" }, table("Campaigns", ["Change", "Vault", "By", "When", "Documents", "State", "Action"], rows))
      : el("p", { class: "muted" }, "Nothing has been replaced yet."),
    rows.length === limit && el("div", { class: "more" }, button("Load more", () => again(null, limit * 4))));
}

const state = (campaign) => (campaign.undone_by ? "undone" : campaign.state);

function oneCampaign(root, campaign) {
  const rules = campaign.rules.map((rule) => Object.entries(rule).map(([key, value]) => `${key}: ${key === "rows" ? value.length : JSON.stringify(value)}`).join(", "));
  const rows = campaign.replacements.map((file) => [el("a", { href: documentAddress(file.uri) }, file.path), el("code", {}, file.commit.slice(0, 10))]);
  fill(root,
    el("h1", {}, campaign.name.slice(0, 200)),
    el("p", { class: "muted" }, [campaign.id, campaign.vault, campaign.author, when(campaign.created_at), state(campaign), counted(campaign.documents, "document")].join(" · ")),
    rules.map((rule) => el("p", {}, el("code", {}, rule))),
    campaign.truncated && notice("hint", campaign.hint),
    el("div", { class: "card" }, table("Commits", ["Document", "Commit"], rows)));
}
