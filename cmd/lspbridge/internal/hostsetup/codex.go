package hostsetup

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/BurntSushi/toml"
)

// Codex starts servers with few variables. These decide which code a language
// server sees, and which daemon is shared.
const codexTable = `[mcp_servers.lspbridge]
command = "lspbridge"
args = ["serve"]
env_vars = [
  "GOPATH", "GOFLAGS", "GOMODCACHE", "GOPROXY", "GOPRIVATE", "VIRTUAL_ENV", "CONDA_PREFIX",
  "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR",
  "LSPBRIDGE_CACHE_DIR", "LSPBRIDGE_CONFIG", "LSPBRIDGE_RUNTIME_DIR",
]
`

var serversHeader = regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*["']?mcp_servers["']?[ \t]*\]`)

type codexEntry struct{}

func (codexEntry) addTo(text, newline string) (string, error) {
	var config map[string]any
	meta, err := toml.Decode(text, &config)
	if err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	servers, isTable := config["mcp_servers"].(map[string]any)
	if _, ok := servers[Command].(map[string]any); ok {
		return text, nil
	}
	if config["mcp_servers"] != nil && !isTable || servers[Command] != nil {
		return "", errors.New("its mcp_servers is not a table of tables")
	}
	// TOML forbids adding to an inline table, though this parser allows it. A
	// key that is defined outright but has no [header] can only be inline.
	if meta.Type("mcp_servers") != "" && !serversHeader.MatchString(text) {
		return "", errors.New("its mcp_servers is an inline table, which cannot be extended")
	}
	return appendBlock(text, codexTable, newline), nil
}
