// The hits that a reviewer has left out.
//
// A hit's id changes with its new text, and so with most options. What is remembered is therefore
// its place in one version of its file, and a later preview leaves out whatever overlaps that.

import { recalled, remember } from "./place.js";

// More than the characters of the longest line, so that a line and a column make one number.
const LINE = 2 ** 26;

function rangeOf({ line, col, old }) {
  const lines = old.split("\n");
  const start = line * LINE + col;
  const lastStart = lines.length > 1 ? (line + lines.length - 1) * LINE + 1 : start;
  return [start, Math.max(start + 1, lastStart + Array.from(lines.at(-1)).length)];
}

const overlaps = (a, b) => a[0] < b[1] && b[0] < a[1];

export function rememberedChoice() {
  /** @type {Map<string, {hash: string, ranges: number[][]}>} By the file's URI. */
  const files = new Map(recalled().leftOut);

  return {
    isEmpty: () => files.size === 0,

    // Returns false if the browser has no room for it.
    save: () => remember({ leftOut: files.size > 0 && [...files] }),

    clear() {
      files.clear();
      remember({ leftOut: null });
    },

    // Forgets what was left out of another version of this file. Returns whether there was any.
    lapse({ uri, content_hash }) {
      return files.has(uri) && files.get(uri).hash !== content_hash && files.delete(uri);
    },

    leftOut({ uri }, hits) {
      const ranges = files.get(uri)?.ranges;
      if (!ranges) return [];
      return hits.filter((hit) => {
        const range = rangeOf(hit);
        return ranges.some((other) => overlaps(range, other));
      });
    },

    set({ uri, content_hash }, hits, isWanted) {
      const changed = hits.map(rangeOf);
      const ranges = (files.get(uri)?.ranges ?? [])
        .filter((range) => !changed.some((other) => overlaps(range, other)))
        .concat(isWanted ? [] : changed);
      if (ranges.length) files.set(uri, { hash: content_hash, ranges });
      else files.delete(uri);
    },
  };
}
