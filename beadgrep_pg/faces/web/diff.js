// One file's diff, with the changed words marked, and a tick box for each hit.

import { button, counted, el, fill, marked } from "./dom.js";

// Comparing two lines by words is quadratic. Past this many pairs, no words are marked.
const MAX_CELLS = 250000;
const KINDS = { "+": "added", "-": "removed", " ": "context" };

// Draws `atOnce` blocks at a time, with a button for the next.
export function diffLines(hunks, hits, choice, atOnce) {
  const [blocks, node, redraws] = [blocksOf(hunks, hits), el("div", { class: "lines" }), []];

  function showMore() {
    const made = blocks.splice(0, atOnce).map((block) => drawBlock(block, choice, redraws));
    node.append(...made);
    if (blocks.length) {
      const rest = counted(
        blocks.reduce((sum, block) => sum + block.rows.length, 0),
        "more line",
      );
      const more = el(
        "div",
        { class: "more" },
        button(`Show more of this diff (${rest})`, () => {
          more.remove();
          showMore()
            .map((each) => each.querySelector("input"))
            .find(Boolean)
            ?.focus();
        }),
      );
      node.append(more);
    }
    return made;
  }

  showMore();
  return {
    node,
    redraw() {
      for (const redraw of redraws) redraw();
    },
  };
}

// Splits a diff into blocks, each with its hits. A block is one unchanged line, or some removed
// lines with the lines that take their place.
function blocksOf(hunks, hits) {
  // `gap` marks the first row of each later hunk, where lines were left out above it.
  const rows = hunks.flatMap((lines, hunk) =>
    lines.map((line, n) => ({ ...line, spans: [], gap: hunk > 0 && n === 0 })),
  );
  // A run of n removed and then n added lines is shown as n pairs, unless a hit spans lines.
  const isByLine = !hits.some((hit) => (hit.old + hit.new).includes("\n"));
  const runs = [
    ...rows
      .map((row) => row.sign)
      .join("")
      .matchAll(/ |(-*)(\+*)/g),
  ].flatMap((run) => {
    const [some, size] = [rows.slice(run.index, run.index + run[0].length), run[1]?.length];
    const isPaired = size && size === run[2].length && isByLine;
    return isPaired
      ? some.slice(0, size).map((row, n) => [row, some[n + size]])
      : some.length
        ? [some]
        : [];
  });
  let taken = 0;
  return runs.map((some, index) => {
    const [first, last] = [
      taken,
      index === runs.length - 1 ? Infinity : some.findLast((row) => row.sign !== "+")?.number,
    ];
    while (hits[taken]?.line <= last) taken++;
    return { rows: some, hits: hits.slice(first, taken) };
  });
}

const drawRow = (row) =>
  el(
    "div",
    { class: `line ${KINDS[row.sign]}${row.gap ? " gap" : ""}` },
    el("span", { class: "number" }, `${row.number}`),
    el("span", { class: "sign" }, row.sign),
    el("code", {}, marked(row.text, row.spans)),
  );

function drawBlock({ rows, hits }, choice, redraws) {
  const [removed, added] = ["-", "+"].map((sign) => rows.filter((row) => row.sign === sign));
  const isPair = removed.length === 1 && added.length === 1;
  // Where the hits explain the whole change, the lines follow the tick boxes.
  const isLive =
    isPair && hits.length && withHits(removed[0], added[0], hits).at(-1).text === added[0].text;
  if (!isLive && removed.length === added.length) {
    for (const [n, row] of removed.entries()) markChangedWords(row, added[n]);
  }
  if (!hits.length) return el("div", {}, rows.map(drawRow));
  const lines = el("div");
  const boxes = hits.map((hit) =>
    el("input", {
      type: "checkbox",
      "data-key": hit.id,
      onchange: ({ target }) => choice.tick([hit], target.checked),
    }),
  );
  const ticks = hits.map((hit, n) =>
    el(
      "label",
      { class: "tick" },
      boxes[n],
      el("span", { class: "muted" }, `${hit.line}:${hit.col}`),
      el("code", {}, `${brief(hit.old)} → ${brief(hit.new)}`),
    ),
  );
  let drawn;

  function redraw() {
    const wanted = hits.filter(choice.isWanted);
    const state = wanted.map((hit) => hit.id).join();
    if (drawn === state) return;
    drawn = state;
    for (const [n, hit] of hits.entries()) boxes[n].checked = choice.isWanted(hit);
    fill(lines, (isLive ? withHits(removed[0], added[0], wanted) : rows).map(drawRow));
    lines.classList.toggle("declined", !isLive && !wanted.length);
  }

  redraws.push(redraw);
  redraw();
  return el("div", {}, lines, el("div", { class: "ticks" }, ticks));
}

const brief = (text) => (text ? Array.from(text.replaceAll("\n", "⏎")).slice(0, 60).join("") : "∅");

// The rows of one line, if only these of its hits are replaced.
function withHits(before, after, hits) {
  if (!hits.length) return [{ ...before, sign: " " }];
  const [characters, removedSpans, addedSpans, pieces] = [Array.from(before.text), [], [], []];
  let [position, shift] = [0, 0];
  for (const hit of hits) {
    const [start, oldSize, newSize] = [
      hit.col - 1,
      Array.from(hit.old).length,
      Array.from(hit.new).length,
    ];
    pieces.push(characters.slice(position, start).join(""), hit.new);
    position = start + oldSize;
    removedSpans.push([start, position]);
    addedSpans.push([start + shift, start + shift + newSize]);
    shift += newSize - oldSize;
  }
  return [
    { ...before, spans: removedSpans },
    { ...after, text: pieces.join("") + characters.slice(position).join(""), spans: addedSpans },
  ];
}

// Marks the words of each row that are not in the two rows' longest common subsequence.
function markChangedWords(before, after) {
  const [a, b] = [before, after].map((row) => row.text.match(/[\p{L}\p{N}\p{M}]+|./gsu) ?? []);
  if (a.length * b.length > MAX_CELLS) return;
  const shared = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--)
      shared[i][j] =
        a[i] === b[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
  }
  const sides = [
    { row: before, words: a, index: 0, at: 0 },
    { row: after, words: b, index: 0, at: 0 },
  ];
  const pass = (side, differs) => {
    const end = side.at + Array.from(side.words[side.index++]).length;
    const last = side.row.spans.at(-1);
    if (differs && last?.[1] === side.at) last[1] = end;
    else if (differs) side.row.spans.push([side.at, end]);
    side.at = end;
  };
  for (
    let [i, j] = [0, 0];
    i < a.length || j < b.length;
    [i, j] = sides.map((side) => side.index)
  ) {
    if (a[i] === b[j]) for (const side of sides) pass(side, false);
    else
      pass(
        sides[j === b.length || (i < a.length && shared[i + 1][j] >= shared[i][j + 1]) ? 0 : 1],
        true,
      );
  }
}
