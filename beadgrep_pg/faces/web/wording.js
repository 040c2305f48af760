// Wording the server's notices and errors for the page, where an option is a control's label.

import { labelOf } from "./option_table.js";

const PLACEHOLDER = /\{option:(\w+)(?:=([^}]*))?\}|\{(\w+)\}/g;

// The page's own sentence for a notice's code, where the server's does not suit a browser.
const SENTENCES = {
  looks_like_regex: () => "The pattern looks like a regex, but was taken literally: turn on Regex.",
  looks_literal: () => "The pattern was read as a regex: for literal text, turn off Regex.",
  cannot_apply: ({ error }) => `This cannot be applied yet. ${filledFact(error)}`,
  shallow_clone: ({ vault }) =>
    `${vault} is a shallow clone, so its oldest commit seems to have added every line.`,
  unsigned_commits: () => "The commits are not signed. The operator can set that up.",
};

// The same for the hint of an error, by the error's code.
const REMEDIES = {
  invalid_regex: "Mend the pattern, or turn off Regex.",
  timeout: "Narrow the search, or ask the operator for a longer limit.",
};

const filledFact = (fact) => (typeof fact === "object" ? filled(fact) : fact);

function filled({ template, facts }) {
  return template.replace(PLACEHOLDER, (_, option, value, name) => {
    if (option) return labelOf(option, value);
    return filledFact(facts[name]);
  });
}

// The texts of a reply's or an error's notices for one `field`: "warnings", "hint" or "error".
// `sentences` lets the caller word some codes itself.
export function worded(reply, field, sentences = {}) {
  const own = { ...SENTENCES, ...sentences };
  return (reply.notices ?? [])
    .filter((notice) => notice.field === field)
    .map((notice) => (own[notice.code]?.(notice.facts) ?? filled(notice)).replaceAll("`", ""));
}

// An error that the page made itself has no notices.
export const causeOf = (error) => worded(error, "error").join(" ") || error.message;
export const remedyOf = (error) =>
  error.remedy ?? REMEDIES[error.code] ?? (worded(error, "hint").join(" ") || error.hint);
