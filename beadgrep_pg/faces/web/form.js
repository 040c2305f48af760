// The search form, and the query that it stands for.

import { el, fill } from "./dom.js";
import { withOffers } from "./offers.js";
import { labelOf } from "./option_table.js";
import { controls, field, fromAddress, fromForm, textBox } from "./options.js";

const FOLDED = ["more", "filter", "past"];

export function searchForm(parameters, vaults) {
  const choice = (name, all, values) => {
    // An address may name several values, or one that this reader lacks. Offer that as a choice
    // too, or the form would silently widen the search to all of them.
    const chosen = [...new Set(parameters.getAll(name).filter(Boolean))].join(", ");
    const listed = chosen && !values.includes(chosen) ? [...values, chosen] : values;
    return el(
      "select",
      { name },
      el("option", { value: "" }, all),
      listed.map((value) => el("option", { selected: value === chosen }, value)),
    );
  };
  const collections = [...new Set(vaults.flatMap((vault) => vault.collections))].slice(0, 1000);
  const inForce = el("span", { class: "in-force" });
  const form = withOffers(
    el(
      "form",
      { role: "search", class: "card search" },
      el(
        "div",
        { class: "row" },
        textBox({
          name: "q",
          value: parameters.get("q"),
          id: "q",
          type: "search",
          "aria-label": "Search for",
          placeholder: "Search for exact text   ( / )",
        }),
        el("div", { class: "switches" }, controls(parameters, "main")),
      ),
      el(
        "div",
        { class: "scopes" },
        field(
          "Vault",
          choice(
            "vault",
            "All vaults",
            vaults.map((vault) => vault.name),
          ),
        ),
        controls(parameters, "scope"),
        field("Kind", choice("kind", "Any kind", ["notes", "chats", "skills", "other"])),
      ),
      el(
        "details",
        { open: Object.keys(fromAddress(parameters, ...FOLDED)).length > 0 },
        el("summary", {}, "More options", inForce),
        FOLDED.map((group) =>
          el("div", { class: `switches ${group}-options` }, controls(parameters, group)),
        ),
      ),
      el(
        "datalist",
        { id: "collections" },
        collections.map((value) => el("option", { value })),
      ),
      el("button", { hidden: true }, "Search"),
    ),
  );
  const showInForce = () => fill(inForce, chipsOf(fromForm(form, ...FOLDED)));
  form.addEventListener("input", showInForce);
  showInForce();
  return form;
}

// What is set under More options, to show while that is folded.
const chipsOf = (chosen) =>
  Object.entries(chosen).map(([name, value]) => {
    const label = labelOf(name);
    const text = value === true ? label : `${label}: ${[value].flat().join(", ")}`;
    return el("span", { class: "chip" }, text);
  });

/** @returns {Record<string, any>} The API's arguments for what the form holds. */
export function asked(form, vaults) {
  /** @type {Record<string, any>} */
  const query = {
    ...(form.q.value && { pattern: form.q.value }),
    ...fromForm(form, "main", "scope", ...FOLDED),
  };
  for (const name of ["vault", "kind"])
    if (form[name].value) query[name] = form[name].value.split(/, */);
  // Accept a bead as a citation writes it: my-bead (815840e8) · notes/02
  if (query.bead) query.bead = /\(([0-9a-f-]{8,36})\)/i.exec(query.bead)?.[1] ?? query.bead;
  if (query.collection)
    query.collection = asSpelt(
      query.collection,
      vaults.filter((vault) => query.vault?.includes(vault.name) ?? true),
    );
  return query;
}

// The collection in the case that the vaults have it in, if they have it in just one.
function asSpelt(typed, vaults) {
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const known = [...new Set(vaults.flatMap((vault) => vault.collections))].map((name) =>
    name.split("/"),
  );
  const above = [];
  for (const [depth, part] of typed.split("/").filter(Boolean).entries()) {
    const here = known
      .filter((parts) => above.every((name, n) => parts[n] === name))
      .map((parts) => parts[depth] ?? "");
    const alike = new Set(here.filter((name) => fold(name) === fold(part)));
    above.push(alike.size === 1 ? [...alike][0] : part);
  }
  return above.join("/");
}
