// A preview: every diff, the choice among its hits, and Apply, which writes that very plan.

import { api } from "./api.js";
import { diffList } from "./diffs.js";
import {
  button,
  counted,
  el,
  failure,
  fill,
  grouped,
  missedByWrapping,
  notice,
  warnings,
} from "./dom.js";
import { recalled, remember } from "./place.js";
import { causeOf } from "./wording.js";
import { applyPlan, tellRefusal } from "./writes.js";

// The server makes the plan again for each page, so only the first is small.
const LATER_PAGE_CHARS = 8 * 2 ** 20;
const NAMED = 10;

async function* pagesOf(body, signal) {
  let more = {};
  do {
    const page = await api("replace", {
      body: { ...body, dry_run: true, hunks: true, limit: 1, ...more },
      signal,
    });
    yield page;
    more = { cursor: page.next_cursor, max_chars: LATER_PAGE_CHARS };
  } while (more.cursor);
}

function listed(paths) {
  const rest = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : "";
  return paths.slice(0, NAMED).join(", ") + rest;
}

const idsByPath = (page) =>
  [...Map.groupBy(page.hits, (hit) => hit.path)].map(([path, hits]) => [
    path,
    hits.map((hit) => hit.id),
  ]);

export function showReview(body, signal, { show, close, again, leaveOut, commit }) {
  const excluded = new Map(recalled().excluded);
  // Hits left out before a reload, which this preview has not yet shown again.
  const unseen = new Set(excluded.keys());
  const files = new Map();
  const [status, progress, remarks, unkept] = [
    el("span"),
    el("span", { class: "muted" }),
    el("div"),
    el("div"),
  ];
  const control = button("", apply, { class: "primary" });
  const list = diffList({
    excluded,
    onChange: () => {
      keep();
      recount();
    },
  });
  const loading = new AbortController();
  let plan,
    isWhole = false,
    isApplying = false;
  signal.addEventListener("abort", list.close);

  function keep() {
    const isKept = remember({ excluded: excluded.size > 0 && [...excluded] });
    fill(
      unkept,
      !isKept &&
        notice(
          "warning",
          "The browser has no room to remember the matches that you left out, " +
            "so a reload would tick them again.",
        ),
    );
  }

  function recount() {
    if (!plan || isApplying) return;
    const spared = [...new Set(excluded.values())].filter((path) =>
      files.get(path)?.every((id) => excluded.has(id)),
    );
    // Links follow only the headings that are still renamed, and only the server knows which.
    const isUpperBound = body.fix_anchors && excluded.size > 0;
    const [documents, { branch }] = [
      plan.changed_docs - (isUpperBound ? 0 : spared.length),
      commit(),
    ];
    const some = `${isUpperBound ? "at most " : ""}${counted(documents, "document")}`;
    const facts = [
      counted(plan.total_hits - excluded.size, "match"),
      excluded.size && `${excluded.size.toLocaleString("en")} left out`,
      plan.skipped_matches && `${plan.skipped_matches} skipped`,
      "nothing is written yet",
    ];
    fill(
      status,
      el("strong", {}, `${some} would change in ${body.vault}`),
      el(
        "span",
        { class: "muted" },
        facts.filter(Boolean).map((fact) => ` · ${fact}`),
      ),
    );
    fill(control, branch ? `Propose ${some} on ${branch}` : `Apply to ${some}`);
    // Until a hit that was left out has been found again, it is not known what Apply would write.
    Object.assign(control, { hidden: !plan.changed_docs, disabled: !documents || unseen.size > 0 });
  }

  function begin() {
    const spellings = Object.entries(plan.spellings)
      .slice(0, 12)
      .map(([spelling, count]) =>
        el("span", { class: "chip" }, el("code", {}, spelling.slice(0, 80)), ` ×${count}`),
      );
    show(
      el("div", { class: "card plan" }, el("p", { role: "status" }, status, progress), control),
      remarks,
      unkept,
      warnings(plan),
      missedByWrapping(plan),
      el(
        "p",
        { class: "chips" },
        spellings,
        plan.total_hits > 0 &&
          el(
            "span",
            { class: "muted keys" },
            "↑ ↓ move between matches, n and p between files, Space ticks",
          ),
      ),
      list.node,
    );
  }

  async function load() {
    const stop = AbortSignal.any([signal, loading.signal]);
    let count = 0;
    show(
      el(
        "p",
        { class: "summary", role: "status" },
        el("span", { class: "running" }, "Planning… "),
        button("Stop", close),
      ),
    );
    try {
      for await (const page of pagesOf(body, stop)) {
        if (!plan) {
          plan = page;
          begin();
        }
        for (const [path, ids] of idsByPath(page)) files.set(path, ids);
        for (const hit of page.hits) unseen.delete(hit.id);
        list.add(page.diffs, page.hits);
        count += page.diffs.length;
        fill(
          progress,
          page.next_cursor &&
            ` · loading diffs, ${grouped(count)} of ${grouped(plan.changed_docs)}…`,
        );
        recount();
      }
      isWhole = true;
    } catch (error) {
      if (stop.aborted) return;
      fill(progress, ` · only ${counted(count, "diff")} could be loaded`);
      control.disabled = true;
      return explain(error);
    }
    if (!unseen.size) return;
    const paths = [...new Set([...unseen].map((id) => excluded.get(id)))];
    fill(
      remarks,
      notice(
        "warning",
        `Look again at ${listed(paths)}: changed since you left matches out there, ` +
          "so any that remain are ticked again.",
      ),
    );
    for (const id of unseen) excluded.delete(id);
    unseen.clear();
    keep();
    recount();
  }

  // A hit's id holds only while its document is unchanged.
  async function changedFiles() {
    const now = new Map();
    for await (const page of pagesOf(body, signal))
      for (const [path, ids] of idsByPath(page)) now.set(path, ids);
    return [...new Set([...files.keys(), ...(isWhole ? now.keys() : [])])].filter(
      (path) => files.get(path)?.[0] !== now.get(path)?.[0],
    );
  }

  async function explain(error) {
    const isStale = ["plan_changed", "unknown_hits"].includes(error.reason);
    const which = el("p");
    const said =
      error.reason === "guide_protected"
        ? failure(
            { message: causeOf(error) },
            button("Leave the guide out", () => leaveOut(error.details.glob)),
          )
        : isStale
          ? failure(
              {
                message: "Documents have changed since the preview. Nothing was written.",
                hint: "A plan is applied only to the text that you reviewed.",
              },
              which,
              button("Preview again", again),
            )
          : failure(error, button("Preview again", again));
    plan ? fill(remarks, said) : show(said);
    said.querySelector("button").focus();
    if (!isStale) return;
    control.disabled = true;
    const paths = await changedFiles().catch(() => []);
    fill(which, paths.length > 0 && `Changed: ${listed(paths)}.`);
  }

  async function apply() {
    isApplying = control.disabled = list.node.inert = true;
    fill(control, "Applying…");
    fill(remarks);
    try {
      const isDone = await applyPlan({
        ...body,
        ...commit(),
        limit: 1,
        plan_id: plan.plan_id,
        exclude_hits: [...excluded.keys()],
      });
      if (isDone && !signal.aborted) return close();
      isApplying = list.node.inert = false;
      recount();
    } catch (error) {
      if (signal.aborted) return tellRefusal(error);
      isApplying = list.node.inert = false;
      recount();
      explain(error);
    }
  }

  return { loaded: load(), recount };
}
