"""Run the plan on stdin with the official MCP client, and print what came back."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack
from typing import Any, TypedDict

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


class Call(TypedDict):
    name: str
    arguments: dict[str, Any]


class Plan(TypedDict):
    command: list[str]
    url: str
    token: str
    stateless: bool
    calls: list[Call]


async def connect(plan: Plan, stack: AsyncExitStack) -> Client:
    mode = "auto" if plan["stateless"] else "legacy"
    if plan["url"]:
        headers = {"Authorization": f"Bearer {plan['token']}"}
        http = httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False)
        await stack.enter_async_context(http)
        client = Client(streamable_http_client(plan["url"], http_client=http), mode=mode)
    else:
        command, *args = plan["command"]
        server = StdioServerParameters(command=command, args=args, env=dict(os.environ))
        client = Client(server, mode=mode)
    return await stack.enter_async_context(client)


async def run(plan: Plan) -> dict[str, Any]:
    async with AsyncExitStack() as stack:
        client = await connect(plan, stack)
        listed = await client.list_tools()
        results = [await client.call_tool(c["name"], c["arguments"]) for c in plan["calls"]]
        return {
            "protocol": client.protocol_version,
            "instructions": client.instructions,
            "tools": [tool.name for tool in listed.tools],
            "results": [r.model_dump(by_alias=True, exclude_none=True) for r in results],
        }


if __name__ == "__main__":
    json.dump(asyncio.run(run(json.load(sys.stdin))), sys.stdout)
