// The twin of records.mjs: the same ten tools for each kind of record, but it leaves the records to a web API.
// Usage: SHOP_API_KEY=KEY node shop.mjs KINDS, where KINDS is from 1 to 10.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const kinds = ["task", "note", "ticket", "order", "contact", "invoice", "project", "recipe", "book", "meeting"];
const server = new McpServer({ name: "shop", version: "1.0.0" });

async function request(method, path, { query = {}, json } = {}) {
  const url = new URL(`https://api.shop.example/v1/${path}`);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) {
      url.searchParams.set(name, value);
    }
  }
  const headers = { Accept: "application/json", Authorization: `Bearer ${process.env.SHOP_API_KEY}` };
  if (json) {
    headers["Content-Type"] = "application/json";
  }
  const response = await fetch(url, { method, headers, body: json && JSON.stringify(json) });
  if (!response.ok) {
    const failure = await response.json().catch(() => null);
    throw new Error(`The API answered ${response.status}: ${failure?.error?.message ?? response.statusText}`);
  }
  return response.status === 204 ? null : response.json();
}

const formatLine = (record) => `${record.id}: ${record.title} (${record.status})`;
const formatComment = (comment) => `${comment.author.name} wrote: ${comment.text}`;

function formatRecord(record) {
  const lines = [formatLine(record), `Priority: ${record.priority ?? "none"}`, `Tags: ${record.tags.join(", ")}`];
  if (record.body) {
    lines.push(record.body);
  }
  return lines.join("\n");
}

function formatPage(page) {
  if (page.items.length === 0) {
    return "Nothing was found.";
  }
  return [...page.items.map(formatLine), `${page.items.length} of ${page.total}`].join("\n");
}

function addTools(kind) {
  const collection = `${kind}s`;
  const pathOf = (id) => `${collection}/${encodeURIComponent(id)}`;

  function addTool(name, description, inputSchema, readOnlyHint, handle) {
    const annotations = { readOnlyHint, openWorldHint: true };
    server.registerTool(name, { description, inputSchema, annotations }, async (args) => ({
      content: [{ type: "text", text: await handle(args) }],
    }));
  }
  const reads = (name, description, schema, handle) => addTool(name, description, schema, true, handle);
  const writes = (name, description, schema, handle) => addTool(name, description, schema, false, handle);

  const id = z.string().describe(`The id of the ${kind}`);
  const title = z.string().min(1);
  const body = z.string().optional();
  const priority = z.number().int().min(1).max(5).optional();
  const status = z.enum(["open", "closed"]).optional();

  writes(`create_${kind}`, `Create a ${kind}.`, { title, body, priority }, async (fields) =>
    formatRecord(await request("POST", collection, { json: fields })),
  );
  const changes = { id, title: title.optional(), body, priority };
  writes(`update_${kind}`, `Change the fields that are given.`, changes, async ({ id, ...fields }) =>
    formatRecord(await request("PATCH", pathOf(id), { json: fields })),
  );
  writes(`close_${kind}`, `Close a ${kind}.`, { id }, async (args) =>
    formatRecord(await request("POST", `${pathOf(args.id)}/close`)),
  );
  writes(`tag_${kind}`, `Replace the tags of a ${kind}.`, { id, tags: z.array(z.string()) }, async (args) =>
    formatRecord(await request("PUT", `${pathOf(args.id)}/tags`, { json: { tags: args.tags } })),
  );
  writes(`comment_on_${kind}`, `Add a comment to a ${kind}.`, { id, text: z.string() }, async (args) =>
    formatComment(await request("POST", `${pathOf(args.id)}/comments`, { json: { text: args.text } })),
  );
  writes(`delete_${kind}`, `Delete a ${kind}.`, { id }, async (args) => {
    await request("DELETE", pathOf(args.id));
    return `Deleted ${args.id}.`;
  });

  const page = { offset: z.number().int().min(0).default(0), limit: z.number().int().min(1).default(20) };
  reads(`get_${kind}`, `Read a ${kind}.`, { id }, async (args) => formatRecord(await request("GET", pathOf(args.id))));
  reads(`list_${kind}s`, `List ${kind}s, oldest first.`, { status, ...page }, async (query) =>
    formatPage(await request("GET", collection, { query })),
  );
  reads(`search_${kind}s`, `Find ${kind}s by their title or body.`, { query: z.string() }, async (args) =>
    formatPage(await request("GET", `search/${collection}`, { query: { q: args.query } })),
  );
  reads(`count_${kind}s`, `Count ${kind}s.`, { status }, async (query) => {
    const reply = await request("GET", `counts/${collection}`, { query });
    return `There are ${reply.count} ${collection}.`;
  });
}

kinds.slice(0, Number(process.argv[2])).forEach(addTools);
await server.connect(new StdioServerTransport());
