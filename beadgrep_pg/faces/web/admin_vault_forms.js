// Admin: adding a vault, and each change to one.

import { adminAddress, route } from "./admin_parts.js";
import { api } from "./api.js";
import { ask, consent, copyable, explained, reveal } from "./dialogs.js";
import { el, inSeconds, listed, notice } from "./dom.js";
import { field, listItems, menu, textBox } from "./options.js";

const MEGABYTE = 1e6;
const POLL_SECONDS = [10, 60, 300, 900, 3600, 86400];
const DIALECTS = { "": "Automatic", github: "GitHub", mkdocs: "MkDocs", obsidian: "Obsidian" };

const put = (name, body) => api(route("vaults", name), { method: "PUT", body });

// A vault's settings as the form's texts, in which blank means the default.
const asTexts = (vault) => ({
  branch: (!vault.follows_default && vault.branch) || "",
  max_bytes: vault.max_bytes ? `${vault.max_bytes / MEGABYTE}` : "",
  poll: `${vault.poll ?? ""}`,
  documents: vault.documents?.join(", ") ?? "",
  dialect: vault.dialect ?? "",
});
const PARSERS = {
  branch: String,
  max_bytes: (text) => Math.round(Number(text) * MEGABYTE),
  poll: Number,
  documents: listItems,
  dialect: String,
};

// The settings that differ from `before`, as the API takes them. Null restores a default.
const changes = (values, before) =>
  Object.fromEntries(
    Object.entries(PARSERS)
      .filter(([name]) => name in values && values[name] !== before[name])
      .map(([name, parse]) => [name, values[name] ? parse(values[name]) : null]),
  );

const sourceField = (label) =>
  field(label, textBox({ name: "source", required: true, inputmode: "url" }));
const branchField = (value) =>
  explained(
    field("Branch", textBox({ name: "branch", value })),
    "Blank follows the repository's default branch.",
  );

function settingFields(texts, isUrl) {
  const intervals = [...new Set([...POLL_SECONDS, Number(texts.poll)])].filter(Boolean);
  const polls = intervals.sort((a, b) => a - b).map((each) => [`${each}`, inSeconds(each)]);
  const cap = { name: "max_bytes", type: "number", min: 0, step: "any", value: texts.max_bytes };
  return [
    isUrl && branchField(texts.branch),
    explained(field("Size cap, in MB", textBox(cap)), "Blank is no cap."),
    explained(
      field("Documents", textBox({ name: "documents", value: texts.documents })),
      "The files that are searched, as globs with commas between. Blank is the default.",
    ),
    el(
      "div",
      { class: "pair" },
      isUrl && field("Fetch every", menu("poll", [["", "Automatic"], ...polls], texts.poll)),
      field("Markdown dialect", menu("dialect", Object.entries(DIALECTS), texts.dialect)),
    ),
  ];
}

export function addDialog(page) {
  const blank = asTexts({});
  ask({
    title: "Add a vault",
    fields: [
      explained(
        field("Name", textBox({ name: "name", required: true })),
        "Lowercase letters, digits and hyphens.",
      ),
      sourceField("Git URL"),
      settingFields(blank, true),
    ],
    action: "Add",
    submit: (values) =>
      put(values.name, { ...changes(values, blank), source: values.source, create_only: true }),
    done: ({ name }) => page.changed(`${name} is added.`, adminAddress("vaults", { item: name })),
  });
}

export function editDialog(page, vault) {
  const before = asTexts(vault);
  ask({
    title: `Edit ${vault.name}`,
    fields: settingFields(before, vault.kind === "url"),
    action: "Save",
    submit: (values) => put(vault.name, changes(values, before)),
    done: () => page.changed("Saved."),
  });
}

const holders = (grants) => listed(grants.map(({ user }) => user.name));

export function sourceDialog(page, vault, grants) {
  const readers = grants.length ? holders(grants) : "Whoever gets a role here";
  ask({
    title: `Change the source of ${vault.name}`,
    fields: [
      el("p", {}, "It is now ", el("code", {}, vault.source), "."),
      sourceField("New git URL"),
      branchField(asTexts(vault).branch),
      consent(`${readers} will be able to read every document of the new source.`),
    ],
    action: "Change the source",
    isDangerous: true,
    submit: ({ source, branch }) => put(vault.name, { source, branch: branch || null }),
    done: () => page.changed("The source is changed."),
  });
}

export function removeDialog(page, { name }, grants) {
  ask({
    title: `Remove ${name}?`,
    fields: [
      el(
        "p",
        {},
        "Its index, its journal and the tokens that are narrowed to it are deleted, so its " +
          "campaigns can no longer be undone. Its source is not touched.",
      ),
      grants.length > 0 && el("p", {}, `These lose their role in it: ${holders(grants)}.`),
    ],
    action: "Remove the vault",
    isDangerous: true,
    submit: () => api(route("vaults", name), { method: "DELETE" }),
    done: () => page.changed(`${name} is removed.`, adminAddress("vaults")),
  });
}

const FORGES = {
  "GitHub, Gitea and Forgejo": "Payload or Target URL, and Secret. Send push events, as JSON.",
  GitLab: "URL, and Secret token or Signing token. Trigger it on push events.",
};

export function webhookDialog(page, { name, has_webhook }) {
  const url = new URL(`api/v1/hooks/${name}`, location.href).href;
  ask({
    title: `Webhook of ${name}`,
    fields: [
      el("p", {}, "With a webhook, each push is searchable at once, and not at the next fetch."),
      copyable("URL", url),
      has_webhook && notice("warning", "It has a secret. A new one makes that stop working."),
    ],
    action: has_webhook ? "Replace the secret" : "Make a secret",
    isDangerous: has_webhook,
    submit: () => api(route("vaults", name, "hook"), { body: {} }),
    async done({ secret }) {
      await reveal(
        `Webhook of ${name}`,
        copyable("URL", url),
        copyable("Secret", secret),
        el(
          "p",
          {},
          "The secret is shown only now. Enter both in the repository's Settings → Webhooks:",
        ),
        el(
          "ul",
          {},
          Object.entries(FORGES).map(([forge, where]) =>
            el("li", {}, el("strong", {}, `${forge}: `), where),
          ),
        ),
      );
      page.changed("The webhook has a new secret.");
    },
  });
}
