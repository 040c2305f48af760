// Naming a document: its address on the page, and the citation of one of its lines.

import { el } from "./dom.js";
import { toAddress } from "./options.js";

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
