// Signing in, and choosing a view by the address.

import { actAs, api, mayWrite, signInMethods, TOKEN_KEY, token } from "./api.js";
import { campaignsView } from "./campaigns.js";
import { closeDialogs } from "./dialogs.js";
import { documentView } from "./document.js";
import { button, el, failure, fill, loading } from "./dom.js";
import { linksView } from "./links.js";
import { forgetPlace, navigate, stayAt } from "./place.js";
import { searchView } from "./search.js";
import { vaultsView } from "./vaults.js";
import { forgetWrites, resumeWrite } from "./writes.js";

const VIEWS = {
  search: searchView,
  document: documentView,
  campaigns: campaignsView,
  links: linksView,
  vaults: vaultsView,
  // Few users open it, so its scripts are loaded only then.
  admin: async (root, context) => (await import("./admin.js")).adminView(root, context),
};
const [main, nav, account] = ["main", "nav", "account"].map((id) => document.getElementById(id));
// Tells this browser's other tabs that its session from the issuer has begun or ended.
const otherTabs = new BroadcastChannel("session");
let methods = {};
let session = null;
let leaving = new AbortController();

// Aborts the current view's requests, and returns the signal for the next view's.
function leave() {
  closeDialogs();
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}

async function show() {
  if (!session) return;
  const signal = leave();
  const parameters = new URLSearchParams(location.search);
  const name = Object.hasOwn(VIEWS, parameters.get("view")) ? parameters.get("view") : "search";
  const links = [
    ["search", "Search"],
    session.vaults.some(mayWrite) && ["campaigns", "Campaigns"],
    session.vaults.length > 0 && ["links", "Links"],
    ["vaults", "Vaults"],
    session.admin && ["admin", "Admin"],
  ];
  fill(
    nav,
    links.filter(Boolean).map(([view, label]) =>
      el(
        "a",
        {
          href: view === "search" ? "?" : `?view=${view}`,
          "aria-current": view === name && "page",
        },
        label,
      ),
    ),
  );
  const root = el("div", {}, loading());
  fill(main, root);
  try {
    await VIEWS[name](root, { parameters, session, signal });
  } catch (error) {
    if (!signal.aborted)
      fill(root, el("h1", {}, "This cannot be shown"), failure(error, button("Try again", show)));
  }
}

// Clears the screen of the user's data. `wholly` also forgets the address and any pending write.
function endSession(wholly) {
  leave();
  session = null;
  actAs(null);
  forgetWrites(wholly);
  for (const node of [nav, account, main]) fill(node);
  document.title = "bead-grep";
  if (!wholly) return;
  forgetPlace();
  stayAt(location.pathname);
}

function askForToken(error) {
  endSession(false);
  const input = el("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(input.value.trim());
  };
  fill(
    main,
    el(
      "form",
      { class: "card sign-in", onsubmit },
      el("h1", {}, "Sign in"),
      error && failure(error),
      methods.issuer &&
        el(
          "a",
          { class: "button primary", href: `auth/login${location.search}` },
          `Sign in with ${methods.issuer}`,
        ),
      el("label", { for: "token" }, methods.issuer ? "Or with a token" : "Token"),
      input,
      el("button", { class: !methods.issuer && "primary" }, "Sign in"),
      el(
        "p",
        { class: "muted" },
        "The operator makes one with ",
        el("code", {}, "bead-vault token create USER"),
        ".",
      ),
    ),
  );
  (methods.issuer ? main.querySelector("a") : input).focus();
}

function refuse(what, bearer) {
  if (bearer === null) return askForToken({ message: "Your session has ended." });
  if (bearer === token.get()) token.forget();
  askForToken({ message: `That ${what} is unknown, expired or revoked.` });
}

async function signOut() {
  const { bearer } = session;
  endSession(true);
  token.forget();
  try {
    await api("session", { method: "DELETE", bearer });
    if (!bearer) otherTabs.postMessage(null);
  } catch (error) {
    if (!bearer && error.code !== "unauthenticated")
      return fill(
        main,
        el("h1", {}, "You are still signed in"),
        failure(error, button("Go back", start)),
      );
    const hint =
      "If you signed in by a link, ask the operator to end it with bead-vault token revoke.";
    if (error.code !== "unauthenticated")
      return askForToken({
        message: "You are signed out here, but the server could not be told to end the token.",
        hint,
      });
  }
  askForToken();
}

const unavailable = (error, retry) =>
  fill(main, el("h1", {}, "Not available"), failure(error, button("Try again", retry)));

async function signIn(bearer) {
  const signal = leave();
  try {
    session = { ...(await api("vaults", { bearer, signal })), bearer };
  } catch (error) {
    if (signal.aborted) return;
    return error.code === "unauthenticated"
      ? refuse("token", bearer)
      : unavailable(error, () => signIn(bearer));
  }
  actAs(bearer);
  if (bearer) token.set(bearer);
  else otherTabs.postMessage(session.user);
  fill(
    account,
    el("span", { class: "muted", title: session.user }, session.full_name ?? session.user),
    button("Sign out", signOut, { class: "quiet" }),
  );
  show();
  resumeWrite(session);
}

async function start() {
  methods = await signInMethods();
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  if (invitation) {
    let given;
    try {
      given = (await api("session", { body: {}, bearer: invitation })).token;
    } catch (error) {
      // The link is not spent, so it stays in the address.
      if (error.code !== "unauthenticated") return unavailable(error, start);
    }
    stayAt(location.pathname + location.search);
    if (given) token.set(given);
    else if (!token.get()) return refuse("link");
  }
  if (token.get() || methods.has_session) return signIn(token.get());
  askForToken(methods.failure && { message: methods.failure });
}

otherTabs.onmessage = ({ data: user }) => {
  if (session?.bearer || user === (session?.user ?? null)) return;
  endSession(session !== null);
  start();
};

addEventListener("signed-out", () => session && refuse("token", session.bearer));
addEventListener("storage", ({ key }) => {
  if ((key !== null && key !== TOKEN_KEY) || token.get() === session?.bearer) return;
  endSession(session !== null);
  start();
});
addEventListener("popstate", () => (location.hash.includes("invitation=") ? start() : show()));
addEventListener("click", (event) => {
  const link = /** @type {HTMLAnchorElement} */ (
    /** @type {Element} */ (event.target).closest("a[href^='?']")
  );
  if (!link || link.target || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  link.focus({ preventScroll: true });
  navigate(link.href);
});
addEventListener("navigated", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  show();
});
addEventListener("keydown", (event) => {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("q"));
  const target = /** @type {Element} */ (event.target);
  if (event.key === "/" && box && !target.matches("input:not([type=checkbox]), select")) {
    event.preventDefault();
    box.select();
  }
});
start();
