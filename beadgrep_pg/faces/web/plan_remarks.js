// What the server says of a plan or of a write: what stops it, what it breaks, and what it leaves.

import { documentLink } from "./documents.js";
import { counted, el, grouped, longTable, missedByWrapping, notice } from "./dom.js";
import { worded } from "./wording.js";

const HARMS = {
  broken: "Leads nowhere",
  misled: "Leads somewhere else",
  outside_scope: "Leads outside what you may read",
};
const CAUSES = {
  left_out: "its own change is unticked",
  target_changed: "the pattern matches its target",
  heading_changed: "its heading changes or goes",
  no_target: "it has to be mended by hand",
};

function brokenLinks({ broken_links: links, dry_run: isPreview, blockers }, vault) {
  if (!links) return null;
  const isBlocking = blockers?.some(({ reason }) => reason === "breaks_links");
  const some = counted(links.length, "working link");
  return notice(
    isBlocking ? "error" : "warning",
    el("strong", {}, isPreview ? `${some} would break.` : `This broke ${some}.`),
    isBlocking && " Change what is ticked, or turn on Allow breaking.",
    el(
      "div",
      { class: "scrolling", tabindex: "0", role: "group", "aria-label": "Links that break" },
      longTable("Links that break", ["Document", "Link", "Afterwards"], links, (link) => [
        documentLink(vault, link.path, link.line, { target: "_blank" }),
        el("code", {}, link.target),
        `${HARMS[link.harm]}: ${CAUSES[link.cause]}`,
      ]),
    ),
  );
}

function leftByRename({ left }) {
  const counts = Object.entries({
    code: "in code",
    urls: "in URLs and file names",
    longer_forms: "in longer forms, such as plurals",
  })
    .filter(([kind]) => left?.[kind])
    .map(([kind, where]) => `${grouped(left[kind])} ${where}`);
  return counts.length > 0 && notice("hint", `The rename leaves ${counts.join("; ")}.`);
}

export function planRemarks(reply, vault) {
  // The server's warnings name only the first few broken links, and the table has them all.
  const others = (reply.notices ?? []).filter(({ code }) => code !== "broken_link");
  const isBlocker = ({ code }) => ["cannot_apply", "over_max_replacements"].includes(code);
  const linkRefusals = reply.blockers?.findIndex(({ reason }) => reason === "breaks_links");
  // Each blocker has one warning, and they come in the same order.
  const blockers = others.filter(isBlocker).filter((_, index) => index !== linkRefusals);
  const shown = (kind, notices) => worded({ notices }, "warnings").map((it) => notice(kind, it));
  return [
    shown("error", blockers),
    brokenLinks(reply, vault),
    shown(
      "warning",
      others.filter((each) => !isBlocker(each)),
    ),
    reply.dry_run && missedByWrapping(reply),
    leftByRename(reply),
  ];
}
