// A search of history: the commits that added or removed a matching line.

import { api } from "./api.js";
import { documentAddress } from "./documents.js";
import { button, counted, el, failure, fill, marked, notice, warnings, when } from "./dom.js";
import { matchingOf } from "./hits.js";
import { remember } from "./place.js";
import { worded } from "./wording.js";

export async function showHistory({ summary, results }, query, wanted, signal, { onReply }) {
  const first = await api("grep", { body: query, signal });
  const [list, footer] = [el("div"), el("div", { class: "more" })];
  let [pages, cursor] = [0, null];
  onReply();

  function add(reply) {
    [pages, cursor] = [pages + 1, reply.next_cursor];
    const cards = reply.commits.map((commit) => card(commit, matchingOf(query)));
    list.append(...cards);
    const lines = counted(reply.total_changes, "changed line");
    fill(summary, el("strong", {}, `${lines} in ${counted(reply.total_commits, "commit")}`));
    fill(
      footer,
      cursor &&
        button("Load more", async ({ target }) => {
          target.disabled = true;
          try {
            (await more())?.focus({ preventScroll: true });
          } catch (error) {
            target.disabled = false;
            if (!signal.aborted) fill(footer, failure(error), target);
          }
        }),
    );
    return cards[0]?.querySelector("a");
  }

  async function more() {
    const link = add(await api("grep", { body: { ...query, cursor }, signal }));
    remember({ pages });
    return link;
  }

  add(first);
  fill(
    results,
    warnings(first),
    !first.total_commits && first.hint && notice("hint", worded(first, "hint").join(" ")),
    list,
    footer,
  );
  while (cursor && pages < wanted.pages) await more();
}

const heading = ({ vault, path, bead }) =>
  el(
    "h3",
    {},
    el("span", { class: "muted" }, `${vault} / `),
    bead ? `${bead.slug} (${bead.guid.slice(0, 8)}) · ${bead.label}` : path,
  );

function card({ commit, author, date, subject, changes }, matching) {
  const line = ({ uri, line: number, change, text, spans }) => {
    const href = documentAddress(uri, { line: number, ...matching });
    return el(
      "div",
      { class: `line hit ${change}` },
      el(
        "a",
        { class: "number", href, "data-key": `${commit} ${uri} ${change} ${number}` },
        `${number}`,
      ),
      el("span", { class: "sign" }, change === "added" ? "+" : "-"),
      el("code", {}, marked(text, spans)),
    );
  };
  return el(
    "section",
    { class: "card" },
    el(
      "h2",
      { class: "bead" },
      subject,
      el("span", { class: "muted" }, ` · ${commit.slice(0, 10)} · ${author} · ${when(date)}`),
    ),
    [...Map.groupBy(changes, (change) => change.path).values()].map((some) => [
      el("div", { class: "file" }, heading(some[0])),
      el("div", { class: "lines" }, some.map(line)),
    ]),
  );
}
