// The documents that pass the filters, for when there is no word to search for.

import { api } from "./api.js";
import { documentAddress, placeOf } from "./documents.js";
import { button, counted, el, failure, fill, longTable, warnings } from "./dom.js";
import { OPTIONS } from "./option_table.js";

const NARROWING = OPTIONS.filter(({ group }) => ["scope", "filter"].includes(group));
// These say which lines are hits, and here none is.
const ABOUT_HITS = ["invert", "skip", "only", "blame", "since", "until"];

export const hasFilters = (query) =>
  !query.history && (query.kind || NARROWING.some(({ name }) => query[name]));

export async function showFiltered({ summary, results }, query, _wanted, signal, { onReply }) {
  // A search needs a pattern, so ask for the documents that lack a word that none can have. The
  // other options stay, since they say how the filters' own patterns are read.
  const pattern = `none${crypto.getRandomValues(new Uint32Array(4)).join("")}`;
  const options = Object.entries(query).filter(([name]) => !ABOUT_HITS.includes(name));
  const body = { ...Object.fromEntries(options), pattern, files_without_match: true };
  const first = await api("grep", { body, signal });
  const [list, footer] = [el("div"), el("div", { class: "more" })];
  onReply();

  function add({ files, next_cursor: cursor }) {
    const rows = longTable("Documents", ["Document"], files, (uri) => {
      const { vault, path } = placeOf(uri, query.at);
      const link = el("a", { href: documentAddress(uri), "data-key": uri }, path);
      return [[el("span", { class: "muted" }, `${vault} / `), link]];
    });
    if (files.length) list.append(el("div", { class: "card" }, rows));
    const more = button("Load more", () => {
      more.disabled = true;
      api("grep", { body: { ...body, cursor }, signal }).then(add, (error) => {
        more.disabled = false;
        if (!signal.aborted) fill(footer, failure(error), more);
      });
    });
    fill(footer, cursor && more);
  }

  add(first);
  fill(
    summary,
    el("strong", {}, `${counted(first.n_files, "document")} in scope`),
    el("span", { class: "muted" }, " · type a word to search them"),
  );
  fill(results, warnings(first), list, footer);
}
