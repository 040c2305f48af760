// The replace form, which lives in the address as the search does.

import { mayWrite } from "./api.js";
import { el, fill, notice } from "./dom.js";
import { controls, fromForm, textBox } from "./options.js";
import { remember } from "./place.js";
import { showReview } from "./review.js";
import { clearOutcome } from "./writes.js";

export function replacePanel({
  parameters,
  session,
  signal,
  query,
  form: searchForm,
  found,
  onChange,
}) {
  const review = el("div", { id: "review" });
  const text = textBox({
    "aria-label": "Replace with",
    placeholder: "Replace with (empty deletes)",
    value: parameters.get("replace"),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    clearOutcome();
    searchForm.requestSubmit();
    preview();
  };
  // The commit options are no part of the plan, so changing them keeps the preview open.
  function oninput({ target }) {
    if (!target.closest(".commit")) return close();
    onChange();
    shown?.recount();
  }
  const form = el(
    "form",
    { oninput, onsubmit },
    el(
      "div",
      { class: "row" },
      text,
      el("div", { class: "switches" }, controls(parameters, "replace")),
      el("button", {}, "Preview"),
    ),
    el("div", { class: "commit" }, controls(parameters, "commit")),
  );
  const summary = el("summary", {}, "Replace");
  const details = el(
    "details",
    { class: "card replace", open: parameters.has("replace") },
    summary,
    form,
  );
  // Not on `toggle`, which also comes when the view is built.
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    details.open = !details.open;
    if (!details.open) return close();
    text.focus();
    onChange();
  });
  const node = el("div");
  let running = new AbortController();
  let shown = null;
  let isPreviewing = false;

  const chosenVaults = () =>
    session.vaults.filter((vault) => query().vault?.includes(vault.name) ?? true);

  function offer() {
    const [wanted, isOffered] = [chosenVaults().some(mayWrite), node.contains(details)];
    if (wanted && !isOffered) fill(node, details);
    if (!wanted)
      fill(
        node,
        chosenVaults().length > 0 &&
          el(
            "p",
            { class: "muted summary" },
            `You may read ${query().vault.join(" and ")}, but not change it.`,
          ),
      );
  }

  function show(...children) {
    found.hidden = fill(review, children).hasChildNodes();
  }

  // Drops the preview, which must never outlive the form values that it was made from.
  function forget() {
    running.abort();
    [shown, isPreviewing] = [null, false];
    show();
    offer();
  }

  function close() {
    remember({ excluded: null });
    forget();
    onChange();
  }

  function preview() {
    running.abort();
    running = new AbortController();
    const body = {
      ...query(),
      ...fromForm(form, "replace"),
      replace: text.value,
      blame: false,
      max_replacements: 100000,
    };
    const writable = chosenVaults().filter(mayWrite);
    if (!body.pattern) return show(notice("hint", "Search for something first."));
    if (writable.length !== 1)
      return show(notice("hint", "A replace works on one vault. Choose it above."));
    isPreviewing = true;
    onChange();
    const leaveOut = (glob) => {
      searchForm.glob.value = [searchForm.glob.value.trim(), glob].filter(Boolean).join(", ");
      form.requestSubmit();
    };
    shown = showReview(
      { ...body, vault: writable[0].name },
      AbortSignal.any([signal, running.signal]),
      { show, close, again: preview, leaveOut, commit: () => fromForm(form, "commit") },
    );
    return shown.loaded;
  }

  const chosen = () =>
    details.open &&
    node.contains(details) && {
      replace: text.value,
      ...fromForm(form, "replace", "commit"),
      ...(isPreviewing && { preview: true }),
    };
  const resume = () => parameters.get("preview") === "1" && chosen() && preview();
  offer();
  return { node, review, forget, chosen, resume };
}
