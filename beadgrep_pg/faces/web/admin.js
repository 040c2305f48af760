// For an admin token: vaults, people, tokens and the audit log.

import { api } from "./api.js";
import { address, button, copyButton, el, failure, fill, notice, table, when } from "./dom.js";

const PARTS = {
  vaults: ["Vaults", vaults],
  people: ["People", people],
  tokens: ["Tokens", tokens],
  audit: ["Audit log", audit],
};
const SHOWN = 200;
const route = (...names) => `admin/${names.map(encodeURIComponent).join("/")}`;

export async function adminView(root, { parameters, signal }) {
  const part = Object.hasOwn(PARTS, parameters.get("part")) ? parameters.get("part") : "vaults";
  const [title, view] = PARTS[part];
  const [said, list] = [el("div", { role: "status" }), el("div")];
  document.title = `${title} · bead-grep`;
  let timer,
    turn = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));

  // Runs a change, shows its result or its failure, and reloads the list.
  async function act(change) {
    try {
      fill(said, await change());
      await refresh();
    } catch (error) {
      if (!signal.aborted) fill(said, failure(error));
    }
  }
  async function refresh() {
    clearTimeout(timer);
    const mine = ++turn;
    const { rows, pending } = await listing();
    if (mine !== turn) return; // A later refresh has overtaken this one.
    fill(list, el("div", { class: "card" }, rows));
    if (pending)
      timer = setTimeout(
        () => refresh().catch((error) => signal.aborted || fill(said, failure(error))),
        1000,
      );
  }
  const { form, listing } = view({ act, signal });
  await refresh();
  const links = Object.entries(PARTS).map(([name, [label]]) =>
    el(
      "a",
      { href: address({ view: "admin", part: name }), "aria-current": name === part && "page" },
      label,
    ),
  );
  fill(
    root,
    el("h1", {}, "Admin"),
    el("nav", { "aria-label": "Admin", class: "parts" }, links),
    form,
    said,
    list,
  );
}

const field = (label, name, more = {}) =>
  el("label", { class: "field" }, el("span", {}, label), el("input", { name, ...more }));
const choice = (label, name, values) =>
  el(
    "label",
    { class: "field" },
    el("span", {}, label),
    el(
      "select",
      { name },
      values.map((value) => el("option", {}, value)),
    ),
  );
const flag = (label, name) =>
  el("label", { class: "switch" }, el("input", { type: "checkbox", name, value: "true" }), label);

// `submit` gets the fields that are filled in.
function formOf(act, label, fields, submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    act(() =>
      submit(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value))),
    );
  };
  return el(
    "form",
    { class: "card admin", onsubmit },
    fields,
    el("button", { class: "primary" }, label),
  );
}

function removal(act, label, what, question, path) {
  const remove = () =>
    confirm(question) && act(async () => void (await api(path, { method: "DELETE" })));
  return button(label, remove, { "aria-label": `${label} ${what}` });
}

const secret = (what, text) =>
  notice(
    "success",
    el("span", {}, `${what} It is shown only once: `, el("code", {}, text)),
    copyButton("Copy", text),
  );

// A table of the items whose `name` holds the text in `box`, cut to the first SHOWN rows.
function filtered(label, headings, items, name, cells, box) {
  const shown = el("div");
  box.oninput = () => {
    const found = items.filter((item) =>
      name(item).toLowerCase().includes(box.value.toLowerCase()),
    );
    fill(
      shown,
      table(label, headings, found.slice(0, SHOWN).map(cells)),
      found.length > SHOWN &&
        notice(
          "hint",
          `These are ${SHOWN} of ${found.length.toLocaleString("en")}. Filter to see the rest.`,
        ),
    );
  };
  box.oninput();
  return shown;
}
const filterBox = () =>
  el("input", { type: "search", "aria-label": "Filter", placeholder: "Filter", class: "filter" });

function vaults({ act, signal }) {
  const box = filterBox();
  const put = async (name, body) =>
    void (await api(route("vaults", name), { method: "PUT", body }));
  const fields = [
    field("Name", "name", { required: true }),
    field("Git URL", "source"),
    field("Branch", "branch"),
    field("Most bytes", "max_bytes", { type: "number", min: 0 }),
  ];
  const hook = (name) =>
    confirm(`Any earlier webhook secret of ${name} will stop working. Go on?`) &&
    act(async () =>
      secret(
        `This is the secret for /api/v1/hooks/${name}.`,
        (await api(route("vaults", name, "hook"), { body: {} })).secret,
      ),
    );
  const cells = ({ name, state, reason, source, synced_at }) => [
    name,
    [
      el("span", { class: `chip ${state}` }, state),
      reason && el("div", { class: "muted" }, reason),
    ],
    el("code", {}, source),
    when(synced_at),
    el(
      "span",
      { class: "actions" },
      button("Sync", () => act(() => put(name, {})), { "aria-label": `Sync ${name}` }),
      button("Webhook", () => hook(name), { "aria-label": `Webhook of ${name}` }),
      removal(
        act,
        "Remove",
        name,
        `Remove ${name}, with its grants, tokens and journal? Its source is not touched.`,
        route("vaults", name),
      ),
    ),
  ];
  return {
    form: [formOf(act, "Save vault", fields, ({ name, ...body }) => put(name, body)), box],
    async listing() {
      const listed = (await api("admin/vaults", { signal })).vaults.sort(
        (a, b) => Number(a.state === "ready") - Number(b.state === "ready"),
      );
      const rows = filtered(
        "Vaults",
        ["Name", "State", "Source", "Last sync", "Actions"],
        listed,
        (vault) => vault.name,
        cells,
        box,
      );
      return { rows, pending: listed.some((vault) => vault.state === "syncing") };
    },
  };
}

function people({ act, signal }) {
  const box = filterBox();
  const fields = [
    field("User", "user", { required: true }),
    field("Vault", "vault", { required: true }),
    choice("Role", "role", ["reader", "writer", "admin", "owner"]),
  ];
  const grant = async ({ user, vault, role }) =>
    void (await api(route("vaults", vault, "grants", user), { method: "PUT", body: { role } }));
  const cells = ({ name, grants }) => [
    name,
    grants.map(({ vault, role }) =>
      el(
        "div",
        { class: "grant" },
        `${role} in ${vault} `,
        removal(
          act,
          "Revoke",
          `${name} in ${vault}`,
          `Take ${name}'s role in ${vault} away?`,
          route("vaults", vault, "grants", name),
        ),
      ),
    ),
    removal(act, "Remove", name, `End all of ${name}'s grants and tokens?`, route("users", name)),
  ];
  return {
    form: [formOf(act, "Grant", fields, grant), box],
    listing: async () => ({
      rows: filtered(
        "People",
        ["User", "Grants", "Actions"],
        (await api("admin/users", { signal })).users,
        (user) => user.name,
        cells,
        box,
      ),
    }),
  };
}

function tokens({ act, signal }) {
  const box = filterBox();
  const fields = [
    field("User", "user", { required: true }),
    field("Only vault", "vault"),
    field("Lasts", "expires", { placeholder: "30d" }),
    flag("Read-only", "read_only"),
    flag("Admin", "admin"),
  ];
  const create = async (given) => {
    const body = { ...given, read_only: "read_only" in given, admin: "admin" in given };
    return secret(`This is ${given.user}'s token.`, (await api("admin/tokens", { body })).token);
  };
  const cells = (token) => [
    el("code", {}, token.id),
    token.user,
    [
      token.admin && "admin",
      token.vault,
      token.collection,
      token.bead,
      token.read_only && "read-only",
    ]
      .filter(Boolean)
      .join(", ") || "the user's roles",
    when(token.expires_at),
    removal(act, "Revoke", token.id, `End this token of ${token.user}?`, route("tokens", token.id)),
  ];
  return {
    form: [formOf(act, "Create token", fields, create), box],
    listing: async () => ({
      rows: filtered(
        "Tokens",
        ["Id", "User", "Scope", "Expires", "Actions"],
        (await api("admin/tokens", { signal })).tokens,
        (token) => token.user,
        cells,
        box,
      ),
    }),
  };
}

function audit({ act, signal }) {
  /** @type {Record<string, string>} */
  let filters = {};
  const setFilters = (given) => {
    filters = given;
  };
  const fields = [
    field("User", "user"),
    field("Vault", "vault"),
    field("Since", "since", { type: "date" }),
  ];
  const named = (names) =>
    names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
  return {
    form: formOf(act, "Show", fields, setFilters),
    async listing() {
      const page = await api(`admin/audit?${new URLSearchParams(filters)}`, { signal });
      const rows = page.audit.map((row) => [
        when(row.at),
        row.user,
        row.action,
        named(row.vaults),
        row.outcome,
        String(row.ms),
      ]);
      const older =
        page.next_cursor &&
        button("Older", () => act(() => setFilters({ ...filters, cursor: page.next_cursor })));
      return {
        rows: [
          table("Audit log", ["When", "User", "Action", "Vaults", "Outcome", "ms"], rows),
          older && el("div", { class: "more" }, older),
        ],
      };
    },
  };
}
