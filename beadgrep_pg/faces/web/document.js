// One document, opened at a line.

import { api } from "./api.js";
import { address, button, citation, copyButton, counted, el, failure, fill, notice } from "./dom.js";
import { documentAddress } from "./hits.js";

const PAGE = 2000;

export async function documentView(root, { parameters, signal }) {
  const uri = parameters.get("uri") ?? "";
  const wanted = Math.max(0, Number.parseInt(parameters.get("line"), 10) || 0);
  const read = (start_line, end_line = start_line + PAGE - 1) => api(`documents${address({ uri, start_line, end_line })}`, { signal });
  let file = await read(1);
  if (wanted > file.end_line && wanted <= file.total_lines) file = await read(Math.max(1, wanted - 50));
  if (wanted > file.end_line && wanted <= file.total_lines) file = await read(wanted);
  const lines = el("div", { class: "lines" });
  const cite = el("span");
  const [above, below] = [el("div", { class: "more" }), el("div", { class: "more" })];

  function choose(row) {
    lines.querySelector(".chosen")?.classList.remove("chosen");
    row.classList.add("chosen");
    history.replaceState(null, "", documentAddress(uri, row.dataset.line));
    fill(cite, copyButton(`Cite line ${row.dataset.line}`, citation(file, row.dataset.line, row.lastChild.textContent)));
  }

  function rows(part) {
    const texts = part.content ? part.content.replace(/\r?\n$/, "").split(/\r?\n/) : [];
    return texts.map((text, index) => el("div", { class: "line", "data-line": part.start_line + index },
      button(`${part.start_line + index}`, (event) => choose(event.target.parentNode), { class: "number", tabindex: "-1" }),
      el("code", {}, text)));
  }

  function offer(place, label, load) {
    fill(place, button(label, async (event) => {
      event.target.disabled = true;
      try {
        const part = await load();
        if (part.content_hash !== file.content_hash) fill(place, notice("warning", "The document has changed. Reload the page."));
        else if (place === above) showEarlier(part);
        else showLater(part);
      } catch (error) {
        if (!signal.aborted) fill(place, failure(error));
      }
    }));
  }

  function showLater(part) {
    lines.append(...rows(part));
    fill(below);
    if (part.end_line < part.total_lines) offer(below, "Show later lines", () => read(part.end_line + 1));
  }

  function showEarlier(part) {
    fill(lines);
    fill(above);
    showLater(part);
    if (part.start_line > 1) offer(above, "Show earlier lines", () => read(Math.max(1, part.start_line - PAGE / 2)));
  }

  function step(event) {
    const way = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    const row = way && (lines.querySelector(".chosen")?.[way] ?? (!lines.querySelector(".chosen") && lines.firstChild));
    if (!row) return;
    event.preventDefault();
    choose(row);
    row.scrollIntoView({ block: "nearest" });
  }

  document.title = `${file.title} · bead-grep`;
  showEarlier(file);
  const body = el("div", { tabindex: "0", role: "group", "aria-label": "Lines; arrow keys choose one", onkeydown: step }, lines);
  fill(root,
    el("h1", {}, file.title),
    el("section", { class: "card document" },
      el("div", { class: "file" },
        el("h2", {}, el("span", { class: "muted" }, `${file.vault} / `), file.path),
        el("span", { class: "muted title" }, counted(file.total_lines, "line")),
        cite,
        copyButton("Copy URI", file.uri)),
      above, body, below));
  const row = lines.querySelector(`[data-line="${wanted}"]`);
  if (row) {
    choose(row);
    body.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
  }
}
