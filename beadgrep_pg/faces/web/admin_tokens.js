// Admin: tokens, and the sessions of people who signed in at the issuer.

import { personField } from "./admin_grants.js";
import {
  action,
  adminAddress,
  chip,
  detailHeading,
  factCard,
  itemLink,
  itemList,
  listOf,
  missing,
  muted,
  route,
  section,
} from "./admin_parts.js";
import { api } from "./api.js";
import { ask, consent, copyable, reveal } from "./dialogs.js";
import { counted, el, fill, notice, when } from "./dom.js";
import { field, menu, textBox } from "./options.js";

const LIFETIMES = [
  ["1d", "1 day"],
  ["7d", "7 days"],
  ["30d", "30 days"],
  ["90d", "90 days"],
  ["365d", "1 year"],
  ["never", "For ever"],
];
const ACCESS = [
  ["roles", "The user's roles"],
  ["read_only", "Read-only"],
  ["admin", "Admin: manages all vaults, people and tokens"],
];
const lifetime = (chosen) => (chosen === "never" ? null : chosen);
const hasExpired = ({ expires_at }) => Boolean(expires_at) && new Date(expires_at) < new Date();

function accessOf({ admin, session, read_only, vault, collection, bead }) {
  const limits = [
    admin && "admin",
    session && "signed-in browser",
    read_only && "read-only",
    vault && `only ${vault}`,
    collection && `only the folder ${collection}`,
    bead && `only the bead ${bead}`,
  ];
  return limits.filter(Boolean).join(", ") || "the user's roles";
}

const expiryOf = (token) =>
  hasExpired(token) ? chip("expired", "failed") : el("time", {}, when(token.expires_at));

const nameOf = ({ session }, token) => [
  itemLink("tokens", token.id, el("code", { class: "unbroken" }, token.id)),
  token.id === session.token_id && [" ", chip("yours, in use", "proposed")],
  token.note && el("span", { class: "muted id" }, token.note),
];

// What to say before the tokens in `ending` are revoked, if the admin is using one of them.
export function lockOutWarning({ session }, ending, tokens) {
  const inUse = ending.find(({ id }) => id === session.token_id);
  if (!inUse) return null;
  const hasSpare = tokens.some(
    (token) =>
      token.user === inUse.user && token.admin && !hasExpired(token) && !ending.includes(token),
  );
  if (inUse.session || hasSpare) return notice("warning", "This signs you out.");
  return consent(
    "This ends your only admin token, and locks you out of Admin. Only another admin, or the " +
      "operator on the server, can let you back in. Go on all the same.",
  );
}

/**
 * @param {object} page
 * @param {{user?: string, users?: any[], vaults: any[]}} given The `user`, or else the `users`.
 */
function createDialog(page, { user, users, vaults }) {
  const people = users?.filter(({ kind }) => kind !== "group");
  const choices = [["", "All of the user's"], ...vaults.map(({ name }) => [name, name])];
  const narrowing = el(
    "fieldset",
    { class: "pair" },
    field("Vault", menu("vault", choices, "")),
    field("Only the folder", textBox({ name: "collection" })),
    field("Only the bead", textBox({ name: "bead" })),
  );
  // An admin token cannot be narrowed. A form leaves out what is disabled.
  const onchange = ({ target }) => {
    narrowing.disabled = narrowing.hidden = target.value === "admin";
  };
  ask({
    title: user ? `New token for ${user}` : "New token",
    fields: [
      !user &&
        personField(
          "User",
          people,
          "A new person needs a role first, unless this is an admin token.",
        ),
      field("What it is for", textBox({ name: "note", maxlength: 200 })),
      el(
        "div",
        { class: "pair" },
        field("Access", menu("access", ACCESS, "roles", { onchange })),
        field("Lasts", menu("expires", LIFETIMES, "30d")),
      ),
      narrowing,
    ],
    action: "Create",
    submit({ access, expires, ...texts }) {
      const given = Object.fromEntries(Object.entries(texts).filter(([, text]) => text));
      const rights = { admin: access === "admin", read_only: access === "read_only" };
      return api(route("tokens"), {
        body: { user, ...given, ...rights, expires: lifetime(expires) },
      });
    },
    async done({ token }, values) {
      await reveal(
        `The new ${values.access === "admin" ? "admin " : ""}token of ${user ?? values.user}`,
        copyable("Token", token),
        el("p", {}, "It is shown only now. Copy it, and hand it over in a safe way."),
      );
      page.changed("The token is made.");
    },
  });
}

function editDialog(page, token) {
  const asItIs = ["", `As it is: ${token.expires_at ? when(token.expires_at) : "for ever"}`];
  ask({
    title: `Edit the token ${token.id}`,
    fields: [
      field("What it is for", textBox({ name: "note", maxlength: 200, value: token.note })),
      field("Lasts, from now", menu("expires", [asItIs, ...LIFETIMES], "")),
    ],
    action: "Save",
    submit: ({ note, expires }) =>
      api(route("tokens", token.id), {
        method: "PUT",
        body: { note, ...(expires && { expires: lifetime(expires) }) },
      }),
    done: () => page.changed("Saved."),
  });
}

function revokeDialog(page, token, tokens) {
  ask({
    title: `Revoke the token ${token.id}?`,
    fields: [
      el("p", {}, `This token of ${token.user} stops working at once.`),
      lockOutWarning(page, [token], tokens),
    ],
    action: "Revoke the token",
    isDangerous: true,
    submit: () => api(route("tokens", token.id), { method: "DELETE" }),
    done: () => page.changed("The token is revoked.", adminAddress("tokens")),
  });
}

export const tokenSection = (page, user, tokens, vaults) =>
  section(
    "Tokens",
    action("New token", () => createDialog(page, { user, vaults })),
    ["Token", "Access", "Expires"],
    tokens
      .filter((token) => token.user === user)
      .map((token) => [nameOf(page, token), accessOf(token), expiryOf(token)]),
    "They have no token.",
  );

export async function tokenList(page) {
  const [tokens, users, vaults] = await Promise.all(
    ["tokens", "users", "vaults"].map((what) => listOf(what, page.signal)),
  );
  const list = itemList(page, {
    label: "Tokens",
    headings: ["Token", "User", "Access", "Expires"],
    keyOf: (token) => token.id,
    textOf: (token) => [token.id, token.user, token.note, accessOf(token)],
    cellsOf: (token) => [nameOf(page, token), token.user, accessOf(token), expiryOf(token)],
    create: action("New token", () => createDialog(page, { users, vaults }), { class: "primary" }),
    empty: "There is no token.",
  });
  fill(list.summary, counted(tokens.length, "token"));
  list.update(tokens.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)));
  return list.nodes;
}

export async function tokenDetail(page, id) {
  const tokens = await listOf("tokens", page.signal);
  const token = tokens.find((each) => each.id === id);
  if (!token) throw missing("token");
  return [
    detailHeading(
      [`Token ${id} `, id === page.session.token_id && chip("yours, in use", "proposed")],
      !token.session && action("Edit", () => editDialog(page, token), { class: "primary" }),
      action("Revoke", () => revokeDialog(page, token, tokens), { class: "risky" }),
    ),
    factCard({
      User: itemLink("people", token.user),
      "What it is for": token.note ?? muted("not said"),
      Access: accessOf(token),
      Made: when(token.created_at),
      Expires: expiryOf(token),
    }),
  ];
}
