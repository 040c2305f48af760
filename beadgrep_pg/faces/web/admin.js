// For an admin: vaults, people and tokens, each as a list and a detail, and the audit log.

import { auditLog } from "./admin_audit.js";
import { adminAddress } from "./admin_parts.js";
import { peopleList, personDetail } from "./admin_people.js";
import { tokenDetail, tokenList } from "./admin_tokens.js";
import { vaultDetail, vaultList } from "./admin_vaults.js";
import { api } from "./api.js";
import { button, el, failure, fill, loading, notice, tabs, toast } from "./dom.js";
import { navigate, recalled, restorePosition } from "./place.js";

const PARTS = {
  vaults: { label: "Vaults", list: vaultList, detail: vaultDetail },
  people: { label: "People", list: peopleList, detail: personDetail },
  tokens: { label: "Tokens", list: tokenList, detail: tokenDetail },
  audit: { label: "Audit log", list: auditLog },
};

export async function adminView(root, { parameters, session, signal }) {
  signal.throwIfAborted();
  const part = Object.hasOwn(PARTS, parameters.get("part")) ? parameters.get("part") : "vaults";
  const { label, list, detail } = PARTS[part];
  const item = detail && parameters.get("item");
  const [content, position] = [el("div", { class: "admin" }, loading()), recalled()];
  let drawing = new AbortController();
  document.title = `${item || label} · Admin · bead-grep`;
  if (!session.admin)
    return fill(root, el("h1", {}, "Admin"), notice("hint", "This view is only for admins."));

  async function draw() {
    drawing.abort();
    drawing = new AbortController();
    const stop = AbortSignal.any([signal, drawing.signal]);
    const page = { parameters, session, signal: stop, changed };
    let nodes;
    try {
      nodes = await (item ? detail(page, item) : list(page));
    } catch (error) {
      if (stop.aborted) return;
      nodes = failure(error, button("Try again", draw));
    }
    const focus = document.activeElement.getAttribute("data-key");
    fill(content, nodes);
    const again = focus && content.querySelector(`[data-key="${CSS.escape(focus)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  // Says that a change was made, and shows its result here or at the address `next`.
  function changed(said, next) {
    toast(said);
    // The admin's own roles may be among what has changed. If this fails, a reload will do it.
    api("vaults").then(
      ({ vaults }) => Object.assign(session, { vaults }),
      () => {},
    );
    if (!signal.aborted) next ? navigate(next) : draw();
  }

  const entries = Object.entries(PARTS).map(([name, each]) => [
    each.label,
    adminAddress(name),
    name === part,
  ]);
  fill(root, el("h1", {}, "Admin"), tabs("Admin", entries), content);
  await draw();
  if (!signal.aborted) restorePosition(position);
}
