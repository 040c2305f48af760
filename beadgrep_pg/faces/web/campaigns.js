// The journal, and one campaign's own page.

import { api, ifNotFound, mayWrite } from "./api.js";
import { diffList } from "./diffs.js";
import { documentAddress } from "./documents.js";
import {
  address,
  button,
  counted,
  el,
  factList,
  failure,
  fill,
  grouped,
  notice,
  table,
  when,
} from "./dom.js";
import { recalled, remember, restorePosition } from "./place.js";
import { campaignLink, leftAlone, remoteSaid, undoButton } from "./writes.js";

const POLL_MS = 1000;
const state = (campaign) =>
  campaign.undone_by ? "undone" : campaign.pending ? "pending" : campaign.state;
const chip = (campaign) => el("span", { class: `chip ${state(campaign)}` }, state(campaign));

function undoFor(campaign, { user, vaults }) {
  const isAdmin = ["admin", "owner"].includes(
    vaults.find((vault) => vault.name === campaign.vault)?.role,
  );
  return (
    state(campaign) === "applied" &&
    campaign.committed &&
    (campaign.user === user || isAdmin) &&
    undoButton(campaign.id, campaign.vault)
  );
}

export async function campaignsView(root, { parameters, session, signal }) {
  document.title = "Campaigns · bead-grep";
  if (!session.vaults.some(mayWrite)) {
    return fill(
      root,
      el("h1", {}, "Campaigns"),
      notice(
        "hint",
        "You may not see campaigns: that takes the role writer in a vault. " +
          "The operator can grant it.",
      ),
    );
  }
  const [position, id] = [recalled(), parameters.get("id")];
  const [top, below] = [el("div"), el("div")];
  let timer, drawing;

  async function draw() {
    clearTimeout(timer);
    const shown = await (id
      ? drawOne(top, id, session, signal)
      : drawList(top, session, signal, redraw));
    if (shown.some((campaign) => campaign.state === "prepared"))
      timer = setTimeout(redraw, POLL_MS);
    return shown;
  }

  // Draws are queued, so that an earlier reply never replaces a later one.
  function redraw() {
    drawing = drawing.then(draw, draw);
    drawing.catch((error) => signal.aborted || top.append(failure(error)));
  }

  addEventListener("written", redraw, { signal });
  drawing = draw();
  const [first] = await drawing;
  fill(root, top, below);
  if (id && first.replaced_docs) await drawDiffs(below, first, signal);
  restorePosition(position);
}

async function drawList(root, session, signal, redraw) {
  const { limit = 100 } = recalled();
  const { campaigns } = await api(`campaigns${address({ limit })}`, { signal });
  const rows = campaigns.map((campaign) => [
    [
      el(
        "a",
        { href: address({ view: "campaigns", id: campaign.id }), "data-key": campaign.id },
        campaign.name.slice(0, 200),
      ),
      el("code", { class: "muted id" }, campaign.id, campaign.branch && ` on ${campaign.branch}`),
    ],
    campaign.vault,
    campaign.author,
    el("time", { datetime: campaign.created_at }, when(campaign.created_at)),
    campaign.documents.toLocaleString("en"),
    chip(campaign),
    undoFor(campaign, session),
  ]);
  const more = () => {
    remember({ limit: Math.min(limit * 4, 100000) });
    redraw();
  };
  const unseen =
    session.vaults.some((vault) => !mayWrite(vault)) &&
    " Campaigns of the vaults that you may only read are not shown.";
  fill(
    root,
    el("h1", {}, "Campaigns"),
    rows.length
      ? el(
          "div",
          { class: "card journal" },
          table(
            "Campaigns",
            ["Change", "Vault", "By", "When", "Documents", "State", "Action"],
            rows,
          ),
        )
      : el(
          "p",
          { class: "muted" },
          "Nothing has been replaced yet in a vault that you may write to.",
        ),
    el("p", { class: "muted" }, unseen),
    rows.length === limit && el("div", { class: "more" }, button("Load more", more)),
  );
  return campaigns;
}

async function drawOne(root, id, session, signal) {
  const campaign = await api(`campaigns/${encodeURIComponent(id)}`, { signal }).catch(
    ifNotFound("Campaigns lists those that you may see."),
  );
  const rules = campaign.rules.map((rule) =>
    Object.entries(rule)
      .map(([key, value]) => `${key}: ${key === "rows" ? value.length : JSON.stringify(value)}`)
      .join(", "),
  );
  const facts = {
    Id: el("code", {}, campaign.id),
    Vault: campaign.vault,
    By: campaign.author,
    When: when(campaign.created_at),
    Documents: campaign.documents.toLocaleString("en"),
    Branch: campaign.branch && el("code", {}, campaign.branch),
    "Last commit": campaign.new_head && el("code", {}, campaign.new_head.slice(0, 10)),
    Undoes: campaign.undoes && campaignLink(campaign.undoes),
    "Undone by": campaign.undone_by && campaignLink(campaign.undone_by),
  };
  const commits = el("div");
  const listCommits = () =>
    fill(
      commits,
      table(
        "Commits",
        ["Document", "Commit"],
        campaign.replacements.map((file) => [
          el("a", { href: documentAddress(file.uri) }, file.path),
          el("code", {}, file.commit.slice(0, 10)),
        ]),
      ),
      campaign.truncated &&
        notice(
          "hint",
          `These are the first ${grouped(campaign.replacements.length)}. All diffs are below.`,
        ),
    );
  document.title = `${campaign.name.slice(0, 60)} · bead-grep`;
  fill(
    root,
    el("h1", {}, campaign.name.slice(0, 200)),
    el(
      "section",
      { class: "card vault" },
      el(
        "div",
        { class: "file" },
        chip(campaign),
        el("span", { class: "title" }),
        undoFor(campaign, session),
      ),
      factList(facts),
      rules.map((rule) => el("p", { class: "rule" }, el("code", {}, rule))),
      campaign.committed &&
        el("details", { ontoggle: listCommits }, el("summary", {}, "Commits"), commits),
    ),
    campaign.state === "withdrawn" &&
      notice("hint", `The branch ${campaign.branch} was deleted, and this was not merged.`),
    remoteSaid(campaign),
    leftAlone(campaign),
  );
  return [campaign];
}

async function drawDiffs(root, campaign, signal) {
  const [list, footer] = [diffList(), el("p", { class: "more muted", role: "status" })];
  fill(root, list.node, footer);
  try {
    for (let start = 0; start !== null; ) {
      fill(
        footer,
        `Loading the diffs: ${grouped(start)} of ${counted(campaign.documents, "document")}…`,
      );
      const page = await api(`campaigns/${campaign.id}/diffs${address({ start, hunks: true })}`, {
        signal,
      });
      list.add(page.diffs);
      start = page.next_start;
    }
    fill(footer);
  } catch (error) {
    if (!signal.aborted) footer.replaceWith(failure(error));
  }
}
