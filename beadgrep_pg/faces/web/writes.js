// Apply and Undo. Their outcome is shown above whichever view is open. If the reply is lost, the
// server is asked what came of the write, by the name that the page gave it.

import { api } from "./api.js";
import { address, button, counted, el, failure, fill, notice, pause } from "./dom.js";
import { planRemarks } from "./plan_remarks.js";

const PENDING = "bead-grep pending write";
// A request that was cut off may still be on its way. These are the pauses between looks for it.
const WATCH_MS = [1, 1, 2, 4, 8, 15, 30, 60, 60, 120].map((seconds) => seconds * 1000);
const RETRY_MS = 1000;
const LEFT_ALONE = {
  edited: "was edited at that instant, and is left as it was edited.",
  head_switched:
    "is left as the checked-out branch has it: the branch was switched at that instant.",
};
const place = document.getElementById("outcome");
let following = new AbortController();
let watching = new AbortController();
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
    planRemarks(done, done.vault),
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

// The campaign that a write made, or nothing. The server answers once no write to the vault is
// running, so this is never a write that is half done.
async function campaignOf({ vault, write_id, undoes }, signal) {
  try {
    return await api(`vaults/${vault}/writes/${write_id}`, { signal });
  } catch (error) {
    if (error.code !== "not_found") throw error;
  }
  // An undo takes no name, since the campaign that it takes back has it.
  const undo = undoes && (await api(`campaigns/${undoes}`, { signal })).undone_by;
  return undo && api(`campaigns/${undo}`, { signal });
}

const isPassing = (error) => ["no_reply", "unavailable", "busy", "timeout"].includes(error.code);

function tellFound(campaign) {
  if (!campaign.pending) return tellDone(campaign, campaign.undoes);
  const text =
    " is pending: its files could not all be written, as on a full disk. " +
    "It is finished once they can be.";
  tell(
    notice("warning", el("span", { role: "status" }, "Campaign ", campaignLink(campaign.id), text)),
  );
}

async function watchFor(pending, signal) {
  for (const milliseconds of WATCH_MS) {
    await pause(milliseconds, signal);
    const campaign = await campaignOf(pending, signal).catch(() => signal.throwIfAborted());
    if (campaign) return tellFound(campaign);
  }
}

// Finds out what came of a write whose reply was lost. Resolves to whether the change is made.
async function lookUp(pending, signal) {
  waiting("The reply did not arrive. Looking up what happened…");
  let campaign;
  for (; ; await pause(RETRY_MS, signal)) {
    try {
      campaign = await campaignOf(pending, signal);
      break;
    } catch (error) {
      if (!isPassing(error)) {
        if (!signal.aborted) sessionStorage.removeItem(PENDING);
        throw error;
      }
      waiting("It is not known yet whether the change was made. Still asking the server…");
    }
  }
  sessionStorage.removeItem(PENDING);
  if (campaign) {
    tellFound(campaign);
    return !campaign.pending;
  }
  const text =
    "The server has not made this change so far. It is safe to try again, since it is made only " +
    "once. If the lost request still arrives, you will be told here.";
  tell(notice("warning", el("span", { role: "status" }, text)));
  // It ends by an abort, when another write begins or the user signs out.
  watchFor(pending, AbortSignal.any([signal, watching.signal])).catch(() => {});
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
  watching.abort();
  watching = new AbortController();
  waiting(label);
  try {
    const before = await journal(about.vault, signal);
    const pending = { ...about, user: currentUser };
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

// Not `randomUUID`, which a page over plain HTTP lacks.
const newWriteId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function applyPlan(body) {
  const write_id = newWriteId();
  return write("replace", { ...body, write_id }, { vault: body.vault, write_id }, "Applying…");
}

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
    const about = { vault, undoes: id, write_id: newWriteId() };
    await write(`campaigns/${id}/undo`, {}, about, "Undoing…").catch(tellRefusal);
    offer();
  }

  return offer();
}
