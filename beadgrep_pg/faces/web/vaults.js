// Each vault's branch, commit, last sync, counts and skipped files.

import { api, mayWrite } from "./api.js";
import {
  address,
  counted,
  el,
  factList,
  failure,
  fill,
  grouped,
  inBytes,
  longTable,
  notice,
  when,
} from "./dom.js";
import { linksAddress } from "./links.js";
import { textBox } from "./options.js";
import { recalled, restorePosition, stayAt } from "./place.js";

// Fewer vaults than this need no filter.
const MANY = 6;

export async function vaultsView(root, { parameters, session, signal }) {
  document.title = "Vaults · bead-grep";
  const position = recalled();
  session.vaults = (await api("vaults", { signal })).vaults;
  const cards = new Map(session.vaults.map((vault) => [vault.name, card(vault)]));
  const none = el("p", { class: "muted" });
  const box = textBox({
    type: "search",
    "aria-label": "Filter",
    placeholder: "Filter by name",
    value: parameters.get("filter"),
    oninput() {
      stayAt(address({ view: "vaults", filter: box.value }));
      filter();
    },
  });

  function filter() {
    for (const [name, node] of cards) node.hidden = !name.includes(box.value.trim().toLowerCase());
    none.hidden = [...cards.values()].some((node) => !node.hidden);
    fill(none, cards.size ? "No vault has that in its name." : "You can read no vault yet.");
  }

  filter();
  fill(
    root,
    el(
      "div",
      { class: "heading" },
      el("h1", {}, "Vaults"),
      (cards.size >= MANY || box.value) && box,
    ),
    [...cards.values()],
    none,
  );
  restorePosition(position);
}

function card(vault) {
  const skipped = el("div");

  async function ontoggle({ target }) {
    if (!target.open) return;
    try {
      const status = await api(`vaults/${vault.name}`);
      const cellsOf = (file) => [file.path, file.reason];
      fill(skipped, longTable("Skipped files", ["Path", "Reason"], status.skipped, cellsOf));
    } catch (error) {
      fill(skipped, failure(error));
    }
  }

  const link = (text, href) => el("a", { href, "data-key": href }, text);
  return el(
    "section",
    { class: "card vault" },
    el(
      "div",
      { class: "file" },
      el("h2", {}, link(vault.name, address({ vault: vault.name }))),
      el("span", { class: "chip" }, vault.role),
      el(
        "span",
        { class: "shortcuts" },
        link("Broken links", linksAddress(vault.name)),
        link("Orphans", linksAddress(vault.name, "orphans")),
      ),
    ),
    vault.last_error &&
      notice(
        "warning",
        `${vault.last_error} A search of this vault says why, and an admin sees more.`,
      ),
    factList({
      [mayWrite(vault) ? "Apply commits to" : "Branch"]: vault.commits_to
        ? el("code", {}, vault.commits_to)
        : "no branch",
      Commit: vault.commit ? el("code", {}, vault.commit.slice(0, 10)) : "none",
      "Last sync": when(vault.synced_at),
      Documents: grouped(vault.documents),
      "Text files": grouped(vault.text_files),
      Lines: grouped(vault.lines),
      Size: inBytes(vault.bytes),
    }),
    vault.skipped_files > 0 &&
      el(
        "details",
        { ontoggle },
        el("summary", {}, counted(vault.skipped_files, "skipped file")),
        skipped,
      ),
  );
}
