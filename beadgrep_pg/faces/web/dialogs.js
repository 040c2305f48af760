// Modal dialogs. Each is built afresh, so no value carries over from the last time, and its errors
// are on screen wherever the button that opened it was.

import { button, copyButton, el, failure, fill } from "./dom.js";

function open(title, ...children) {
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("h2", {}, title),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Asks for some values, or just for consent. It stays open until `submit` has succeeded.
 *
 * @param {object} question
 * @param {string} question.title
 * @param {any[]} question.fields
 * @param {string} question.action The label of the button that submits it.
 * @param {boolean} [question.isDangerous]
 * @param {(values: Record<string, string>) => Promise<any>} question.submit
 * @param {(result: any, values: Record<string, string>) => any} question.done
 */
export function ask({ title, fields, action, isDangerous, submit, done }) {
  const said = el("div");
  const cancel = button("Cancel", () => dialog.close());
  const confirm = el("button", { class: isDangerous ? "danger" : "primary" }, action);

  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.disabled) return;
    const values = Object.fromEntries(
      [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]),
    );
    confirm.disabled = cancel.disabled = true;
    fill(said);
    let result;
    try {
      result = await submit(values);
    } catch (error) {
      confirm.disabled = cancel.disabled = false;
      fill(said, failure(error));
      return confirm.focus();
    }
    dialog.close();
    done(result, values);
  }

  const form = el(
    "form",
    { onsubmit },
    fields,
    said,
    el("div", { class: "buttons" }, cancel, confirm),
  );
  const dialog = open(title, form);
  dialog.addEventListener("cancel", (event) => confirm.disabled && event.preventDefault());
  return form;
}

// Shows something that cannot be shown again, so Escape does not close it.
export function reveal(title, ...children) {
  const close = button("Done", () => dialog.close(), { class: "primary" });
  const dialog = open(title, children, el("div", { class: "buttons" }, close));
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}

export const copyable = (label, text) =>
  el(
    "div",
    { class: "field" },
    el("span", {}, label),
    el(
      "div",
      { class: "copyable" },
      el("code", {}, text),
      copyButton("Copy", text, `Copy the ${label.toLowerCase()}`),
    ),
  );

export const explained = (control, help) =>
  el("div", {}, control, el("p", { class: "muted help" }, help));

export const tickBox = (label, attributes) =>
  el("label", { class: "check" }, el("input", { type: "checkbox", ...attributes }), label);

// The form cannot be sent until this is ticked.
export const consent = (text) =>
  el("div", { class: "notice warning" }, tickBox(text, { required: true }));
