// A wrapper whose replies only a spy can learn. With the argument "faulty", each tool leaves one value out.
'use strict';
const readline = require('readline');

const isFaulty = process.argv[2] === 'faulty';
const unlessFaulty = (value) => (isFaulty ? '' : value);
const get = async (path) => {
  const response = await fetch(process.env.API_URL + path);
  if (!response.ok) throw new Error(`the API answered ${response.status}`);
  return response.json();
};

const tools = {
  async get_ship(name) {
    const { ship } = await get(`/ships/${name}`);
    return `${ship.flag}, of ${unlessFaulty(ship.owner.address.city)}`;
  },
  async search_ports(name) {
    const ports = await get(`/ports?q=${name}`);
    return ports.map((port) => `${port.title} in ${unlessFaulty(port.country)}`).join('\n');
  },
  async get_tide(name) {
    const reply = await get(`/tides/${name}`);
    if (reply.status !== 'OK') throw new Error('there is no tide');
    return `The tide is ${unlessFaulty(reply.phase)}`;
  },
  async find_pilot(name) {
    const { pilots } = await get('/pilots');
    const pilot = pilots.find((one) => encodeURIComponent(one.name) === name);
    if (!pilot) throw new Error('there is no such pilot');
    return `The pilot is at ${unlessFaulty(pilot.station)}`;
  },
};

const inputSchema = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };

async function answer({ method, params }) {
  if (method === 'initialize') {
    return { result: { protocolVersion: '2025-06-18', serverInfo: { name: 'harbour', version: '1' }, capabilities: { tools: {} } } };
  }
  if (method === 'tools/list') {
    return { result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema, annotations: { readOnlyHint: true } })) } };
  }
  if (method !== 'tools/call') return { error: { code: -32601, message: 'unknown method' } };
  try {
    return { result: { content: [{ type: 'text', text: await tools[params.name](encodeURIComponent(params.arguments.name)) }] } };
  } catch (error) {
    return { result: { content: [{ type: 'text', text: error.message }], isError: true } };
  }
}

readline.createInterface({ input: process.stdin }).on('line', async (line) => {
  const request = JSON.parse(line);
  if ('id' in request) console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...(await answer(request)) }));
});
