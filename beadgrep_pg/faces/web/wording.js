// The server's hints name flags, arguments and commands. Here those are controls.

const PHRASES = [
  ["add --all (include_text_files)", "turn on Text files"],
  ["--all (include_text_files) adds", "Text files adds"],
  ["having, lacking and where", "the conditions under More options"],
  ["set regex (drop -F)", "turn on Regex"],
  ["add -F (unset regex)", "turn off Regex"],
  ["search for it as literal text", "turn off Regex"],
  ["search for literal text", "turn off Regex"],
  ["--phrase (phrase) would", "Phrase would"],
  ["add --phrase or -U (multiline)", "turn on Phrase or Across lines"],
  ["takes no regex, multiline or whole_url", "goes with none of Regex, Across lines and Whole URL"],
  ["multiline (-U)", "Across lines"],
  ["phrase or multiline", "Phrase or Across lines"],
  ["add --fix-anchors (fix_anchors)", "turn on Fix links to headings"],
  ["add --allow-breaking (allow_breaking)", "turn on Allow breaking"],
  ["Add --history, or use --at", "Turn on History, or use As of"],
  ["at (--at)", "As of"],
  ["history (--history)", "History"],
  ["blame (--blame)", "Blame"],
  ["what only leaves out", "what the Only options leave out"],
  ["what skip leaves out", "what the Skip options leave out"],
  ["see whole_url, or skip urls", "see Whole URL and Skip URLs, under More options"],
  ["single_commit (--single-commit)", "One commit"],
  ["with branch (--branch)", "on a new Branch"],
  ["invert (-v)", "Lines without it"],
  ["or raise BEAD_GREP_TIMEOUT", "or ask the operator for a longer limit"],
  ["`bead-vault status` lists them", "Vaults lists them"],
  [", or replace with --no-commit", ""],
  ["Take its URI from a search", "It may have been moved or deleted: search again"],
  ["List the campaigns to see their ids", "Campaigns lists those that you may see"],
];

export const plain = (text = "") => PHRASES.reduce((said, [theirs, ours]) => said.replaceAll(theirs, ours), text).replaceAll("`", "");

// Where a regex that the server refused goes wrong, in characters from 0. PostgreSQL does not say.
export function regexFault(pattern) {
  const open = [];
  const at = (index) => Array.from(pattern.slice(0, index)).length;
  let mayRepeat = false;
  for (const { 0: token, index } of pattern.matchAll(/\\(?:[pP]\{[^}]*\}|[^])|\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|[a-z]+[:)]|P?<\w+>)|(?:[*+?]|\{\d+,?\d*\})\??|[^]/gu)) {
    const isQuantifier = /^([*+?]|\{\d)/.test(token);
    const [, least, most] = /^\{(\d+),?(\d*)/.exec(token) ?? [];
    const isBackwards = token[0] === "[" && [...token.matchAll(/(?<!\\)([^\\[])-([^\\\]])/gu)].some(([, a, b]) => a > b);
    const isBadCount = Math.max(least, most) > 255 || (most && +most < +least);
    if (token === "[" || token === "\\" || /^\\[gijloqCEFGHIJKLNOQRTVX]$/.test(token) || isBackwards || isBadCount || (isQuantifier && !mayRepeat)) return at(index);
    if (token === ")" && open.pop() === undefined) return at(index);
    if (token[0] === "(" && !token.endsWith(")")) open.push(index);
    mayRepeat = !isQuantifier && !/^[(|^]/.test(token);
  }
  return open.length ? at(open.at(-1)) : null;
}
