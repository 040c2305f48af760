// One document, opened at a line, with the words that were searched for marked.

import { api, ifNotFound } from "./api.js";
import { citation, documentAddress, todaysUri, versionOf } from "./documents.js";
import {
  address,
  button,
  copyButton,
  counted,
  el,
  failure,
  fill,
  marked,
  notice,
  when,
} from "./dom.js";
import { checksum, joinedSpans, linesOf, wordSpans } from "./hits.js";
import { fromAddress } from "./options.js";
import { stayAt } from "./place.js";
import { causeOf } from "./wording.js";

const [PAGE, EARLIER, MOST_HIT_PAGES] = [2000, 1000, 10];

// The search's hits in this file by line, each with its spans counted from the line's start.
// The line on which one begins also has the `match`, which may go on over more lines.
async function hitsIn(file, parameters, signal) {
  const hits = new Map();
  const glob = `/${file.path.replace(/[\\*?[\]{}! ]/g, "\\$&")}`;
  const body = {
    ...fromAddress(parameters, "main", "more"),
    pattern: parameters.get("q"),
    vault: file.vault,
    at: versionOf(file) && file.current_commit,
    glob,
    include_text_files: true,
    cursor: null,
  };
  for (let pages = 0; body.pattern && pages < MOST_HIT_PAGES; pages++) {
    const reply = await api("grep", { body, signal });
    for (const match of reply.results
      .filter((result) => result.content_hash === file.content_hash)
      .flatMap((result) => result.matches)) {
      for (const { line, text, spans, from } of linesOf(match)) {
        const known = hits.get(line);
        const shifted = spans.map((span) => span.map((at) => at + from));
        hits.set(line, {
          text,
          spans: joinedSpans(known?.spans ?? [], shifted),
          match: line === match.line ? match : known?.match,
        });
      }
    }
    body.cursor = reply.next_cursor;
    if (!body.cursor) break;
  }
  return hits;
}

function textsOf({ content }) {
  // In a file that has no LF, CR ends a line.
  const texts = content.split(content.includes("\n") ? /\r?\n/ : "\r");
  return texts.at(-1) ? texts : texts.slice(0, -1);
}

// Blame names a commit, at which the document may have had another path.
async function blamedUri(uri, commit, signal) {
  const { history } = await api(`history${address({ uri, limit: 1000 })}`, { signal });
  return history.find((entry) => entry.commit === commit)?.uri ?? `${uri}@${commit}`;
}

// Says that this is the past. The commit's date is added when it is known, and is not essential.
function pastBanner(file, signal) {
  const date = el("span");
  const asked = address({ uri: todaysUri(file), commit: file.current_commit });
  api(`diff${asked}`, { signal }).then(
    (commit) => fill(date, commit.date && `, of ${when(commit.date)}`),
    () => {},
  );
  return notice(
    "past",
    el("strong", {}, "This is a past version: "),
    "commit ",
    el("code", {}, file.current_commit.slice(0, 10)),
    date,
    ". ",
    el("a", { href: documentAddress(todaysUri(file)) }, "Open today's version"),
  );
}

export async function documentView(root, { parameters, signal }) {
  const [named, blame] = [parameters.get("uri") ?? "", parameters.get("blame")];
  const uri = blame ? await blamedUri(named, blame, signal) : named;
  const version = parameters.get("at");
  const asked = Math.max(0, Number.parseInt(parameters.get("line"), 10) || 0);
  const read = (start_line, end_line = start_line + PAGE - 1) =>
    api(`documents${address({ uri, start_line, end_line, ...(version && { version }) })}`, {
      signal,
    });
  let file = await read(1).catch(ifNotFound("It may have been moved or deleted: search again."));
  const remarks = el("div");
  if (versionOf(file)) remarks.append(pastBanner(file, signal));
  const hits = await hitsIn(file, parameters, signal).catch((error) => {
    signal.throwIfAborted();
    remarks.append(notice("warning", `The matches are not marked. ${causeOf(error)}`));
    return new Map();
  });

  async function reach(line) {
    const isShown = () =>
      line > file.total_lines || (file.start_line <= line && line <= file.end_line);
    if (line && !isShown()) file = await read(Math.max(1, line - 50));
    if (line && !isShown()) file = await read(line);
  }

  await reach(asked);
  let wanted = asked;
  // `sum` is the checksum of the line when the link was made. If the document has changed since,
  // open the nearest line with that checksum.
  if (asked && parameters.has("sum")) {
    // Of a long line, the sum is that of the window that the search showed, which began at `from`.
    const from = Number(parameters.get("from")) || 0;
    const known = [
      ...[...hits].map(([line, hit]) => [line, checksum(hit.text)]),
      ...textsOf(file).map((text, n) => [file.start_line + n, checksum(text, from)]),
    ];
    const same = known.filter(([, sum]) => sum === parameters.get("sum")).map(([line]) => line);
    wanted = same.sort((a, b) => Math.abs(a - asked) - Math.abs(b - asked))[0] ?? 0;
    // In the version that blame names, the line may well have had another number.
    if (wanted !== asked && !blame) {
      const change = wanted
        ? `line ${asked} is now line ${wanted}`
        : `what line ${asked} said is no longer there`;
      remarks.append(notice("warning", `The document has changed since the search: ${change}.`));
    }
    await reach(wanted);
  } else if (asked > file.total_lines)
    remarks.append(
      notice(
        "warning",
        `There is no line ${asked}: the document has ${counted(file.total_lines, "line")}.`,
      ),
    );

  const lines = el("div", { class: "lines" });
  const cite = el("span");
  const [above, below] = [el("div", { class: "more" }), el("div", { class: "more" })];
  const spansOf = (line, text) =>
    hits.get(line)?.spans ?? wordSpans(text, parameters.getAll("words"));

  function choose(row) {
    const [line, text] = [+row.dataset.line, row.lastChild.textContent];
    const { match } = hits.get(line) ?? {};
    const isWrapped = match?.end_line > line;
    for (const old of lines.querySelectorAll(".chosen, .continued"))
      old.classList.remove("chosen", "continued");
    row.classList.add("chosen");
    for (let next = row.nextSibling; next?.dataset.line <= match?.end_line; next = next.nextSibling)
      next.classList.add("continued");
    parameters.delete("from");
    parameters.set("line", line);
    parameters.set("sum", checksum(text));
    stayAt(`?${parameters}`);
    const quoted = isWrapped ? match : { text, spans: spansOf(line, text) };
    const label = isWrapped ? `Cite lines ${line}–${match.end_line}` : `Cite line ${line}`;
    fill(cite, copyButton(label, citation(file, line, quoted.text, quoted.spans)));
  }

  const rows = (part) =>
    textsOf(part).map((text, index) =>
      el(
        "div",
        { class: "line", "data-line": part.start_line + index },
        button(`${part.start_line + index}`, (event) => choose(event.target.parentNode), {
          class: "number",
          tabindex: "-1",
        }),
        el("code", {}, marked(text, spansOf(part.start_line + index, text))),
      ),
    );

  function offer(place, label, load, add) {
    fill(
      place,
      button(label, async (event) => {
        event.target.disabled = true;
        try {
          const parts = await load();
          if (parts.some((part) => part.content_hash !== file.content_hash))
            fill(place, notice("warning", "The document has changed. Reload the page."));
          else add(parts);
        } catch (error) {
          event.target.disabled = false;
          if (!signal.aborted) fill(place, failure(error), event.target);
        }
      }),
    );
  }

  // A reply may stop short of `end` at its size limit, so read on until there is no gap.
  async function readAll(start, end) {
    const part = await read(start, end);
    return part.end_line < Math.min(end, part.total_lines)
      ? [part, ...(await readAll(part.end_line + 1, end))]
      : [part];
  }

  function addBelow([part]) {
    lines.append(...rows(part));
    fill(below);
    if (part.end_line < part.total_lines)
      offer(below, "Show later lines", async () => [await read(part.end_line + 1)], addBelow);
  }

  function offerEarlier(start) {
    fill(above);
    if (start > 1)
      offer(
        above,
        "Show earlier lines",
        () => readAll(Math.max(1, start - EARLIER), start - 1),
        addAbove,
      );
  }

  function addAbove(parts) {
    const anchor = lines.firstElementChild;
    const before = anchor.getBoundingClientRect().top;
    lines.prepend(...parts.flatMap(rows));
    offerEarlier(parts[0].start_line);
    scrollBy(0, anchor.getBoundingClientRect().top - before);
    body.focus({ preventScroll: true });
  }

  function step(event) {
    const way = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    const row =
      way &&
      (lines.querySelector(".chosen")?.[way] ??
        (!lines.querySelector(".chosen") && lines.firstChild));
    if (!row) return;
    event.preventDefault();
    choose(row);
    row.scrollIntoView({ block: "nearest" });
  }

  document.title = `${file.title}${versionOf(file) ? " (past version)" : ""} · bead-grep`;
  addBelow([file]);
  offerEarlier(file.start_line);
  const body = el(
    "div",
    { tabindex: "0", role: "group", "aria-label": "Lines; arrow keys choose one", onkeydown: step },
    lines,
  );
  fill(
    root,
    el("h1", {}, file.title),
    el(
      "section",
      { class: "card document" },
      el(
        "div",
        { class: "pinned" },
        el(
          "div",
          { class: "file" },
          el("h2", {}, el("span", { class: "muted" }, `${file.vault} / `), file.path),
          el("span", { class: "muted title" }, counted(file.total_lines, "line")),
          cite,
          copyButton("Copy URI", file.uri),
        ),
        remarks,
      ),
      above,
      body,
      below,
    ),
  );
  const row = lines.querySelector(`[data-line="${wanted}"]`);
  if (row) {
    choose(row);
    body.focus({ preventScroll: true });
    (row.querySelector("mark") ?? row).scrollIntoView({ block: "center" });
  }
}
