// The search form, which lives in the address, and the calls that it makes.

import { api, mayWrite } from "./api.js";
import { button, counted, el, failure, fill, notice, warnings } from "./dom.js";
import { hitList, rankedList } from "./hits.js";
import { replacePanel } from "./replace.js";

const SWITCHES = { regex: "Regex", case_sensitive: "Match case", word: "Whole word", include_text_files: "Text files" };
const CUTS = {
  snippet_byte_limit: "long lines are cut",
  per_resource_match_limit: "some documents have more",
  per_resource_snippet_byte_limit: "some documents have more",
};
const PAUSE_MS = 120;

export function searchView(root, { parameters, session, signal }) {
  const form = searchForm(parameters, session.vaults);
  const summary = el("p", { class: "summary", role: "status" });
  const results = el("div", { id: "results" });
  const panel = session.vaults.some(mayWrite) && replacePanel(session, () => asked(form), results, search);
  let running = new AbortController();
  let timer;

  async function search() {
    clearTimeout(timer);
    running.abort();
    running = new AbortController();
    const stop = AbortSignal.any([signal, running.signal]);
    if (stop.aborted) return;
    const filled = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(filled)}`);
    const query = { ...asked(form), context: 1 };
    document.title = query.pattern ? `${query.pattern} · bead-grep` : "bead-grep";
    if (!query.pattern) {
      fill(summary);
      return fill(results, welcome(session.vaults)).removeAttribute("aria-busy");
    }
    results.setAttribute("aria-busy", "true");
    const began = performance.now();
    try {
      const reply = await api("grep", { body: query, signal: stop });
      showReply({ summary, results }, query, reply, performance.now() - began, stop);
    } catch (error) {
      if (stop.aborted) return;
      fill(summary);
      fill(results, failure(error));
    }
    results.removeAttribute("aria-busy");
  }

  form.addEventListener("input", () => {
    running.abort();
    if (panel) panel.forget();
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  root.addEventListener("keydown", (event) => walk(event, [form.q, ...results.querySelectorAll("a.number")]));
  fill(root, el("h1", { class: "unseen" }, "Search"), form, panel && panel.node, summary, results, panel && panel.review);
  form.q.focus();
  return search();
}

function searchForm(parameters, vaults) {
  const text = (name, more) => el("input", { name, value: parameters.get(name), autocomplete: "off", spellcheck: "false", autocapitalize: "off", ...more });
  const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);
  const choice = (name, all, values) => {
    const chosen = parameters.get(name);
    // A shared address may name a vault that this reader lacks: that is an error, not "all vaults".
    const listed = chosen && !values.includes(chosen) ? [...values, chosen] : values;
    return el("select", { name }, el("option", { value: "" }, all), listed.map((value) => el("option", { selected: value === chosen }, value)));
  };
  const collections = [...new Set(vaults.flatMap((vault) => vault.collections))].slice(0, 1000);
  return el("form", { role: "search", class: "card search" },
    el("div", { class: "row" },
      text("q", { id: "q", type: "search", "aria-label": "Search for", placeholder: "Search for exact text   ( / )" }),
      el("div", { class: "switches" }, Object.entries(SWITCHES).map(([name, label]) =>
        el("label", { class: "switch" }, el("input", { type: "checkbox", name, value: "1", checked: parameters.has(name) }), label)))),
    el("div", { class: "scopes" },
      field("Vault", choice("vault", "All vaults", vaults.map((vault) => vault.name))),
      field("Collection", text("collection", { list: "collections", placeholder: "Any folder" })),
      field("Bead", text("bead", { placeholder: "Slug or GUID" })),
      field("Kind", choice("kind", "Any kind", ["notes", "chats", "skills", "other"]))),
    el("datalist", { id: "collections" }, collections.map((value) => el("option", { value }))),
    el("button", { hidden: true }, "Search"));
}

function asked(form) {
  const query = {};
  for (const [name, value] of new FormData(form)) if (value) query[name === "q" ? "pattern" : name] = name in SWITCHES || value;
  return query;
}

function showReply({ summary, results }, query, first, milliseconds, signal) {
  const list = hitList(first.results);
  const footer = el("div", { class: "more" });
  const totals = `${counted(first.total_matches, "matching line")} in ${counted(first.total_docs, "document")}`;
  let shown = 0;

  function account(reply) {
    shown += reply.returned_matches;
    const cuts = new Set((reply.truncation?.reasons ?? []).map((reason) => CUTS[reason]).filter(Boolean));
    const parts = [`${Math.round(milliseconds)} ms`, shown < first.total_matches && `showing ${shown.toLocaleString("en")}`, ...cuts];
    fill(summary, el("strong", {}, totals), el("span", { class: "muted" }, parts.filter(Boolean).map((part) => ` · ${part}`)));
    fill(footer, reply.next_cursor && button("Load more", (event) => more(reply.next_cursor, event.target)));
  }

  async function more(cursor, control) {
    control.disabled = true;
    try {
      const reply = await api("grep", { body: { ...query, cursor }, signal });
      list.add(reply.results)?.focus({ preventScroll: true });
      account(reply);
    } catch (error) {
      control.disabled = false;
      if (!signal.aborted) fill(footer, failure(error), control);
    }
  }

  async function rank() {
    try {
      fill(footer, rankedList((await api("grep", { body: { ...query, then_ranked: true }, signal })).ranked ?? { results: [] }));
    } catch (error) {
      if (!signal.aborted) fill(footer, failure(error));
    }
  }

  account(first);
  fill(results, warnings(first), !first.total_docs && first.hint && notice("hint", plainHint(first.hint)), list.node, footer);
  if (!first.total_docs) fill(footer, el("p", {}, "No line holds exactly that."), button("Show ranked results", rank));
}

// The server's hints name flags and arguments; here those are switches.
const plainHint = (hint) => hint
  .replace("add --all (include_text_files)", "turn on Text files")
  .replace("set regex (drop -F)", "turn on Regex")
  .replace("add -F (unset regex)", "turn off Regex");

function welcome(vaults) {
  const documents = vaults.reduce((sum, vault) => sum + vault.documents, 0);
  if (!vaults.length) return notice("hint", "You can read no vault yet. The operator adds one with bead-vault add, and opens it to you with bead-vault grant.");
  return el("p", { class: "more muted" }, `Every line of ${counted(documents, "document")} in ${counted(vaults.length, "vault")}, as it is now. Arrow keys move between hits.`);
}

function walk(event, stops) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const at = stops.indexOf(event.target);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
