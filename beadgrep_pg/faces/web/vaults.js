// Each vault's commit, last sync, counts and skipped files.

import { api } from "./api.js";
import { address, counted, el, failure, fill, notice, table, when } from "./dom.js";

export async function vaultsView(root, { session, signal }) {
  document.title = "Vaults · bead-grep";
  session.vaults = (await api("vaults", { signal })).vaults;
  fill(
    root,
    el("h1", {}, "Vaults"),
    session.vaults.length
      ? session.vaults.map(card)
      : el("p", { class: "muted" }, "You can read no vault yet."),
  );
}

function card(vault) {
  const facts = {
    Commit: el("code", {}, vault.commit?.slice(0, 10) ?? "none"),
    "Last sync": when(vault.synced_at),
    Documents: vault.documents.toLocaleString("en"),
    "Text files": vault.text_files.toLocaleString("en"),
    Lines: vault.lines.toLocaleString("en"),
    Size:
      vault.bytes < 1e6
        ? `${(vault.bytes / 1e3).toFixed(1)} kB`
        : `${(vault.bytes / 1e6).toFixed(1)} MB`,
  };
  const skipped = el("div");

  async function ontoggle({ target }) {
    if (!target.open) return;
    try {
      const status = await api(`vaults/${vault.name}`);
      fill(
        skipped,
        table(
          "Skipped files",
          ["Path", "Reason"],
          status.skipped.map((file) => [file.path, file.reason]),
        ),
      );
    } catch (error) {
      fill(skipped, failure(error));
    }
  }

  return el(
    "section",
    { class: "card vault" },
    el(
      "div",
      { class: "file" },
      el("h2", {}, el("a", { href: address({ vault: vault.name }) }, vault.name)),
      el("span", { class: "muted title" }, vault.branch ? `branch ${vault.branch}` : "folder"),
      el("span", { class: "chip" }, vault.role),
    ),
    vault.last_error &&
      notice(
        "warning",
        `${vault.last_error} A search of this vault says why, ` +
          "and the operator sees more with bead-vault list.",
      ),
    el(
      "dl",
      {},
      Object.entries(facts).map(([name, value]) =>
        el("div", {}, el("dt", {}, name), el("dd", {}, value)),
      ),
    ),
    vault.skipped_files > 0 &&
      el(
        "details",
        { ontoggle },
        el("summary", {}, counted(vault.skipped_files, "skipped file")),
        skipped,
      ),
  );
}
