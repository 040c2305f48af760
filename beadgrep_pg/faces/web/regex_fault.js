// Finding where a refused regex goes wrong, since PostgreSQL's error does not say.

const TOKEN = new RegExp(
  [
    /\\(?:[pP]\{[^}]*\}|.)/, // An escape
    /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]/, // A bracket expression
    /\(\?(?:[:=!]|<[=!]|[a-z]+[:)]|P?<\w+>)/, // The opening of a special group, or flags
    /(?:[*+?]|\{\d+,?\d*\})\??/, // A quantifier
    /./,
  ]
    .map((part) => part.source)
    .join("|"),
  "gsu",
);
const UNKNOWN_ESCAPE = /^\\[gijloqCEFGHIJKLNOQRTVX]$/;
const MAX_REPEAT = 255;

function isMalformed(token) {
  if (token === "[" || token === "\\" || UNKNOWN_ESCAPE.test(token)) return true;
  if (token[0] === "[") {
    const ranges = [...token.matchAll(/(?<!\\)([^\\[])-([^\\\]])/gu)];
    return ranges.some(([, first, last]) => first > last);
  }
  const [, least, most] = /^\{(\d+),?(\d*)/.exec(token) ?? [];
  return Math.max(Number(least), Number(most)) > MAX_REPEAT || (most && +most < +least);
}

// The fault's position, in characters from 0, or null if none is found.
export function regexFault(pattern) {
  const openGroups = [];
  const at = (index) => Array.from(pattern.slice(0, index)).length;
  let mayRepeat = false;
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    const isQuantifier = /^([*+?]|\{\d)/.test(token);
    if (isMalformed(token) || (isQuantifier && !mayRepeat)) return at(index);
    if (token === ")" && openGroups.pop() === undefined) return at(index);
    if (token[0] === "(" && !token.endsWith(")")) openGroups.push(index);
    mayRepeat = !isQuantifier && !/^[(|^]/.test(token);
  }
  return openGroups.length ? at(openGroups.at(-1)) : null;
}
