// Admin: people, and the groups that have a role.

import { grantDialog, grantSection } from "./admin_grants.js";
import {
  action,
  adminAddress,
  detailHeading,
  factCard,
  itemLink,
  itemList,
  listOf,
  missing,
  muted,
  route,
} from "./admin_parts.js";
import { lockOutWarning, tokenSection } from "./admin_tokens.js";
import { api } from "./api.js";
import { ask } from "./dialogs.js";
import { counted, el, fill, listed } from "./dom.js";
import { field, textBox } from "./options.js";

const KINDS = { local: "Tokens only", issuer: "Single sign-on", group: "Group" };

export async function peopleList(page) {
  const [users, vaults] = await Promise.all(
    ["users", "vaults"].map((what) => listOf(what, page.signal)),
  );
  const rolesOf = ({ grants }) => grants.map(({ vault, role }) => `${role} in ${vault}`);
  const list = itemList(page, {
    label: "People",
    headings: ["Name", "Kind", "Roles"],
    keyOf: (user) => user.name,
    textOf: (user) => [user.name, user.full_name, user.email, ...rolesOf(user)],
    cellsOf: (user) => [
      [
        itemLink("people", user.name),
        el("span", { class: "muted id" }, [user.full_name, user.email].filter(Boolean).join(" · ")),
      ],
      el("span", { class: "unbroken" }, KINDS[user.kind]),
      listed(rolesOf(user), 2) || muted("none of their own"),
    ],
    create: action("Grant a role", () => grantDialog(page, { users, vaults }), {
      class: "primary",
    }),
    empty: "There is nobody yet. Granting a role adds a person.",
  });
  const groups = users.filter(({ kind }) => kind === "group").length;
  fill(
    list.summary,
    counted(users.length - groups, "user"),
    groups && ` · ${counted(groups, "group")}`,
  );
  list.update(users);
  return list.nodes;
}

function editDialog(page, user) {
  ask({
    title: `Edit ${user.name}`,
    fields: [
      el(
        "p",
        {},
        "Their commits have this name and address.",
        user.kind === "issuer" && " The issuer's own take their place at the next sign-in.",
      ),
      field("Full name", textBox({ name: "name", value: user.full_name })),
      field("Email", textBox({ name: "email", type: "email", value: user.email })),
    ],
    action: "Save",
    submit: (body) => api(route("users", user.name), { method: "PUT", body }),
    done: () => page.changed("Saved."),
  });
}

function removeDialog(page, user, tokens) {
  const own = tokens.filter((token) => token.user === user.name);
  const ending = [counted(user.grants.length, "role"), own.length && counted(own.length, "token")];
  ask({
    title: `Remove ${user.name}?`,
    fields: [
      el(
        "p",
        {},
        `This ends ${ending.filter(Boolean).join(" and ")}, at once.`,
        user.kind === "issuer" && " They can still sign in, and will have their groups' roles.",
      ),
      lockOutWarning(page, own, tokens),
    ],
    action: user.kind === "group" ? "Remove the group" : "Remove the person",
    isDangerous: true,
    submit: () => api(route("users", user.name), { method: "DELETE" }),
    done: () => page.changed(`${user.name} is removed.`, adminAddress("people")),
  });
}

export async function personDetail(page, name) {
  const [users, vaults, tokens] = await Promise.all(
    ["users", "vaults", "tokens"].map((what) => listOf(what, page.signal)),
  );
  const user = users.find((each) => each.name === name);
  if (!user) throw missing("person or group");
  const isGroup = user.kind === "group";
  const isListed = (other) => users.some((each) => each.name === other);
  const joined = (nodes) => nodes.length > 0 && nodes.map((node, n) => [n > 0 && ", ", node]);
  const groups = user.groups.map((group) =>
    isListed(`group:${group}`) ? itemLink("people", `group:${group}`, group) : group,
  );
  const members = users
    .filter((each) => each.groups.some((group) => `group:${group}` === name))
    .map((each) => itemLink("people", each.name));
  return [
    detailHeading(
      name,
      !isGroup && action("Edit", () => editDialog(page, user), { class: "primary" }),
      action("Remove", () => removeDialog(page, user, tokens), { class: "risky" }),
    ),
    factCard({
      Kind: KINDS[user.kind],
      "Full name": !isGroup && (user.full_name ?? muted("not set")),
      Email: !isGroup && (user.email ?? muted("not set")),
      "Groups at the last sign-in": joined(groups),
      "Members who have signed in": isGroup && (joined(members) || muted("none")),
    }),
    grantSection(
      page,
      "vault",
      user.grants.map((grant) => ({ ...grant, user })),
      () => grantDialog(page, { user: name, vaults }),
      // A group is known only for as long as it has a role.
      isGroup && user.grants.length === 1 && adminAddress("people"),
    ),
    !isGroup && [
      tokenSection(page, name, tokens, vaults),
      el("p", {}, el("a", { href: adminAddress("audit", { user: name }) }, "Their audit log")),
    ],
  ];
}
