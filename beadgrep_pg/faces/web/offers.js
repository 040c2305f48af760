// The keys and values of front matter in scope, offered in the boxes that test it.

import { api } from "./api.js";
import { counted, el, fill } from "./dom.js";
import { toAddress } from "./options.js";

export function withOffers(form) {
  const offers = form.appendChild(el("datalist", { id: "properties" }));
  const option = (value, documents) =>
    el("option", { value, label: counted(documents, "document") });
  let offeredFor;
  form.addEventListener("focusin", async ({ target }) => {
    const vault = form.vault.value.split(/, */).filter(Boolean);
    const scope = toAddress({ vault, collection: form.collection.value }).toString();
    if (target.list !== offers || scope === offeredFor) return;
    offeredFor = scope;
    // The box works without them, and the search will report whatever went wrong.
    const { properties } = await api(`properties?${scope}`).catch(() => ({ properties: [] }));
    if (scope !== offeredFor) return;
    fill(
      offers,
      properties.map(({ key, documents, values }) => [
        option(key, documents),
        Object.entries(values).map(([value, count]) => option(`${key}=${value}`, count)),
      ]),
    );
  });
  return form;
}
