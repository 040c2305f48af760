// One search's results: its pages of hits, or ranked results where there are none.

import { api } from "./api.js";
import { button, counted, el, failure, fill, missedByWrapping, notice, warnings } from "./dom.js";
import { hitList, rankedList } from "./hits.js";
import { remember } from "./place.js";
import { worded } from "./wording.js";

const CUTS = {
  snippet_byte_limit: "long lines are cut",
  per_resource_match_limit: "some documents have more",
  per_resource_snippet_byte_limit: "some documents have more",
};
const [RANKED, MOST_RANKED] = [20, 1000];

// `wanted` has how many pages, or ranked results, were open when the view was left.
export async function showResults({ summary, results }, query, wanted, signal, { onReply, again }) {
  const ask = (more) => api("grep", { body: { ...query, context: 1, ...more }, signal });
  const began = performance.now();
  const first = await ask();
  const milliseconds = Math.round(performance.now() - began);
  const [list, footer, changed] = [hitList(query), el("div", { class: "more" }), el("div")];
  let [shown, pages, cursor] = [0, 0, null];
  onReply();

  function add(reply) {
    const { link, hasChanged } = list.add(reply.results);
    [shown, pages, cursor] = [shown + reply.returned_matches, pages + 1, reply.next_cursor];
    const isStale =
      hasChanged ||
      reply.total_matches !== first.total_matches ||
      reply.total_docs !== first.total_docs;
    if (isStale)
      fill(
        changed,
        notice(
          "warning",
          "Documents have changed since the first page. " +
            "The totals are new, but the earlier hits may not be. ",
          button("Search again", again),
        ),
      );
    const lines = counted(reply.total_matches, "matching line");
    const cuts = new Set((reply.truncation?.reasons ?? []).map((reason) => CUTS[reason]));
    const parts = [
      `${milliseconds}\u00a0ms`,
      cursor && `showing ${shown.toLocaleString("en")}`,
      reply.skipped_matches && `${reply.skipped_matches} skipped`,
      ...cuts,
    ];
    fill(
      summary,
      el("strong", {}, `${lines} in ${counted(reply.total_docs, "document")}`),
      el(
        "span",
        { class: "muted" },
        parts.filter(Boolean).map((part) => ` · ${part}`),
      ),
    );
    fill(footer, cursor && control("Load more", more));
    return link;
  }

  function control(label, load) {
    const node = button(label, async () => {
      node.disabled = true;
      try {
        (await load())?.focus({ preventScroll: true });
      } catch (error) {
        node.disabled = false;
        if (!signal.aborted) fill(footer, failure(error), node);
      }
    });
    return node;
  }

  async function more() {
    const link = add(await ask({ cursor }));
    remember({ pages });
    return link;
  }

  async function rank(limit, from = 0) {
    const { ranked = { results: [] } } = await ask({ then_ranked: true, limit });
    const hasMore = ranked.total > limit && limit < MOST_RANKED;
    fill(
      footer,
      rankedList(ranked),
      hasMore && control("Load more", () => rank(Math.min(limit * 3, MOST_RANKED), limit)),
    );
    remember({ ranked: limit });
    return footer.querySelectorAll("a")[from];
  }

  add(first);
  fill(
    results,
    warnings(first),
    first.total_docs
      ? missedByWrapping(first)
      : first.hint && notice("hint", whyNothing(first, query)),
    list.node,
    changed,
    footer,
  );
  if (!first.total_docs)
    fill(
      footer,
      el("p", {}, "No line holds exactly that."),
      control("Show ranked results", () => rank(RANKED)),
    );
  while (cursor && pages < wanted.pages) await more();
  if (wanted.ranked && !first.total_docs) await rank(wanted.ranked);
}

// The hint of a search with no hits. If the scope is empty, it names the fields that narrow it.
function whyNothing(reply, query) {
  const set = Object.entries({
    collection: "Collection",
    glob: "Globs",
    bead: "Bead",
    kind: "Kind",
  }).filter(([name]) => query[name]);
  const named = set
    .map(([name, label]) => `${label} “${[query[name]].flat().join(", ")}”`)
    .join(" and ");
  const empty_scope = () =>
    `No document is in scope: check ${named || "the vault"}, or turn on Text files.`;
  return worded(reply, "hint", { empty_scope }).join(" ");
}
