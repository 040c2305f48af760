// One file's diff, with the changed words marked, and a tick box for each hit.

import { brief, button, counted, el, fill, marked } from "./dom.js";

// Comparing two lines by words is quadratic. Past this many pairs, no words are marked.
const MAX_CELLS = 250000;
const KINDS = { "+": "added", "-": "removed", " ": "context" };

// The rows of a diff, and as context the other old lines that an earlier diff of that file had.
export function withContext(rows, earlier) {
  const oldLines = (some) => some.filter((row) => row.sign !== "+");
  const present = new Set(oldLines(rows).map((row) => row.number));
  const missing = oldLines(earlier)
    .filter((row) => !present.has(row.number))
    .map((row) => ({ ...row, sign: " " }));
  let taken = 0;
  const merged = rows.flatMap((row) => {
    const first = taken;
    while (row.sign !== "+" && missing[taken]?.number < row.number) taken++;
    return [...missing.slice(first, taken), row];
  });
  return merged.concat(missing.slice(taken));
}

// Draws `atOnce` blocks at a time, with a button for the next. It begins with at least those up to
// the line `through`.
export function diffLines(rows, hits, choice, atOnce, through = 0) {
  const [blocks, node, redraws] = [blocksOf(rows, hits), el("div", { class: "lines" }), []];

  function showMore() {
    const count = Math.max(
      atOnce,
      blocks.findLastIndex(({ rows }) => rows[0].number <= through) + 1,
    );
    const made = blocks.splice(0, count).map((block) => drawBlock(block, choice, redraws));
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
    reached: () => (blocks[0]?.rows[0].number ?? Infinity) - 1,
    redraw() {
      for (const redraw of redraws) redraw();
    },
  };
}

// Splits a diff into blocks, each with its hits. A block is one unchanged line, or some removed
// lines with the lines that take their place.
function blocksOf(lines, hits) {
  let previous = Infinity;
  const rows = lines.map((line) => {
    // `gap` marks a row above which lines were left out.
    const gap = line.sign !== "+" && line.number > previous + 1;
    if (line.sign !== "+") previous = line.number;
    return { ...line, spans: [], gap };
  });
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
  const isOneLine =
    rows.length === 1 ? rows[0].sign === " " : rows.length === 2 && added.length === 1;
  const [before, after] = [
    { ...rows[0], sign: "-" },
    { ...rows.at(-1), sign: "+" },
  ];
  // Where the hits explain the whole change, the lines follow the tick boxes at once. Other lines
  // wait for the next plan.
  const isLive =
    isOneLine &&
    hits.length > 0 &&
    !hits.some((hit) => (hit.old + hit.new).includes("\n")) &&
    withHits(before, after, hits.filter(choice.isPlanned)).at(-1).text === after.text;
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
  const notes = hits.map(() => el("span", { class: "muted" }));
  const ticks = hits.map((hit, n) =>
    el(
      "label",
      { class: "tick" },
      boxes[n],
      el("span", { class: "muted" }, `${hit.line}:${hit.col}`),
      el("code", {}, `${brief(hit.old)} → ${brief(hit.new)}`),
      notes[n],
    ),
  );
  let drawn;

  function redraw() {
    const wanted = hits.filter(choice.isWanted);
    const state = wanted.map((hit) => hit.id).join();
    for (const [n, hit] of hits.entries()) {
      boxes[n].checked = choice.isWanted(hit);
      // A box that is really disabled would lose the focus.
      boxes[n].ariaDisabled = `${choice.isNeedless(hit)}`;
      fill(
        notes[n],
        choice.isNeedless(hit) ? "link, which needs no change now" : hit.is_link && "link",
      );
    }
    if (drawn === state) return;
    drawn = state;
    fill(lines, (isLive ? withHits(before, after, wanted) : rows).map(drawRow));
    lines.classList.toggle("declined", !isLive && !wanted.length);
  }

  redraws.push(redraw);
  redraw();
  return el("div", {}, lines, el("div", { class: "ticks" }, ticks));
}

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
