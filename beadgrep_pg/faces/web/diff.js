// One file's unified diff, with the changed words marked, and a tick box for each hit.

import { button, counted, el, fill, marked } from "./dom.js";

const MAX_CELLS = 250000;
const KINDS = { "+": "added", "-": "removed", " ": "context" };

export function diffLines(diff, hits, choice, atOnce) {
  const [blocks, node, redraws] = [blocksOf(diff, hits), el("div", { class: "lines" }), []];

  function showMore() {
    const made = blocks.splice(0, atOnce).map((block) => drawBlock(block, choice, redraws));
    node.append(...made);
    if (blocks.length) {
      const rest = counted(blocks.reduce((sum, block) => sum + block.rows.length, 0), "more line");
      const more = el("div", { class: "more" }, button(`Show more of this diff (${rest})`, () => {
        more.remove();
        showMore().map((each) => each.querySelector("input")).find(Boolean)?.focus();
      }));
      node.append(more);
    }
    return made;
  }

  showMore();
  return { node, redraw: () => redraws.forEach((redraw) => redraw()) };
}

// A block is an unchanged line, or removed lines with those that take their place. Each has its hits.
function blocksOf(diff, hits) {
  const rows = [];
  let [oldLine, newLine, gap] = [0, 0, false];
  for (const line of diff.split("\n").slice(2, -1)) {
    const hunk = /^@@ -(\d+),\d+ \+(\d+)/.exec(line);
    if (hunk) [oldLine, newLine, gap] = [+hunk[1], +hunk[2], rows.length > 0];
    if (hunk || line[0] === "\\") continue;
    rows.push({ sign: line[0], number: line[0] === "+" ? newLine : oldLine, text: line.slice(1).replace(/\r$/, ""), spans: [], gap });
    if (line[0] !== "+") oldLine++;
    if (line[0] !== "-") newLine++;
    gap = false;
  }
  const isByLine = !hits.some((hit) => (hit.old + hit.new).includes("\n"));
  const runs = [...rows.map((row) => row.sign).join("").matchAll(/ |(-*)(\+*)/g)].flatMap((run) => {
    const [some, size] = [rows.slice(run.index, run.index + run[0].length), run[1]?.length];
    const isPaired = size && size === run[2].length && isByLine;
    return isPaired ? some.slice(0, size).map((row, n) => [row, some[n + size]]) : some.length ? [some] : [];
  });
  let taken = 0;
  return runs.map((some, index) => {
    const [first, last] = [taken, index === runs.length - 1 ? Infinity : some.findLast((row) => row.sign !== "+")?.number];
    while (hits[taken]?.line <= last) taken++;
    return { rows: some, hits: hits.slice(first, taken) };
  });
}

const drawRow = (row) => el("div", { class: `line ${KINDS[row.sign]}${row.gap ? " gap" : ""}` },
  el("span", { class: "number" }, `${row.number}`),
  el("span", { class: "sign" }, row.sign),
  el("code", {}, marked(row.text, row.spans)));

function drawBlock({ rows, hits }, choice, redraws) {
  const [removed, added] = ["-", "+"].map((sign) => rows.filter((row) => row.sign === sign));
  const isPair = removed.length === 1 && added.length === 1;
  // Where the hits explain the whole change, the lines follow the tick boxes.
  const isLive = isPair && hits.length && withHits(removed[0], added[0], hits).at(-1).text === added[0].text;
  if (!isLive && removed.length === added.length) removed.forEach((row, n) => compare(row, added[n]));
  if (!hits.length) return el("div", {}, rows.map(drawRow));
  const lines = el("div");
  const boxes = hits.map((hit) => el("input", { type: "checkbox", "data-key": hit.id, onchange: ({ target }) => choice.tick([hit], target.checked) }));
  const ticks = hits.map((hit, n) => el("label", { class: "tick" }, boxes[n],
    el("span", { class: "muted" }, `${hit.line}:${hit.col}`), el("code", {}, `${brief(hit.old)} → ${brief(hit.new)}`)));
  let drawn;

  function redraw() {
    const wanted = hits.filter(choice.isWanted);
    const state = wanted.map((hit) => hit.id).join();
    if (drawn === (drawn = state)) return;
    hits.forEach((hit, n) => (boxes[n].checked = choice.isWanted(hit)));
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
  const [characters, gone, come, pieces] = [Array.from(before.text), [], [], []];
  let [position, shift] = [0, 0];
  for (const hit of hits) {
    const [start, oldSize, newSize] = [hit.col - 1, Array.from(hit.old).length, Array.from(hit.new).length];
    pieces.push(characters.slice(position, start).join(""), hit.new);
    gone.push([start, (position = start + oldSize)]);
    come.push([start + shift, start + shift + newSize]);
    shift += newSize - oldSize;
  }
  return [{ ...before, spans: gone }, { ...after, text: pieces.join("") + characters.slice(position).join(""), spans: come }];
}

// Marks the words of each row that are not in the longest sequence that the two share.
function compare(before, after) {
  const [a, b] = [before, after].map((row) => row.text.match(/[\p{L}\p{N}\p{M}]+|[^]/gu) ?? []);
  if (a.length * b.length > MAX_CELLS) return;
  const shared = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) shared[i][j] = a[i] === b[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
  }
  const sides = [{ row: before, words: a, index: 0, at: 0 }, { row: after, words: b, index: 0, at: 0 }];
  const pass = (side, differs) => {
    const end = side.at + Array.from(side.words[side.index++]).length;
    const last = side.row.spans.at(-1);
    if (differs && last?.[1] === side.at) last[1] = end;
    else if (differs) side.row.spans.push([side.at, end]);
    side.at = end;
  };
  for (let [i, j] = [0, 0]; i < a.length || j < b.length; [i, j] = sides.map((side) => side.index)) {
    if (a[i] === b[j]) sides.forEach((side) => pass(side, false));
    else pass(sides[j === b.length || (i < a.length && shared[i + 1][j] >= shared[i][j + 1]) ? 0 : 1], true);
  }
}
