// A preview: every diff, the choice among its hits, and Apply, which writes that very plan.
//
// The first plan has every hit, and gives the tick boxes. Only the server knows what follows from
// leaving some out, such as which links then break, so each choice is planned again. Apply is
// offered only for a choice that has been planned, and that nothing blocks.

import { api } from "./api.js";
import { diffList } from "./diffs.js";
import { brief, button, counted, el, failure, fill, grouped, listed, notice } from "./dom.js";
import { planRemarks } from "./plan_remarks.js";
import { causeOf } from "./wording.js";
import { applyPlan, campaignLink, tellRefusal } from "./writes.js";

// The server makes the plan again for each page, so only the very first is small.
const LARGE_PAGE = { max_chars: 8 * 2 ** 20 };

async function* pagesOf(body, signal) {
  let more = {};
  do {
    const page = await api("replace", {
      body: { ...body, dry_run: true, hunks: true, limit: 1, ...more },
      signal,
    });
    yield page;
    more = { cursor: page.next_cursor, ...LARGE_PAGE };
  } while (more.cursor);
}

async function wholePlan(body, signal) {
  const pages = [];
  for await (const page of pagesOf({ ...body, ...LARGE_PAGE }, signal)) pages.push(page);
  return joined(pages);
}

const hashesOf = ({ diffs }) => new Map(diffs.map((diff) => [diff.path, diff.content_hash]));

const joined = (pages) => ({
  ...pages[0],
  diffs: pages.flatMap((page) => page.diffs),
  hits: pages.flatMap((page) => page.hits),
});

// A later plan may change more links than the first, but no text that the reviewer has not seen.
// Passing the first plan's id would check that too, at the cost of making that plan again.
function requireSameDocuments(first, later) {
  const hashes = hashesOf(first);
  const isChanged = ({ path, content_hash }) => (hashes.get(path) ?? content_hash) !== content_hash;
  const isNew = ({ path, is_link }) => !is_link && !hashes.has(path);
  if (later.diffs.some(isChanged) || later.hits.some(isNew))
    throw Object.assign(new Error("The documents have changed."), { reason: "plan_changed" });
}

function spellingsOf(plan) {
  // Where a phrase was wrapped is no other spelling.
  const counts = new Map();
  for (const [text, count] of Object.entries(plan.spellings)) {
    const spelling = text.replace(/ *\n[ \t>]*/g, " ");
    counts.set(spelling, (counts.get(spelling) ?? 0) + count);
  }
  return el(
    "p",
    { class: "chips" },
    [...counts]
      .slice(0, 12)
      .map(([spelling, count]) =>
        el("span", { class: "chip" }, el("code", {}, brief(spelling)), ` ×${count}`),
      ),
    plan.total_hits > 0 &&
      el(
        "span",
        { class: "muted keys" },
        "↑ ↓ move between matches, n and p between files, Space ticks",
      ),
  );
}

export function showReview(body, signal, { choice, show, stop, close, again, leaveOut, commit }) {
  const [status, progress] = [el("span"), el("span", { class: "muted" })];
  const [refusal, lapses, unsaved, remarks] = [el("div"), el("div"), el("div"), el("div")];
  const control = button("", apply, { class: "primary" });
  const why = button("See why", () => remarks.scrollIntoView({ block: "center" }));
  const list = diffList({ choice, onChange: onTick });
  signal.addEventListener("abort", list.close);

  // The arguments that can change a plan while its preview is open.
  function chosen() {
    const { allow_breaking, single_commit } = commit();
    return { allow_breaking, single_commit, exclude_hits: list.leftOutIds() };
  }

  const first = { arguments: chosen(), pages: [] };
  /** The plan that is shown, and the arguments that it was made with. */
  let shown;
  let [isLoaded, isPlanning, isApplying, hasFailed] = [false, false, false, false];
  const areSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  // While diffs are loading, one that is still to come may have a hit that was left out earlier.
  const isCurrent = () => areSame(shown.arguments, chosen()) && (isLoaded || choice.isEmpty());

  function save() {
    fill(
      unsaved,
      !choice.save() &&
        notice(
          "warning",
          "The browser has no room to remember the matches that you left out, " +
            "so a reload would tick them again.",
        ),
    );
  }

  function onTick() {
    save();
    update();
  }

  function update() {
    if (!shown || isApplying) return;
    drawBar();
    if (isLoaded && !isPlanning && !hasFailed && !isCurrent()) planAgain();
  }

  function drawBar() {
    const [{ plan }, { branch }] = [shown, commit()];
    const isBlocked = isCurrent() && plan.blockers.length > 0;
    const some = counted(plan.changed_docs, "document");
    const leftOut = shown.arguments.exclude_hits.length;
    const facts = [
      counted(plan.total_hits, "match"),
      leftOut && `${grouped(leftOut)} left out`,
      !plan.left && plan.skipped_matches && `${grouped(plan.skipped_matches)} skipped`,
      isBlocked ? "this cannot be applied" : "nothing is written yet",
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
    status.classList.toggle("outdated", !isCurrent());
    const action = branch ? `Propose ${some} on ${branch}` : `Apply to ${some}`;
    fill(control, isCurrent() || hasFailed ? action : "Checking…");
    control.hidden = !first.pages[0].changed_docs;
    control.disabled = !isCurrent() || isBlocked || hasFailed || !plan.changed_docs;
    why.hidden = !isBlocked;
  }

  function adopt(plan, given) {
    shown = { plan, arguments: given };
    fill(remarks, planRemarks(plan, body.vault));
    // What is in the way, such as an uncommitted file, may be put right outside the page.
    if (plan.blockers.some(({ code }) => code !== "would_break"))
      remarks.querySelector(".error")?.append(" ", button("Preview again", again));
  }

  async function planAgain() {
    const given = chosen();
    isPlanning = true;
    try {
      const plan = areSame(given, first.arguments)
        ? joined(first.pages)
        : await wholePlan({ ...body, ...given }, signal);
      requireSameDocuments(joined(first.pages), plan);
      list.follow(plan, given.exclude_hits);
      adopt(plan, given);
    } catch (error) {
      if (signal.aborted) return;
      // A link that had to follow only one choice of headings has no hit in another choice's plan.
      const isMended = error.reason === "unknown_hits" && list.dropLaterHits(error.details.hits);
      if (!isMended) fail(error);
    }
    isPlanning = false;
    update();
  }

  function begin(plan) {
    adopt(plan, first.arguments);
    show(
      el(
        "div",
        { class: "card plan" },
        el("p", { role: "status" }, status, progress),
        why,
        control,
      ),
      refusal,
      lapses,
      unsaved,
      remarks,
      spellingsOf(plan),
      list.node,
    );
  }

  function tellLapses(paths) {
    const text =
      `Look again at ${listed(paths)}: changed since you left matches out there, ` +
      "so any that remain are ticked again.";
    fill(lapses, paths.length > 0 && notice("warning", text));
  }

  async function load() {
    const lapsed = [];
    let count = 0;
    show(
      el(
        "p",
        { class: "summary", role: "status" },
        el("span", { class: "running" }, "Planning… "),
        button("Stop", stop),
      ),
    );
    try {
      for await (const page of pagesOf({ ...body, ...first.arguments }, signal)) {
        if (first.pages.push(page) === 1) begin(page);
        lapsed.push(...page.diffs.filter(choice.lapse).map(({ path }) => path));
        tellLapses(lapsed);
        list.add(page.diffs, page.hits);
        count += page.diffs.length;
        isLoaded = !page.next_cursor;
        fill(
          progress,
          !isLoaded && ` · loading diffs, ${grouped(count)} of ${grouped(page.changed_docs)}…`,
        );
        onTick();
      }
    } catch (error) {
      if (signal.aborted) return;
      fill(progress, ` · only ${counted(count, "diff")} could be loaded`);
      fail(error);
    }
  }

  async function changedFiles() {
    const [then, now] = [hashesOf(joined(first.pages)), hashesOf(await wholePlan(body, signal))];
    const paths = new Set([...then.keys(), ...(isLoaded ? now.keys() : [])]);
    return [...paths].filter((path) => then.get(path) !== now.get(path));
  }

  // The preview can no longer be trusted, and has to be made again.
  function fail(error) {
    hasFailed = true;
    update();
    explain(error);
  }

  const isStale = (error) => ["plan_changed", "unknown_hits"].includes(error.reason);

  async function explain(error) {
    const [which, retry] = [el("p"), button("Preview again", again)];
    let said = failure(error, retry);
    if (error.reason === "guide_protected") {
      const without = button("Leave the guide out", () => leaveOut(error.details.glob));
      said = failure({ message: causeOf(error) }, without);
    } else if (error.reason === "other_exclusions") {
      const message = "Nothing was written: this plan has been applied with other matches ticked.";
      said = failure({ message }, "See ", campaignLink(error.details.campaign_id), ". ", retry);
    } else if (isStale(error)) {
      const message = "Documents have changed since the preview. Nothing was written.";
      const hint = "A plan is applied only to the text that you reviewed.";
      said = failure({ message, hint }, which, retry);
    }
    shown ? fill(refusal, said) : show(said);
    said.querySelector("button").focus();
    if (!isStale(error)) return;
    const paths = await changedFiles().catch(() => []);
    fill(which, paths.length > 0 && `Changed: ${listed(paths)}.`);
  }

  async function apply() {
    isApplying = control.disabled = list.node.inert = true;
    fill(control, "Applying…");
    fill(refusal);
    try {
      const { plan_id } = shown.plan;
      const isDone = await applyPlan({ ...body, ...commit(), ...chosen(), limit: 1, plan_id });
      if (isDone && !signal.aborted) return close();
    } catch (error) {
      if (signal.aborted) return tellRefusal(error);
      hasFailed = isStale(error) || error.reason === "other_exclusions";
      explain(error);
    }
    isApplying = list.node.inert = false;
    update();
  }

  return { loaded: load(), update };
}
