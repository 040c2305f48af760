// Naming a document: its address on the page, and the citation of one of its lines.

import { el } from "./dom.js";
import { toAddress } from "./options.js";

const [MAX_QUOTE, SHORT_COMMIT] = [400, 12];

export const documentAddress = (uri, more = {}) =>
  `?${toAddress({ view: "document", uri, ...more })}`;

function uriOf(vault, path) {
  const [, folder, name] = /^(?:(.*)\/)?(.*)$/s.exec(path);
  return `akb://${vault}/${folder ? `coll/${folder}/` : ""}doc/${name}`;
}

export const documentLink = (vault, path, line, attributes = {}) =>
  el(
    "a",
    { href: documentAddress(uriOf(vault, path), line && { line }), ...attributes },
    line ? `${path}:${line}` : path,
  );

// The commit that a past version's URI ends with, or null. A file's own name may hold an `@`.
export const versionOf = ({ uri, path }) =>
  uri.endsWith(`/${path.split("/").at(-1)}`) ? null : uri.slice(uri.lastIndexOf("@") + 1);

export const todaysUri = (file) =>
  versionOf(file) ? file.uri.slice(0, file.uri.lastIndexOf("@")) : file.uri;

// The vault and the path in a URI that the server gave.
export function placeOf(uri, isPast) {
  const [, vault, folder = "", name] = /^akb:\/\/([^/]+)\/(?:coll\/(.+\/))?\w+\/([^/]+)$/s.exec(
    uri,
  );
  return { vault, path: folder + (isPast ? name.replace(/@[0-9a-f]{40,}$/, "") : name) };
}

// Of a long line, it quotes the part around the first match.
export function citation(file, line, text, spans = []) {
  const { bead } = file;
  const where = bead ? `${bead.slug} (${bead.guid.slice(0, 8)}) · ${bead.label}` : file.path;
  const version = versionOf(file) ? `@${versionOf(file).slice(0, SHORT_COMMIT)}` : "";
  const characters = Array.from(text.trim().replaceAll("\n", " "));
  const [from, to] = (spans[0] ?? [0, 0]).map((at) => at - (text.length - text.trimStart().length));
  const start = Math.max(
    0,
    Math.min(from, Math.floor((from + to - MAX_QUOTE) / 2), characters.length - MAX_QUOTE),
  );
  const end = start + MAX_QUOTE;
  const quote = [
    start > 0 ? "…" : "",
    ...characters.slice(start, end),
    end < characters.length ? "…" : "",
  ].join("");
  return `${file.vault} / ${where}${version} · L${line}: "${quote}"`;
}
