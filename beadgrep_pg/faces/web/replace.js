// Replace: preview the diff, then apply that very plan.

import { api, mayWrite } from "./api.js";
import { undoButton } from "./campaigns.js";
import { diffCard } from "./diff.js";
import { button, counted, el, failure, fill, notice, warnings } from "./dom.js";

const OPTIONS = { preserve_case: "Preserve case", whole_url: "Whole URL", single_commit: "One commit" };
const SKIPS = { code: "Skip code", urls: "Skip URLs", frontmatter: "Skip front matter" };

export function replacePanel(session, asked, results, search) {
  const review = el("div", { id: "review" });
  const text = el("input", { "aria-label": "Replace with", placeholder: "Replace with (empty deletes)", spellcheck: "false", autocomplete: "off" });
  const box = (name, value, label) => el("label", { class: "switch" }, el("input", { type: "checkbox", name, value }), label);
  const form = el("form", { oninput: forget, onsubmit: preview },
    el("div", { class: "row" }, text, el("button", {}, "Preview")),
    el("div", { class: "switches" },
      Object.entries(OPTIONS).map(([name, label]) => box(name, "1", label)),
      Object.entries(SKIPS).map(([value, label]) => box("skip", value, label))));
  const node = el("details", { class: "card replace", ontoggle: () => (node.open ? text.focus() : forget()) }, el("summary", {}, "Replace"), form);
  let running = new AbortController();

  function show(...children) {
    fill(review, children);
    results.hidden = results.previousSibling.hidden = review.hasChildNodes();
  }

  // A preview is only ever of what the forms hold now.
  function forget() {
    running.abort();
    show();
  }

  async function preview(event) {
    event.preventDefault();
    forget();
    const { signal } = (running = new AbortController());
    const chosen = new FormData(form);
    const body = { ...asked(), replace: text.value, skip: chosen.getAll("skip"), max_replacements: 100000 };
    for (const name of Object.keys(OPTIONS)) body[name] = chosen.has(name);
    const writable = session.vaults.filter(mayWrite);
    if (!body.pattern) return show(notice("hint", "Search for something first."));
    if (!body.vault && writable.length > 1) return show(notice("hint", "A replace works on one vault. Choose it above."));
    body.vault ??= writable[0].name;
    show(el("p", { class: "summary", role: "status" }, "Planning…"));
    try {
      showPlan(body, await api("replace", { body: { ...body, dry_run: true }, signal }));
    } catch (error) {
      if (!signal.aborted) show(failure(error));
    }
  }

  function showPlan(body, plan) {
    const spellings = Object.entries(plan.spellings).slice(0, 12).map(([spelling, count]) => el("span", { class: "chip" }, el("code", {}, spelling.slice(0, 80)), ` ×${count}`));
    const changed = counted(plan.changed_docs, "document");
    const facts = [`${counted(plan.total_matches, "line")} matched`, plan.skipped_matches && `${plan.skipped_matches} skipped`, "nothing is written yet"];
    show(
      el("div", { class: "card plan" },
        el("p", { role: "status" }, el("strong", {}, `${changed} would change in ${body.vault}`), el("span", { class: "muted" }, facts.filter(Boolean).map((fact) => ` · ${fact}`))),
        plan.changed_docs > 0 && button(`Apply to ${changed}`, (event) => apply({ ...body, plan_id: plan.plan_id }, event.target), { class: "primary" })),
      el("p", { class: "chips" }, spellings),
      warnings(plan),
      plan.diffs_truncated && notice("warning", `Only ${plan.diffs.length} of the ${plan.changed_docs} diffs fit here, and applying changes them all. To read the rest, preview one collection at a time.`),
      plan.diffs.map(diffCard));
  }

  async function apply(body, control) {
    control.disabled = true;
    control.textContent = "Applying…";
    try {
      const done = await api("replace", { body });
      const outcome = notice("success");
      fill(outcome, el("span", { role: "status" }, `Changed ${counted(done.replaced_docs, "document")}, as campaign ${done.campaign_id}.`), undoButton(done.campaign_id, (result) => fill(outcome, result)));
      show(outcome, (done.left_alone ?? []).map((path) => notice("warning", `${path} was edited at that instant, and is left as it was edited.`)));
      search();
    } catch (error) {
      const why = error.code === "conflict" && el("p", {}, "A plan is applied only to the very text that its preview showed, so that nobody's edit is overwritten.");
      show(failure(error, why, button("Preview again", preview)));
    }
    review.querySelector("button")?.focus();
  }

  return { node, review, forget };
}
