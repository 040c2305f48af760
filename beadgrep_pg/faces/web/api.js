// The public API, and the token that opens it.

const KEY = "bead-grep token";

export const token = {
  get: () => localStorage.getItem(KEY),
  set: (value) => localStorage.setItem(KEY, value),
  forget: () => localStorage.removeItem(KEY),
};

export async function api(route, { body, signal, bearer = token.get() } = {}) {
  let response, reply;
  try {
    response = await fetch(`api/v1/${route}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${encodeURIComponent(bearer)}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal,
    });
    reply = await response.json();
  } catch (error) {
    signal?.throwIfAborted();
    throw Object.assign(new Error("The server did not answer."), { hint: "Check that it is running, and try again." });
  }
  // A reply that was overtaken must not be shown, even if all of it had arrived.
  signal?.throwIfAborted();
  if (response.ok) return reply;
  if (response.status === 401 && bearer === token.get()) dispatchEvent(new Event("signed-out"));
  throw Object.assign(new Error(reply.error), reply);
}

export const mayWrite = (vault) => vault.role !== "reader";
