// The form for a rename or a replace, which lives in the address as the search does.

import { mayWrite } from "./api.js";
import { rememberedChoice } from "./choice.js";
import { el, fill, notice } from "./dom.js";
import { controls, fromForm, textBox } from "./options.js";
import { showReview } from "./review.js";
import { clearOutcome } from "./writes.js";

// By the API's argument that takes the new text.
const MODES = {
  rename: {
    label: "Rename",
    box: "New name",
    placeholder: "New name",
    about:
      "Changes whole words of prose, each in its own case and with its “a” or “an”. " +
      "Code and URLs stay as they are.",
  },
  replace: {
    label: "Replace",
    box: "Replace with",
    placeholder: "Replace with (empty deletes)",
    about: "Changes exactly what the search matches, in code and URLs too.",
  },
};
const WORDS = /^[\p{L}\p{N}\p{M} '’-]*$/u;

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
  const choice = rememberedChoice();
  const inAddress = Object.keys(MODES).find((name) => parameters.has(name));
  // The mode that the user has picked, or has typed a new text for. Until then the pattern decides.
  let picked = inAddress;
  const text = textBox({ value: inAddress && parameters.get(inAddress) });
  const about = el("p", { class: "muted about" });
  const radios = Object.keys(MODES).map((value) =>
    el("input", { type: "radio", name: "mode", value }),
  );

  function mayRename() {
    const { regex, multiline, whole_url } = query();
    return !(regex || multiline || whole_url);
  }

  function mode() {
    if (!mayRename()) return "replace";
    return picked ?? (WORDS.test(query().pattern ?? "") ? "rename" : "replace");
  }

  function showMode() {
    const shownMode = MODES[mode()];
    for (const radio of radios) {
      radio.checked = radio.value === mode();
      radio.disabled = radio.value === "rename" && !mayRename();
    }
    Object.assign(text, { ariaLabel: shownMode.box, placeholder: shownMode.placeholder });
    text.required = mode() === "rename";
    fill(about, shownMode.about, !mayRename() && " Rename takes only plain words.");
  }

  const onsubmit = (event) => {
    event.preventDefault();
    clearOutcome();
    searchForm.requestSubmit();
    preview();
  };
  // The commit options change no diff, so the preview stays open. Any other option drops it, and
  // the next one leaves out the same matches.
  function oninput({ target }) {
    if (target.closest(".commit")) shown?.update();
    else {
      picked = target.name === "mode" ? target.value : (picked ?? mode());
      forget();
    }
    onChange();
  }
  const form = el(
    "form",
    { oninput, onsubmit },
    el(
      "div",
      { class: "row" },
      el(
        "div",
        { class: "segments", role: "radiogroup", "aria-label": "Kind of change" },
        radios.map((radio) => el("label", {}, radio, MODES[radio.value].label)),
      ),
      text,
      el("button", {}, "Preview"),
    ),
    about,
    el(
      "div",
      { class: "settings" },
      controls(parameters, "replace"),
      el("div", { class: "commit" }, controls(parameters, "commit")),
    ),
  );
  const summary = el("summary", {}, "Rename or replace");
  const details = el("details", { class: "card replace", open: Boolean(inAddress) }, summary, form);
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
    showMode();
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

  function stop() {
    forget();
    onChange();
  }

  function close() {
    choice.clear();
    stop();
  }

  function preview() {
    forget();
    running = new AbortController();
    const body = {
      ...query(),
      ...fromForm(form, "replace"),
      [mode()]: text.value,
      prose_defaults: true,
      blame: false,
      max_replacements: 100000,
    };
    const writable = chosenVaults().filter(mayWrite);
    if (!body.pattern) return show(notice("hint", "Search for something first."));
    if (writable.length !== 1)
      return show(notice("hint", "A change is made in one vault. Choose it above."));
    if (body.rename === "") return show(notice("hint", "Type the new name first."));
    isPreviewing = true;
    onChange();
    const leaveOut = (glob) => {
      searchForm.glob.value = [searchForm.glob.value.trim(), glob].filter(Boolean).join(", ");
      form.requestSubmit();
    };
    shown = showReview(
      { ...body, vault: writable[0].name },
      AbortSignal.any([signal, running.signal]),
      {
        choice,
        show,
        stop,
        close,
        again: preview,
        leaveOut,
        commit: () => fromForm(form, "commit"),
      },
    );
    return shown.loaded;
  }

  const chosen = () =>
    details.open &&
    node.contains(details) && {
      [mode()]: text.value,
      ...fromForm(form, "replace", "commit"),
      ...(isPreviewing && { preview: true }),
    };
  const resume = () => parameters.get("preview") === "1" && chosen() && preview();
  offer();
  return { node, review, forget, chosen, resume };
}
