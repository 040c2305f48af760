// Admin: roles, which are listed and changed from a vault's detail and from a person's.

import { action, itemLink, muted, route, section } from "./admin_parts.js";
import { api } from "./api.js";
import { ask, consent, explained } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { field, menu, textBox } from "./options.js";

const ROLES = {
  reader: "reader: searches and reads",
  writer: "writer: also changes documents",
  admin: "admin: also undoes others' campaigns",
  owner: "owner: also changes the vault's guide",
};

/**
 * A box for a user's name that offers the known ones. The server makes a user of any new name, so
 * one that it does not know has to be confirmed, and a typing error does not pass in silence.
 */
export function personField(label, users, help) {
  const [names, question] = [new Set(users.map(({ name }) => name)), el("div")];

  function oninput() {
    const name = box.value.trim();
    const text = name.startsWith("group:")
      ? `“${name}” has no role yet. It is spelled just as the issuer spells it.`
      : `Nobody is called “${name}”. Add a new person of that name.`;
    fill(question, name && !names.has(name) && consent(text));
  }

  const box = textBox({ name: "user", required: true, list: "people", oninput });
  const offers = users.map(({ name, full_name }) =>
    el("option", { value: name, label: full_name }),
  );
  return [explained(field(label, box), help), el("datalist", { id: "people" }, offers), question];
}

const roleField = (role) => field("Role", menu("role", Object.entries(ROLES), role));
const putRole = (vault, user, role) =>
  api(route("vaults", vault, "grants", user), { method: "PUT", body: { role } });

/**
 * Asks for what is not given: the `user`, from among `users`, and the `vault`, from `vaults`.
 *
 * @param {object} page
 * @param {{user?: string, users?: any[], vault?: string, vaults?: any[]}} given
 */
export function grantDialog(page, { user, users, vault, vaults }) {
  const choices = vaults && [["", "Choose…"], ...vaults.map(({ name }) => [name, name])];
  ask({
    title: user ? `Grant ${user} a role` : vault ? `Grant a role in ${vault}` : "Grant a role",
    fields: [
      !user && personField("Person or group", users, "Write a group as group:NAME."),
      !vault && field("Vault", menu("vault", choices, "", { required: true })),
      roleField("reader"),
    ],
    action: "Grant",
    submit: (values) => putRole(vault ?? values.vault, user ?? values.user, values.role),
    done: () => page.changed("The role is granted."),
  });
}

function changeDialog(page, { user, vault, role }) {
  ask({
    title: `The role of ${user.name} in ${vault}`,
    fields: [roleField(role)],
    action: "Save",
    submit: (values) => putRole(vault, user.name, values.role),
    done: () => page.changed("Saved."),
  });
}

function revokeDialog(page, { user, vault, role }, next) {
  ask({
    title: "Revoke this role?",
    fields: [el("p", {}, `${user.name} stops being ${role} in ${vault}, at once.`)],
    action: "Revoke the role",
    isDangerous: true,
    submit: () => api(route("vaults", vault, "grants", user.name), { method: "DELETE" }),
    done: () => page.changed("The role is revoked.", next),
  });
}

// `named` says what the first column has: "user" or "vault". `afterRevoking` is an address.
export function grantSection(page, named, grants, grant, afterRevoking) {
  const rows = grants.map((each) => {
    const { user, vault, role } = each;
    const which = `the role of ${user.name} in ${vault}`;
    return [
      named === "vault"
        ? itemLink("vaults", vault)
        : [itemLink("people", user.name), user.full_name && muted(` ${user.full_name}`)],
      el("span", { class: "unbroken" }, role),
      el(
        "span",
        { class: "actions" },
        action("Change", () => changeDialog(page, each), { "aria-label": `Change ${which}` }),
        action("Revoke", () => revokeDialog(page, each, afterRevoking), {
          "aria-label": `Revoke ${which}`,
        }),
      ),
    ];
  });
  const headings = [named === "vault" ? "Vault" : "Who", "Role", "Actions"];
  return section("Roles", action("Grant a role", grant), headings, rows, "No role is granted.");
}
