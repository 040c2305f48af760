// An OpenID Connect issuer on loopback, which signs access tokens. Everyone may sign in.
// Arguments: a port, and a JSON file with its signing keys. It prints its URL once it listens.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer();
await new Promise((resolve) => server.listen(Number(process.argv[2]), "127.0.0.1", resolve));
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  jwks: JSON.parse(readFileSync(process.argv[3], "utf8")),
  claims: { profile: ["name", "preferred_username"], email: ["email"], groups: ["groups"] },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, name: `Dr ${sub}`, email: `${sub}@example.org`, groups: ["people"] }),
  }),
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (context, audience) => ({
        audience,
        scope: "",
        accessTokenFormat: "jwt",
        accessTokenTTL: Number(context.request.query.lasts ?? 600),
      }),
    },
  },
  // A test puts the claims that it wants in the token request's query string.
  extraTokenClaims: (context) => JSON.parse(context.request.query.claims ?? "{}"),
});

const handle = provider.callback();
server.on("request", async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return handle(request, response);
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "ann", clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  if (params.resource) grant.addResourceScope(params.resource, "");
  await provider.interactionFinished(request, response, {
    login: { accountId: "ann" },
    consent: { grantId: await grant.save() },
  });
});
console.log(issuer);
