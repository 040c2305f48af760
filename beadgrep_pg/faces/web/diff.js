// A unified diff, with the changed words of each line marked.

import { el, marked } from "./dom.js";
import { documentAddress } from "./hits.js";

const MAX_CELLS = 250000;

export function diffCard({ uri, path, title, diff }) {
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
  for (const run of rows.map((row) => row.sign).join("").matchAll(/(-+)(\++)/g)) {
    const size = run[1].length;
    if (size === run[2].length) for (let n = run.index; n < run.index + size; n++) compare(rows[n], rows[n + size]);
  }
  const kinds = { "+": "added", "-": "removed", " ": "context" };
  return el("section", { class: "card diff" },
    el("div", { class: "file" }, el("h2", {}, el("a", { href: documentAddress(uri), target: "_blank" }, path)), el("span", { class: "muted title" }, title)),
    el("div", { class: "lines" }, rows.map((row) => el("div", { class: `line ${kinds[row.sign]}${row.gap ? " gap" : ""}` },
      el("span", { class: "number" }, `${row.number}`),
      el("span", { class: "sign" }, row.sign),
      el("code", {}, marked(row.text, row.spans))))));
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
