"""A wrapper whose replies only a spy can learn. With the argument "faulty", each tool leaves one value out."""

import json
import os
import ssl
import sys
from urllib.parse import quote
from urllib.request import urlopen

if os.environ.get("OWN_SITECUSTOMIZE") != "ran":
    sys.exit("the subject's own sitecustomize did not run")

TRUST = ssl.create_default_context()
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


def unless_faulty(value):
    return "" if sys.argv[1] == "faulty" else value


def get(path):
    with urlopen(os.environ["API_URL"] + path, context=TRUST) as response:
        return json.load(response)


def get_ship(name):
    ship = get(f"/ships/{quote(name)}")["ship"]
    return f"{ship['flag']}, of {unless_faulty(ship['owner']['address']['city'])}"


def search_ports(name):
    return "\n".join(f"{port['title']} in {unless_faulty(port['country'])}" for port in get(f"/ports?q={quote(name)}"))


def get_tide(name):
    reply = get(f"/tides/{quote(name)}")
    if reply["status"] != "OK":
        raise LookupError("there is no tide")
    return f"The tide is {unless_faulty(reply['phase'])}"


def find_pilot(name):
    for pilot in get("/pilots")["pilots"]:
        if pilot["name"] == name:
            return f"The pilot is at {unless_faulty(pilot['station'])}"
    raise LookupError("there is no such pilot")


TOOLS = {tool.__name__: tool for tool in (get_ship, search_ports, get_tide, find_pilot)}


def answer(method, params):
    if method == "initialize":
        server = {"name": "harbour", "version": "1"}
        return {"result": {"protocolVersion": "2025-06-18", "serverInfo": server, "capabilities": {"tools": {}}}}
    if method == "tools/list":
        return {"result": {"tools": [{"name": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": True}} for name in TOOLS]}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "unknown method"}}
    try:
        return {"result": {"content": [{"type": "text", "text": TOOLS[params["name"]](params["arguments"]["name"])}]}}
    except (LookupError, OSError, TypeError, ValueError) as error:
        return {"result": {"content": [{"type": "text", "text": str(error)}], "isError": True}}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}), flush=True)
