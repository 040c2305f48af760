// Every option that the page offers: its control, its place in the address, and its argument.

import { el } from "./dom.js";

const REGIONS = { code: "code", urls: "URLs", frontmatter: "front matter", headings: "headings" };

// One row is all that a new option needs. `name` is the API's. `type` is `switch` (the default), `text`,
// `list` (texts with commas between them), `many` (a box for each text) or `choice` (one `value` of a list).
const OPTIONS = [
  { group: "main", name: "regex", label: "Regex" },
  { group: "main", name: "case_sensitive", label: "Match case" },
  { group: "main", name: "word", label: "Whole word" },
  { group: "main", name: "phrase", label: "Phrase" },
  { group: "main", name: "include_text_files", label: "Text files" },
  { group: "scope", name: "collection", label: "Collection", type: "text", placeholder: "Any folder", list: "collections" },
  { group: "scope", name: "glob", label: "Globs", type: "list", placeholder: "*.md, !drafts/**" },
  { group: "scope", name: "bead", label: "Bead", type: "text", placeholder: "Slug or GUID" },
  { group: "more", name: "smart_case", label: "Smart case" },
  { group: "more", name: "line_regexp", label: "Whole line" },
  { group: "more", name: "multiline", label: "Across lines" },
  { group: "more", name: "whole_url", label: "Whole URL" },
  { group: "more", name: "invert", label: "Lines without it" },
  ...[["skip", "Skip"], ["only", "Only in"]].flatMap(([name, verb]) =>
    Object.entries(REGIONS).map(([value, region]) => ({ group: "more", name, label: `${verb} ${region}`, type: "choice", value }))),
  { group: "filter", name: "having", label: "Also having", type: "many", placeholder: "Elsewhere in the document" },
  { group: "filter", name: "lacking", label: "Lacking", type: "many", placeholder: "Nowhere in the document" },
  { group: "filter", name: "where", label: "Front matter", type: "many", placeholder: "status=final", list: "properties" },
  { group: "past", name: "at", label: "As of", type: "text", placeholder: "2024-03-01, or a commit" },
  { group: "past", name: "blame", label: "Blame" },
  { group: "past", name: "history", label: "History" },
  { group: "past", name: "since", label: "History since", type: "text", placeholder: "2024-03-01" },
  { group: "past", name: "until", label: "History until", type: "text", placeholder: "2024-03-31" },
  { group: "replace", name: "preserve_case", label: "Preserve case" },
  { group: "replace", name: "fix_anchors", label: "Fix links to headings" },
  { group: "commit", name: "branch", label: "Branch", type: "text", placeholder: "The vault's own; or a new one, for review" },
  { group: "commit", name: "message", label: "Commit message", type: "text", placeholder: "Automatic" },
  { group: "commit", name: "single_commit", label: "One commit" },
  { group: "commit", name: "allow_breaking", label: "Allow breaking" },
];

const inGroups = (groups) => OPTIONS.filter((option) => groups.includes(option.group));
const isOn = (value) => value !== null && !/^(0|false|off|no|f|n)$/i.test(value);
// A comma inside braces, as in *.{md,txt}, is part of its glob.
const items = (text) => (text.match(/(?:\{[^}]*\}|\\.|[^,])+/g) ?? []).flatMap((item) => item.split(/\s+(?=[!*])/)).map((item) => item.trim()).filter(Boolean);

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);
export const textBox = (more) => el("input", { autocomplete: "off", spellcheck: "false", autocapitalize: "off", ...more });

// The options of `groups` that an address sets, as the API takes them.
export function fromAddress(parameters, ...groups) {
  const chosen = {};
  for (const { name, type, value } of inGroups(groups)) {
    const given = parameters.getAll(name);
    if (!type && isOn(parameters.get(name))) chosen[name] = true;
    if (type === "text" && given[0]?.trim()) chosen[name] = given[0].trim();
    if (type === "list" && given.flatMap(items).length) chosen[name] = given.flatMap(items);
    if (type === "many" && given.some(Boolean)) chosen[name] = given.filter(Boolean);
    if (type === "choice" && given.flatMap(items).includes(value)) chosen[name] = [...(chosen[name] ?? []), value];
  }
  return chosen;
}

export const fromForm = (form, ...groups) => fromAddress(new URLSearchParams(new FormData(form)), ...groups);

export const toAddress = (chosen) => new URLSearchParams(Object.entries(chosen).flatMap(([name, value]) =>
  [value].flat().map((each) => [name === "pattern" ? "q" : name, each === true ? "1" : each])));

// There is always one empty box more than there are texts.
function boxes({ name, label, placeholder, list }, texts = []) {
  const box = (value) => textBox({ name, placeholder, list, value, "aria-label": label });
  const node = el("div", { class: "field", oninput: () => node.lastChild.value && node.append(box()) }, el("span", {}, label), [...texts, ""].map(box));
  return node;
}

export function controls(parameters, group) {
  const chosen = fromAddress(parameters, group);
  return inGroups([group]).map((option) => {
    const { name, label, type, value = "1", placeholder, list } = option;
    if (type === "many") return boxes(option, chosen[name]);
    if (type === "text" || type === "list") return field(label, textBox({ name, placeholder, list, value: [chosen[name] ?? ""].flat().join(", ") }));
    return el("label", { class: "switch" }, el("input", { type: "checkbox", name, value, checked: type ? chosen[name]?.includes(value) : chosen[name] }), label);
  });
}
