// Hits, grouped by bead or document; and ranked results, which are never mixed with them.

import { citation, documentAddress, todaysUri, versionOf } from "./documents.js";
import { copyButton, counted, el, marked, notice, someOf } from "./dom.js";
import { fromAddress, toAddress } from "./options.js";

const SUMMED = 200;

// FNV-1a of a piece of a line: enough to find the line again after its document has changed.
export const checksum = (text, from = 0) =>
  Array.from(text.slice(0, 2 * (from + SUMMED)))
    .slice(from, from + SUMMED)
    .reduce((sum, char) => Math.imul(sum ^ char.codePointAt(0), 16777619) >>> 0, 2166136261)
    .toString(36);

// Ranked search goes by stems, so a word is marked whatever its ending.
export function wordSpans(text, words) {
  if (!words.length) return [];
  const fold = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const stems = words.map((word) => fold(word).replace(/(?<=...)(ing|ed|ies|es|[sey])$/, ""));
  const isWanted = (word) =>
    stems.some((stem) =>
      stem.length < 4
        ? new RegExp(`^${stem.replace(/\W/g, "\\$&")}(e?s|e|ed|ing|y|ies)?$`).test(word)
        : word.startsWith(stem),
    );
  const spans = [];
  let at = 0;
  for (const [n, piece] of text.split(/([\p{L}\p{N}\p{M}]+)/u).entries()) {
    const end = at + Array.from(piece).length;
    if (n % 2 && isWanted(fold(piece))) spans.push([at, end]);
    at = end;
  }
  return spans;
}

// The options by which a document's view finds a search's matches again.
export const matchingOf = (query) => ({
  pattern: query.pattern,
  ...fromAddress(toAddress(query), "main", "more"),
});

/**
 * A hit's lines, since a wrapped one has several. Of a long line the server sends only a window,
 * and `from` says where in the line that begins.
 */
export function linesOf(match) {
  let start = 0;
  return match.text.split("\n").map((text, index) => {
    const [first, end] = [start, start + Array.from(text).length];
    start = end + 1;
    const spans = match.spans
      .map(([from, to]) => [Math.max(from, first) - first, Math.min(to, end) - first])
      .filter(([from, to]) => from < to || (from === to && index === 0));
    const from = index === 0 ? match.col - 1 - (match.spans[0]?.[0] ?? 0) : 0;
    return { line: match.line + index, text, spans, from };
  });
}

// The spans of two hits on one line, in order and with none twice.
export const joinedSpans = (some, others) =>
  [...some, ...others]
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .filter((span, n, all) => n === 0 || span[0] >= all[n - 1][1]);

export function hitList(query) {
  const matching = matchingOf(query);
  const node = el("div");
  const beads = new Map();
  const documents = new Map();

  function card(result) {
    const { bead } = result;
    if (!bead) return node.appendChild(el("section", { class: "card" }));
    const key = `${result.vault} ${bead.guid}`;
    if (!beads.has(key)) {
      const title = el(
        "h2",
        { class: "bead" },
        bead.slug,
        el("span", { class: "muted" }, ` (${bead.guid.slice(0, 8)}) · ${result.vault}`),
      );
      beads.set(key, node.appendChild(el("section", { class: "card" }, title)));
    }
    return beads.get(key);
  }

  // Returns the first new hit's link, and whether a document that continues from the last page
  // has changed in between.
  function add(page) {
    let link, hasChanged;
    for (const result of page) {
      if (!documents.has(result.uri)) {
        const shown = {
          lines: el("div", { class: "lines" }),
          rows: new Map(),
          hash: result.content_hash,
        };
        card(result).append(heading(result, matching), shown.lines);
        documents.set(result.uri, shown);
      }
      hasChanged ||= documents.get(result.uri).hash !== result.content_hash;
      const first = addLines(documents.get(result.uri), result, matching);
      link ??= first;
    }
    return { link, hasChanged };
  }

  return { node, add };
}

function heading(result, matching) {
  const { bead } = result;
  return el(
    "div",
    { class: "file" },
    el(
      bead ? "h3" : "h2",
      {},
      !bead && el("span", { class: "muted" }, `${result.vault} / `),
      el("a", { href: documentAddress(result.uri, matching) }, bead ? bead.label : result.path),
    ),
    el("span", { class: "muted title" }, !result.path.endsWith(result.title) && result.title),
    versionOf(result) &&
      el("span", { class: "chip past" }, `as of ${versionOf(result).slice(0, 10)}`),
    el("span", { class: "muted count" }, counted(result.total_matches, "line")),
    copyButton("Copy URI", result.uri),
  );
}

// Each line is shown once, though it may be one hit's context, the end of another and the start of
// a third, and though those may come on different pages.
function addLines(shown, result, matching) {
  const changed = new Set();

  function merge(line) {
    const known = shown.rows.get(line.line);
    if (known && !line.spans) return;
    const isSameText = known?.spans && known.text === line.text;
    const spans = isSameText ? joinedSpans(known.spans, line.spans) : line.spans;
    shown.rows.set(line.line, { ...known, ...line, spans });
    changed.add(line.line);
  }

  for (const match of result.matches) {
    const [first, ...rest] = linesOf(match);
    for (const line of [{ ...first, match }, ...rest, ...(match.context ?? [])]) merge(line);
  }
  for (const number of [...changed].sort((a, b) => a - b)) {
    shown.first ??= number;
    const row = shown.rows.get(number);
    const hasGap = number > shown.first && !shown.rows.has(number - 1);
    const node = drawRow(row, hasGap, result, matching);
    row.node ? row.node.replaceWith(node) : shown.lines.append(node);
    row.node = node;
  }
  return shown.rows.get(result.matches[0]?.line)?.node.querySelector("a");
}

function drawRow({ line, text, spans, from, match }, hasGap, result, matching) {
  // Where the line is, and enough to find it again in another version of its document.
  const place = match && { line, sum: checksum(text), ...(from && { from }), ...matching };
  const number = match
    ? el(
        "a",
        {
          class: "number",
          href: documentAddress(result.uri, place),
          "data-key": `${result.uri} ${line}`,
          title: match.section || null,
        },
        `${line}`,
      )
    : el("span", { class: "number" }, `${line}`);
  return el(
    "div",
    { class: `line ${spans ? "hit" : "context"}${hasGap ? " gap" : ""}` },
    number,
    el("code", {}, spans ? marked(text, spans) : text),
    match && "commit" in match && blameOf(match, result, place),
    match &&
      copyButton("Cite", citation(result, line, match.text, match.spans), `Cite line ${line}`),
  );
}

function blameOf({ commit, author, date }, result, place) {
  if (!commit) return el("span", { class: "muted blame" }, "uncommitted");
  return el(
    "a",
    {
      class: "blame",
      href: documentAddress(todaysUri(result), { ...place, blame: commit }),
      title: `Open the document as of ${commit.slice(0, 10)}`,
    },
    `${author}, ${date.slice(0, 10)}`,
  );
}

export function rankedList({ query, total, results, corrections = {} }) {
  if (!results.length) return notice("hint", "No document is close to those words either.");
  const corrected = Object.entries(corrections).map(
    ([typed, word]) => ` Reading ${typed} as ${word}.`,
  );
  const words = [...(query.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []), ...Object.values(corrections)];
  const count = someOf(results.length, total, "document");
  const lit = (text) => marked(text, wordSpans(text, words));
  return el(
    "section",
    { class: "card ranked" },
    el(
      "h2",
      { class: "bead" },
      "Ranked results",
      el("span", { class: "muted" }, ` · ${count} · not exact matches.`, corrected),
    ),
    el(
      "ol",
      {},
      results.map((result) =>
        el(
          "li",
          {},
          el(
            "a",
            {
              href: documentAddress(result.uri, {
                line: result.line,
                sum: checksum(result.text),
                words,
              }),
              "data-key": result.uri,
            },
            lit(result.title),
          ),
          el("span", { class: "muted" }, ` ${result.vault} / ${result.path}`),
          el("code", {}, lit(result.text.trim())),
        ),
      ),
    ),
  );
}
