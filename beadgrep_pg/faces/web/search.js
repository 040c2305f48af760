// The search view: a form that lives in the address, its results, and the replace beside them.

import { mayWrite } from "./api.js";
import { button, counted, el, failure, fill, grouped, marked, notice, pause } from "./dom.js";
import { hasFilters, showFiltered } from "./filtered.js";
import { asked, searchForm } from "./form.js";
import { showHistory } from "./history.js";
import { toAddress } from "./options.js";
import { forgetPlace, goTo, recalled, restorePosition, stayAt } from "./place.js";
import { regexFault } from "./regex_fault.js";
import { replacePanel } from "./replace.js";
import { showResults } from "./results.js";

const [PAUSE_MS, SLOW_MS, SETTLED_MS] = [120, 400, 1500];

export async function searchView(root, { parameters, session, signal }) {
  const form = searchForm(parameters, session.vaults);
  const query = () => asked(form, session.vaults);
  const [summary, results] = [
    el("p", { class: "summary", role: "status" }),
    el("div", { id: "results" }),
  ];
  const found = el("div", {}, summary, results);
  const panel = session.vaults.some(mayWrite)
    ? replacePanel({
        parameters,
        session,
        signal,
        query,
        form,
        found,
        onChange: () => stayAt(address()),
      })
    : null;
  const position = recalled();
  let running = new AbortController();
  let last = { query: query(), isSettled: true };
  let timer;

  const address = () => `?${toAddress({ ...query(), ...panel?.chosen() })}`;

  // Starts a new history entry for a new search, but not for each letter typed, so that Back
  // returns to the search before.
  function advance(isSettled) {
    const [now, before] = [query(), last.query];
    const [a = "", b = ""] = [now.pattern, before.pattern];
    if (JSON.stringify(now) === JSON.stringify(before)) {
      last.isSettled ||= isSettled;
      return;
    }
    const isTyping =
      a === b
        ? document.activeElement.matches("input:not([type=checkbox])")
        : a.startsWith(b) || b.startsWith(a);
    if (b && (last.isSettled || !isTyping || performance.now() - last.at > SETTLED_MS))
      goTo(address());
    else forgetPlace();
    last = { query: now, isSettled, at: performance.now() };
  }

  async function search(wanted = {}) {
    clearTimeout(timer);
    running.abort();
    running = new AbortController();
    const mine = running;
    const stop = AbortSignal.any([signal, mine.signal]);
    if (stop.aborted) return;
    const now = query();
    document.title = now.pattern ? `${now.pattern} · bead-grep` : "bead-grep";
    if (!now.pattern && !hasFilters(now)) {
      fill(summary);
      return fill(results, welcome(session.vaults, now)).removeAttribute("aria-busy");
    }
    const halt = () => {
      mine.abort();
      fill(
        summary,
        "Stopped. ",
        button("Search again", () => search()),
      );
      fill(results).removeAttribute("aria-busy");
    };
    const slow = setTimeout(
      () =>
        stop.aborted ||
        fill(summary, el("span", { class: "running" }, "Searching… "), button("Stop", halt)),
      SLOW_MS,
    );
    results.setAttribute("aria-busy", "true");
    try {
      const hooks = { onReply: () => clearTimeout(slow), again: () => search() };
      const show = !now.pattern ? showFiltered : now.history ? showHistory : showResults;
      const onIndexing = (details) => {
        clearTimeout(slow);
        fill(summary, el("span", { class: "running" }, "Indexing… "), button("Stop", halt));
        fill(results, indexing(details)).removeAttribute("aria-busy");
      };
      await onceIndexed(
        () => show({ summary, results }, now, wanted, stop, hooks),
        onIndexing,
        stop,
      );
    } catch (error) {
      if (stop.aborted) return;
      fill(summary);
      fill(
        results,
        failure(
          error,
          error.code === "invalid_regex"
            ? faultIn(now.pattern ?? "")
            : !/^(invalid|not_found)/.test(error.code) && button("Try again", () => search()),
        ),
      );
    } finally {
      clearTimeout(slow);
    }
    results.removeAttribute("aria-busy");
  }

  form.addEventListener("input", () => {
    running.abort();
    if (panel) panel.forget();
    advance(false);
    stayAt(address());
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    advance(true);
    stayAt(address());
    search();
  });
  addEventListener("written", () => search(), { signal });
  root.addEventListener("keydown", (event) =>
    walk(event, [
      form.q,
      ...(found.hidden
        ? [root.querySelector(".diff input")]
        : results.querySelectorAll("a[data-key]")),
    ]),
  );
  fill(root, el("h1", { class: "unseen" }, "Search"), form, panel?.node, found, panel?.review);
  form.q.focus({ preventScroll: true });
  await Promise.all([search(position), panel?.resume()]);
  if (!signal.aborted) restorePosition(position);
}

// The first search of a large history is refused while the server indexes that, so ask again.
async function onceIndexed(search, onIndexing, signal) {
  for (;;) {
    try {
      return await search();
    } catch (error) {
      if (error.reason !== "indexing_history") throw error;
      onIndexing(error.details);
      await pause(error.details.retry_after * 1000, signal);
    }
  }
}

const indexing = ({ vault, percent, done, total }) =>
  notice(
    "hint",
    el("strong", {}, `The history of ${vault} is being indexed: ${percent}%`),
    total && `, ${grouped(done)} of ${counted(total, "commit")}`,
    ". This is needed only once, and the results will appear by themselves.",
    el("progress", { max: 100, value: percent, "aria-label": "Indexing" }),
  );

function faultIn(pattern) {
  const at = regexFault(pattern);
  return (
    at !== null &&
    el("p", {}, `At character ${at + 1}: `, el("code", {}, marked(pattern, [[at, at + 1]])))
  );
}

function welcome(readable, query) {
  const vaults = readable.filter(({ name }) => query.vault?.includes(name) ?? true);
  const documents = vaults.reduce((sum, vault) => sum + vault.documents, 0);
  if (query.history || query.at)
    return el("p", { class: "more muted" }, "Type what to search the past for.");
  if (!readable.length)
    return notice("hint", "You can read no vault yet. Ask the operator for a grant.");
  return el(
    "p",
    { class: "more muted" },
    `Every line of ${counted(documents, "document")} in ${counted(vaults.length, "vault")}, ` +
      "as it is now. Arrow keys move between hits.",
  );
}

function walk(event, stops) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const at = stops.indexOf(event.target);
  if (!step || at < 0 || event.defaultPrevented) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
