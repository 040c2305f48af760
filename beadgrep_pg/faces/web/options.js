// Options as controls, as parameters of the address, and as arguments of the API.

import { el } from "./dom.js";
import { OPTIONS } from "./option_table.js";

const inGroups = (groups) => OPTIONS.filter((option) => groups.includes(option.group));
const isOn = (value) => value !== null && !/^(0|false|off|no|f|n)$/i.test(value);
// A comma inside braces, as in *.{md,txt}, is part of its glob.
export const listItems = (text) =>
  (text.match(/(?:\{[^}]*\}|\\.|[^,])+/g) ?? [])
    .flatMap((item) => item.split(/\s+(?=[!*])/))
    .map((item) => item.trim())
    .filter(Boolean);

export const field = (label, control) =>
  el("label", { class: "field" }, el("span", {}, label), control);
export const textBox = (more) =>
  el("input", { autocomplete: "off", spellcheck: "false", autocapitalize: "off", ...more });

// `entries` has the value and the label of each choice.
export const menu = (name, entries, chosen, more = {}) =>
  el(
    "select",
    { name, ...more },
    entries.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );

// The options of `groups` that an address sets, as the API takes them.
export function fromAddress(parameters, ...groups) {
  const chosen = {};
  for (const { name, type, value } of inGroups(groups)) {
    const given = parameters.getAll(name);
    if (!type && isOn(parameters.get(name))) chosen[name] = true;
    if (type === "menu" && given[0]) chosen[name] = isOn(given[0]);
    if (type === "text" && given[0]?.trim()) chosen[name] = given[0].trim();
    if (type === "list" && given.flatMap(listItems).length) chosen[name] = given.flatMap(listItems);
    if (type === "many" && given.some(Boolean)) chosen[name] = given.filter(Boolean);
    if (type === "choice" && given.flatMap(listItems).includes(value))
      chosen[name] = [...(chosen[name] ?? []), value];
  }
  return chosen;
}

export const fromForm = (form, ...groups) =>
  fromAddress(
    new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)])),
    ...groups,
  );

export const toAddress = (chosen) =>
  new URLSearchParams(
    Object.entries(chosen).flatMap(([name, value]) =>
      [value]
        .flat()
        .map((each) => [
          name === "pattern" ? "q" : name,
          typeof each === "boolean" ? Number(each) : each,
        ]),
    ),
  );

/**
 * A box for each text, and always an empty one after them.
 *
 * @param {import("./option_table.js").Option} option
 */
function boxes({ name, label, placeholder, list }, texts = []) {
  const box = (value) => textBox({ name, placeholder, list, value, "aria-label": label });
  const node = el(
    "div",
    {
      class: "field",
      oninput: () => [...node.querySelectorAll("input")].at(-1).value && node.append(box()),
    },
    el("span", {}, label),
    [...texts, ""].map(box),
  );
  return node;
}

export function controls(parameters, group) {
  const chosen = fromAddress(parameters, group);
  return inGroups([group]).map((option) => {
    const { name, label, type, value = "1", placeholder, list } = option;
    if (type === "many") return boxes(option, chosen[name]);
    if (type === "menu")
      return field(label, menu(name, option.menu, name in chosen ? `${Number(chosen[name])}` : ""));
    if (type === "text" || type === "list")
      return field(
        label,
        textBox({ name, placeholder, list, value: [chosen[name] ?? ""].flat().join(", ") }),
      );
    return el(
      "label",
      { class: "switch" },
      el("input", {
        type: "checkbox",
        name,
        value,
        checked: type ? chosen[name]?.includes(value) : chosen[name],
      }),
      label,
    );
  });
}
