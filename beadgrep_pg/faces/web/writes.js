// Apply and Undo. Their outcome is shown above whichever view is open. If the reply is lost, the
// outcome is looked up in the journal.

import { api } from "./api.js";
import { address, button, counted, el, failure, fill, notice, pause, warnings } from "./dom.js";

const PENDING = "bead-grep pending write";
// How often the journal must lack a write before we conclude that it never arrived.
const LOOKS = 4;
const LEFT_ALONE = {
  edited: "was edited at that instant, and is left as it was edited.",
  head_switched:
    "is left as the checked-out branch has it: the branch was switched at that instant.",
};
const place = document.getElementById("outcome");
let following = new AbortController();
let currentUser;

export const campaignLink = (id) => el("a", { href: address({ view: "campaigns", id }) }, id);
export const clearOutcome = () => sessionStorage.getItem(PENDING) || fill(place);

export function forgetWrites(wholly) {
  following.abort();
  following = new AbortController();
  fill(place);
  if (wholly) sessionStorage.removeItem(PENDING);
}

function tell(...children) {
  fill(
    place,
    children,
    button("Dismiss", () => fill(place), { class: "quiet dismiss" }),
  );
  place.focus();
  dispatchEvent(new Event("written"));
}

const waiting = (text) => fill(place, notice("hint running", el("span", { role: "status" }, text)));

// A host's answer to a push holds the link that opens a pull request.
export const remoteSaid = ({ remote_said: said }) =>
  said &&
  el(
    "pre",
    { class: "notice remote" },
    said
      .split(/(https?:\/\/[^\s<>"]+)/)
      .map((part, n) =>
        n % 2 ? el("a", { href: part, target: "_blank", rel: "noreferrer" }, part) : part,
      ),
  );

export const leftAlone = (done) =>
  (done.left_alone ?? []).map((path) =>
    notice("warning", `${path} ${LEFT_ALONE[done.left_alone_because]}`),
  );

function tellDone(done, undoes) {
  const [some, link] = [counted(done.replaced_docs, "document"), campaignLink(done.campaign_id)];
  const said = undoes
    ? ["Undid campaign ", campaignLink(undoes), ` in ${some}, as `, link]
    : done.branch
      ? [
          `Proposed changes to ${some} on the branch `,
          el("code", {}, done.branch),
          ", as campaign ",
          link,
        ]
      : [`Changed ${some}, as campaign `, link];
  tell(
    notice(
      "success",
      el("span", { role: "status" }, said, "."),
      !undoes && !done.branch && undoButton(done.campaign_id, done.vault),
    ),
    remoteSaid(done),
    warnings(done),
    leftAlone(done),
  );
}

const tellNothing = (...why) =>
  tell(
    notice(
      "warning",
      el("span", { role: "status" }, el("strong", {}, "Nothing was written. "), why),
    ),
  );
const journal = async (vault, signal) =>
  (await api(`campaigns${address({ vault })}`, { signal })).campaigns;

// Polls the journal for a write whose reply was lost. `pending` holds what identifies its entry.
async function lookUp(pending, signal) {
  const isIt = (row) =>
    !pending.known.includes(row.id) &&
    (pending.undoes ? row.kind === "undo" : row.plan_id === pending.plan_id) &&
    row.user === pending.user;
  waiting("The reply did not arrive. Looking up what happened…");
  for (let looks = 0; looks < LOOKS; await pause(700, signal)) {
    try {
      const row = (await journal(pending.vault, signal)).find(isIt);
      if (!row) looks++;
      if (row?.state === "abandoned") break;
      if (row?.pending) {
        sessionStorage.removeItem(PENDING);
        tell(
          notice(
            "warning",
            el(
              "span",
              { role: "status" },
              "Campaign ",
              campaignLink(row.id),
              " is pending: its files could not all be written, as on a full disk. " +
                "It is finished once they can be.",
            ),
          ),
        );
        return false;
      }
      if (!row || row.state === "prepared") continue;
      const done = await api(`campaigns/${row.id}`, { signal });
      sessionStorage.removeItem(PENDING);
      tellDone(done, row.undoes);
      return true;
    } catch (error) {
      if (!["no_reply", "unavailable", "busy"].includes(error.code)) throw error;
      waiting(
        "The server is not answering, so it is not known whether the change was made. " +
          "Still asking…",
      );
    }
  }
  sessionStorage.removeItem(PENDING);
  tellNothing("The journal has no such change. It is safe to try again.");
  return false;
}

export async function resumeWrite({ user }) {
  currentUser = user;
  const [pending, { signal }] = [JSON.parse(sessionStorage.getItem(PENDING)), following];
  if (pending?.user !== user) return sessionStorage.removeItem(PENDING);
  await lookUp(pending, signal).catch((error) => signal.aborted || tell(failure(error)));
}

// Resolves to whether the change is now made. A refusal is thrown, for the caller to explain.
async function write(route, body, about, label) {
  const { signal } = following;
  waiting(label);
  try {
    const before = await journal(about.vault, signal);
    const pending = { ...about, user: currentUser, known: before.map((row) => row.id) };
    sessionStorage.setItem(PENDING, JSON.stringify(pending));
    let done;
    try {
      done = await api(route, { body });
    } catch (error) {
      signal.throwIfAborted();
      const mayHaveLanded = ["outcome_unknown", "pending"].includes(error.reason);
      if (["no_reply", "internal"].includes(error.code) || mayHaveLanded)
        return await lookUp(pending, signal);
      sessionStorage.removeItem(PENDING);
      throw error;
    }
    signal.throwIfAborted();
    sessionStorage.removeItem(PENDING);
    const earlier = before.find((row) => row.id === done.campaign_id);
    if (earlier && about.undoes)
      tellNothing("It was already undone, by ", campaignLink(earlier.id), ".");
    else if (earlier?.undone_by)
      tellNothing(
        "This plan was applied as ",
        campaignLink(earlier.id),
        ", and then undone. Preview again to redo it.",
      );
    else if (earlier)
      tellNothing(`This plan was already ${earlier.state}, as `, campaignLink(earlier.id), ".");
    else if (!done.campaign_id) tellNothing("No document would change.");
    else tellDone({ vault: about.vault, ...done }, about.undoes);
    return true;
  } catch (error) {
    if (!signal.aborted) fill(place);
    throw error;
  }
}

export const applyPlan = (body) =>
  write("replace", body, { vault: body.vault, plan_id: body.plan_id }, "Applying…");

// For a refusal whose view has been left.
export const tellRefusal = (error) => error.name === "AbortError" || tell(failure(error));

export function undoButton(id, vault) {
  const actions = el("span", { class: "actions" });
  const offer = () => fill(actions, button("Undo", ask));

  function ask() {
    fill(
      actions,
      button("Yes, undo it", undo, { class: "primary" }),
      button("Cancel", () => offer().firstChild.focus()),
    );
    [...actions.querySelectorAll("button")].at(-1).focus();
  }

  async function undo() {
    fill(actions, "Undoing…");
    await write(`campaigns/${id}/undo`, {}, { vault, undoes: id }, "Undoing…").catch(tellRefusal);
    offer();
  }

  return offer();
}
