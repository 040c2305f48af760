// Every option that the page offers, with its label and the kind of control that it has.

const REGIONS = { code: "code", urls: "URLs", frontmatter: "front matter", headings: "headings" };

/**
 * One row is all that a new option needs.
 *
 * @typedef {object} Option
 * @property {string} group The part of the form that shows it.
 * @property {string} name The API's name for it, which the address uses too.
 * @property {string} label
 * @property {string} [type] A tick box if absent. Otherwise `text`, `list` (texts separated by
 *   commas), `many` (a box for each text), `choice` (a tick box for one `value` of a list) or
 *   `menu` (the server's default, or else true or false).
 * @property {string[][]} [menu] The value and the label of each entry of a `menu`.
 * @property {string} [value]
 * @property {string} [placeholder]
 * @property {string} [list] The id of a datalist of suggestions.
 */

/** @type {Option[]} */
export const OPTIONS = [
  { group: "main", name: "regex", label: "Regex" },
  { group: "main", name: "case_sensitive", label: "Match case" },
  { group: "main", name: "word", label: "Whole word" },
  { group: "main", name: "phrase", label: "Phrase" },
  { group: "main", name: "include_text_files", label: "Text files" },
  {
    group: "scope",
    name: "collection",
    label: "Collection",
    type: "text",
    placeholder: "Any folder",
    list: "collections",
  },
  { group: "scope", name: "glob", label: "Globs", type: "list", placeholder: "*.md, !drafts/**" },
  { group: "scope", name: "bead", label: "Bead", type: "text", placeholder: "Slug or GUID" },
  { group: "more", name: "smart_case", label: "Smart case" },
  { group: "more", name: "line_regexp", label: "Whole line" },
  { group: "more", name: "multiline", label: "Across lines" },
  { group: "more", name: "whole_url", label: "Whole URL" },
  { group: "more", name: "invert", label: "Lines without it" },
  ...[
    ["skip", "Skip"],
    ["only", "Only in"],
  ].flatMap(([name, verb]) =>
    Object.entries(REGIONS).map(([value, region]) => ({
      group: "more",
      name,
      label: `${verb} ${region}`,
      type: "choice",
      value,
    })),
  ),
  {
    group: "filter",
    name: "having",
    label: "Also having",
    type: "many",
    placeholder: "Elsewhere in the document",
  },
  {
    group: "filter",
    name: "lacking",
    label: "Lacking",
    type: "many",
    placeholder: "Nowhere in the document",
  },
  {
    group: "filter",
    name: "where",
    label: "Front matter",
    type: "many",
    placeholder: "key=value",
    list: "properties",
  },
  {
    group: "past",
    name: "at",
    label: "As of",
    type: "text",
    placeholder: "YYYY-MM-DD, or a commit",
  },
  { group: "past", name: "blame", label: "Blame" },
  { group: "past", name: "history", label: "History" },
  { group: "past", name: "since", label: "History since", type: "text", placeholder: "YYYY-MM-DD" },
  { group: "past", name: "until", label: "History until", type: "text", placeholder: "YYYY-MM-DD" },
  {
    group: "replace",
    name: "preserve_case",
    label: "Preserve case",
    type: "menu",
    menu: [
      ["", "Automatic"],
      ["1", "Yes"],
      ["0", "No"],
    ],
  },
  {
    group: "replace",
    name: "fix_anchors",
    label: "Fix links to headings",
    type: "menu",
    menu: [
      ["", "Yes"],
      ["0", "No"],
    ],
  },
  {
    group: "commit",
    name: "branch",
    label: "Branch",
    type: "text",
    placeholder: "Name one to propose it",
  },
  {
    group: "commit",
    name: "message",
    label: "Commit message",
    type: "text",
    placeholder: "Automatic",
  },
  { group: "commit", name: "single_commit", label: "One commit" },
  { group: "commit", name: "allow_breaking", label: "Allow breaking" },
];

// Arguments whose controls are built by hand, or that stand for several rows above.
const OTHER_LABELS = {
  pattern: "the search text",
  replace: "Replace with",
  rename: "Rename",
  vault: "Vault",
  kind: "Kind",
  skip: "Skip",
  only: "Only in",
  max_bytes: "Size cap",
  no_commit: "the command, which can write without a commit",
};

// What the page calls an argument. One that it has no control for is spelled as words.
export function labelOf(name, value) {
  const row = OPTIONS.find(
    (option) => option.name === name && (option.type !== "choice" || option.value === value),
  );
  return row?.label ?? OTHER_LABELS[name] ?? name.replaceAll("_", " ");
}
