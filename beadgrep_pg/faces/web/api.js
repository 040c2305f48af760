// The public API, and the token that opens it.

export const TOKEN_KEY = "bead-grep token";

export const token = {
  get: () => localStorage.getItem(TOKEN_KEY),
  set: (value) => localStorage.setItem(TOKEN_KEY, value),
  forget: () => localStorage.removeItem(TOKEN_KEY),
};

// The token of the user whom this tab shows. Another tab may have stored a different one since.
// It is null in a session from the issuer, for which the browser sends a cookie.
let shown = null;
export const actAs = (bearer) => (shown = bearer);

/**
 * Calls a route and returns its JSON. A failure is thrown as an Error with the API's error fields.
 *
 * @param {string} route
 * @param {{body?: object, signal?: AbortSignal, bearer?: string, method?: string}} [request]
 */
export async function api(
  route,
  { body, signal, bearer = shown, method = body ? "POST" : "GET" } = {},
) {
  let response, reply;
  try {
    response = await fetch(`api/v1/${route}`, {
      method,
      // A browser takes 408 for a stale connection, and sends the request again by itself.
      headers: {
        ...(bearer && { Authorization: `Bearer ${encodeURIComponent(bearer)}` }),
        "Content-Type": "application/json",
        Prefer: "timeout-status=504",
      },
      body: body && JSON.stringify(body),
      signal,
    });
    reply = await response.json();
    if (!response.ok && !reply.code) throw new Error("A proxy's own error");
  } catch {
    signal?.throwIfAborted();
    const message =
      response && !response.ok
        ? `The server is not available (${response.status}).`
        : "The server did not answer.";
    throw Object.assign(new Error(message), {
      code: "no_reply",
      hint: "Check that it is running, and try again.",
    });
  }
  // A reply that was overtaken must not be shown, even if all of it had arrived.
  signal?.throwIfAborted();
  if (response.ok) return reply;
  if (response.status === 401 && bearer === shown) dispatchEvent(new Event("signed-out"));
  throw Object.assign(new Error(reply.error), reply);
}

// Whether there is an issuer to sign in with, a session from it, or a sign-in that has just failed.
export async function signInMethods() {
  try {
    return await (await fetch("auth/methods")).json();
  } catch {
    return {};
  }
}

// A `catch` handler that gives a `not_found` error the remedy that suits the calling view.
export const ifNotFound = (remedy) => (error) => {
  throw error.code === "not_found" ? Object.assign(error, { remedy }) : error;
};

export const mayWrite = (vault) => vault.role !== "reader";
