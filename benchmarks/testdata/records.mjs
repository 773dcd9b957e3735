// A small stateful MCP server on the official SDK. It has ten tools for each kind of record, and keeps the records in a file.
// Usage: node records.mjs KINDS, where KINDS is from 1 to 10.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const kinds = ["task", "note", "ticket", "order", "contact", "invoice", "project", "recipe", "book", "meeting"];
const server = new McpServer({ name: "records", version: "1.0.0" });

function addTools(kind) {
  const file = join(homedir(), `${kind}s.json`);
  const store = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { lastId: 0, records: [] };

  function addTool(name, description, inputSchema, readOnlyHint, handle) {
    const annotations = { readOnlyHint, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (args) => {
      const text = JSON.stringify(handle(args));
      if (!readOnlyHint) {
        writeFileSync(file, JSON.stringify(store));
      }
      return { content: [{ type: "text", text }] };
    });
  }
  const reads = (name, description, schema, handle) => addTool(name, description, schema, true, handle);
  const writes = (name, description, schema, handle) => addTool(name, description, schema, false, handle);

  function find(id) {
    const record = store.records.find((other) => other.id === id);
    if (!record) {
      throw new Error(`There is no ${kind} ${id}`);
    }
    return record;
  }

  const id = z.string().describe(`The id of the ${kind}`);
  const title = z.string().min(1);
  const body = z.string().optional();
  const priority = z.number().int().min(1).max(5).optional();
  const status = z.enum(["open", "closed"]).optional();
  const withStatus = (wanted) => store.records.filter((record) => !wanted || record.status === wanted);

  writes(`create_${kind}`, `Create a ${kind}.`, { title, body, priority }, (fields) => {
    store.lastId++;
    const record = { id: `${kind}-${store.lastId}`, status: "open", tags: [], comments: [], ...fields };
    store.records.push(record);
    return record;
  });
  writes(`update_${kind}`, `Change the fields that are given.`, { id, title: title.optional(), body, priority }, (args) =>
    Object.assign(find(args.id), args),
  );
  writes(`close_${kind}`, `Close a ${kind}.`, { id }, (args) => Object.assign(find(args.id), { status: "closed" }));
  writes(`tag_${kind}`, `Replace the tags of a ${kind}.`, { id, tags: z.array(z.string()) }, (args) =>
    Object.assign(find(args.id), args),
  );
  writes(`comment_on_${kind}`, `Add a comment to a ${kind}.`, { id, text: z.string() }, (args) => {
    const record = find(args.id);
    record.comments.push(args.text);
    return record;
  });
  writes(`delete_${kind}`, `Delete a ${kind}.`, { id }, (args) => {
    store.records.splice(store.records.indexOf(find(args.id)), 1);
    return { deleted: args.id };
  });

  const page = { offset: z.number().int().min(0).default(0), limit: z.number().int().min(1).default(20) };
  reads(`get_${kind}`, `Read a ${kind}.`, { id }, (args) => find(args.id));
  reads(`list_${kind}s`, `List ${kind}s, oldest first.`, { status, ...page }, (args) =>
    withStatus(args.status).slice(args.offset, args.offset + args.limit),
  );
  reads(`search_${kind}s`, `Find ${kind}s by their title or body.`, { query: z.string() }, (args) =>
    store.records.filter((record) => record.title.includes(args.query) || record.body?.includes(args.query)),
  );
  reads(`count_${kind}s`, `Count ${kind}s.`, { status }, (args) => ({ count: withStatus(args.status).length }));
}

kinds.slice(0, Number(process.argv[2])).forEach(addTools);
await server.connect(new StdioServerTransport());
