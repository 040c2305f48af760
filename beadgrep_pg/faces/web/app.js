// Signing in, and choosing a view by the address.

import { api, mayWrite, token } from "./api.js";
import { campaignsView } from "./campaigns.js";
import { documentView } from "./document.js";
import { button, el, failure, fill } from "./dom.js";
import { searchView } from "./search.js";
import { vaultsView } from "./vaults.js";

const VIEWS = { search: searchView, document: documentView, campaigns: campaignsView, vaults: vaultsView };
const [main, nav, account] = ["main", "nav", "account"].map((id) => document.getElementById(id));
let session = null;
let leaving = new AbortController();

function leave() {
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}

async function show() {
  if (!session) return;
  const signal = leave();
  const parameters = new URLSearchParams(location.search);
  const name = Object.hasOwn(VIEWS, parameters.get("view")) ? parameters.get("view") : "search";
  const links = [["search", "Search"], session.vaults.some(mayWrite) && ["campaigns", "Campaigns"], ["vaults", "Vaults"]];
  fill(nav, links.filter(Boolean).map(([view, label]) =>
    el("a", { href: view === "search" ? "?" : `?view=${view}`, "aria-current": view === name && "page" }, label)));
  const root = el("div");
  fill(main, root);
  try {
    await VIEWS[name](root, { parameters, session, signal });
  } catch (error) {
    if (!signal.aborted) fill(root, el("h1", {}, "This cannot be shown"), failure(error));
  }
}

function signOut(error) {
  leave();
  session = null;
  token.forget();
  fill(nav);
  fill(account);
  const input = el("input", { id: "token", type: "password", required: true, autocomplete: "current-password" });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(input.value.trim());
  };
  fill(main, el("form", { class: "card sign-in", onsubmit },
    el("h1", {}, "Sign in"),
    error && failure(error),
    el("label", { for: "token" }, "Token"),
    input,
    el("button", { class: "primary" }, "Sign in"),
    el("p", { class: "muted" }, "The operator makes one with ", el("code", {}, "bead-vault token create USER"), ".")));
  input.focus();
}

const refused = (what) => ({ message: `That ${what} is unknown, expired or revoked.` });

async function signIn(bearer) {
  try {
    session = await api("vaults", { bearer });
  } catch (error) {
    if (error.code === "unauthenticated") return signOut(refused("token"));
    return fill(main, el("h1", {}, "Not available"), failure(error, button("Try again", () => signIn(bearer))));
  }
  token.set(bearer);
  fill(account, el("span", { class: "muted" }, session.user), button("Sign out", () => signOut(), { class: "quiet" }));
  show();
}

async function start() {
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  if (invitation) {
    history.replaceState(null, "", location.pathname + location.search);
    try {
      token.set((await api("session", { body: {}, bearer: invitation })).token);
    } catch {
      if (!token.get()) return signOut(refused("link"));
    }
  }
  return token.get() ? signIn(token.get()) : signOut();
}

addEventListener("signed-out", () => signOut(refused("token")));
addEventListener("popstate", () => (location.hash.includes("invitation=") ? start() : show()));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  show();
});
addEventListener("keydown", (event) => {
  const box = document.getElementById("q");
  if (event.key === "/" && box && !event.target.matches("input, select")) {
    event.preventDefault();
    box.select();
  }
});
start();
