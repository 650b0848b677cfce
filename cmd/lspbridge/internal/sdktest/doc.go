// Package sdktest holds tests only. They drive the built lspbridge as MCP hosts
// do: with the official TypeScript and Python SDK clients, and with raw JSON-RPC.
// They need node, npm and python3, and install the pinned SDKs into the user's
// cache.
package sdktest
