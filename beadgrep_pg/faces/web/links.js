// A vault's broken links, and the documents that nothing links to.

import { api, ifNotFound } from "./api.js";
import { documentLink } from "./documents.js";
import {
  address,
  button,
  counted,
  el,
  failure,
  fill,
  loading,
  notice,
  table,
  tabs,
  warnings,
} from "./dom.js";
import { field, menu } from "./options.js";
import { navigate, recalled, remember, restorePosition } from "./place.js";

const PAGE = 200;
const PARTS = {
  broken: {
    label: "Broken links",
    total: (count) => counted(count, "broken link"),
    about: "Each leads to a file or a heading that is missing. Links to other sites are not tried.",
    headings: ["Document", "Link", "Looks for"],
    rows: ({ vault, links }) =>
      links.map(({ path, line, target, to_path, anchor }) => [
        documentLink(vault, path, line, { "data-key": `${path} ${line} ${target}` }),
        el("code", {}, target),
        el(
          "span",
          { class: "muted" },
          to_path === null
            ? "a document of that name"
            : [anchor && `#${anchor} in `, to_path || "/"],
        ),
      ]),
  },
  orphans: {
    label: "Orphans",
    total: (count) => counted(count, "orphan"),
    about: "No other document links to these, and no site's navigation does.",
    headings: ["Document"],
    rows: ({ vault, orphans }) =>
      orphans.map((path) => [documentLink(vault, path, null, { "data-key": path })]),
  },
};

export const linksAddress = (vault, part = "broken") => address({ view: "links", vault, part });

export async function linksView(root, { parameters, session, signal }) {
  const names = session.vaults.map(({ name }) => name);
  const vault = parameters.get("vault") || names[0];
  const part = parameters.get("part") === "orphans" ? "orphans" : "broken";
  const { label, total, about, headings, rows } = PARTS[part];
  document.title = `${label} · bead-grep`;
  if (!vault)
    return fill(root, el("h1", {}, "Links"), notice("hint", "You can read no vault yet."));

  const choices = [...new Set([...names, vault])].map((name) => [name, name]);
  // An arrow key changes the vault too, so the next view's menu must have the focus.
  const onchange = ({ target }) => {
    navigate(linksAddress(target.value, part));
    /** @type {HTMLElement} */ (document.querySelector("[name=vault]")).focus();
  };
  const found = el("div", { "aria-busy": "true" }, loading("Following the links…"));
  fill(
    root,
    el(
      "div",
      { class: "heading" },
      el("h1", {}, "Links"),
      field("Vault", menu("vault", choices, vault, { onchange })),
    ),
    tabs(
      "Links",
      Object.entries(PARTS).map(([name, { label }]) => [
        label,
        linksAddress(vault, name),
        name === part,
      ]),
    ),
    found,
  );

  const position = recalled();
  const [list, footer] = [table(label, headings, []), el("div", { class: "more" })];
  const [body] = list.tBodies;

  async function load(limit) {
    const asked = address({ vault, [part]: true, offset: body.rows.length, limit });
    const page = await api(`links${asked}`, { signal }).catch(ifNotFound("Choose another vault."));
    body.append(...table(label, headings, rows(page)).tBodies[0].rows);
    remember({ limit: body.rows.length });
    fill(footer, page.truncated && button("Load more", more));
    return page;
  }

  async function more({ target }) {
    const first = body.rows.length;
    target.disabled = true;
    try {
      await load(PAGE);
      body.rows[first]?.querySelector("a").focus({ preventScroll: true });
    } catch (error) {
      target.disabled = false;
      if (!signal.aborted) fill(footer, failure(error), target);
    }
  }

  try {
    const page = await load(Math.min(Math.max(position.limit ?? 0, PAGE), 10000));
    fill(
      found,
      el(
        "p",
        { class: "summary", role: "status" },
        el("strong", {}, `${total(page.total)} in ${vault}`),
        page.total > 0 && el("span", { class: "muted" }, ` · ${about}`),
      ),
      warnings(page),
      page.total > 0 && el("div", { class: "card even" }, list),
      footer,
    );
  } catch (error) {
    if (signal.aborted) return;
    fill(found, failure(error));
  }
  found.removeAttribute("aria-busy");
  restorePosition(position);
}
