// Greps, previews, replaces through the guide's challenge and undoes, with the official SDK.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(
  new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { Authorization: `Bearer ${token}` } },
  }),
);
const call = async (name, given) =>
  JSON.parse((await client.callTool({ name, arguments: given })).content[0].text);

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const found = await call("akb_grep", { pattern: "old" });
const { plan_id } = await call("akb_grep", { pattern: "old", replace: "new", dry_run: true });
const challenge = await call("akb_grep", { pattern: "old", replace: "new", plan_id });
const done = await call("akb_grep", {
  pattern: "old",
  replace: "new",
  plan_id,
  _vault_skill_ack: challenge.vault_skill.ack_token,
});
const undone = await call("undo_replace", { campaign_id: done.campaign_id });
console.log(
  JSON.stringify([
    tools,
    found.total_docs,
    challenge.code,
    done.replaced_docs,
    undone.replaced_docs,
  ]),
);
await client.close();
