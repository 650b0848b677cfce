package hostsetup

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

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

// directTable also forwards what selects Go's toolchain, and the proxies that installing a server needs.
const directTable = codexHeader + `
command = "lspbridge"
args = ["serve"]
` + codexDirect + `
env_vars = [
  "GOPATH", "GOFLAGS", "GOMODCACHE", "GOPROXY", "GOPRIVATE", "VIRTUAL_ENV", "CONDA_PREFIX",
  "GOTOOLCHAIN", "GOROOT", "GOWORK", "CGO_ENABLED",
  "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
  "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR",
  "LSPBRIDGE_CACHE_DIR", "LSPBRIDGE_CONFIG", "LSPBRIDGE_RUNTIME_DIR",
]
`

const (
	codexHeader = "[mcp_servers.lspbridge]"
	codexDirect = `omit_tools_from = ["deferred"]`
)

var serversHeader = regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*["']?mcp_servers["']?[ \t]*\]`)

type codexEntry struct{ isDirect bool }

func (codexEntry) direct() entry { return codexEntry{isDirect: true} }

func decodeTOML(text string) (config map[string]any, meta toml.MetaData, err error) {
	if meta, err = toml.Decode(text, &config); err != nil {
		err = fmt.Errorf("it is not valid TOML: %w", err)
	}
	return config, meta, err
}

func (e codexEntry) addTo(text, newline string) (string, error) {
	config, meta, err := decodeTOML(text)
	if err != nil {
		return "", err
	}
	servers, isTable := config["mcp_servers"].(map[string]any)
	if server, ok := servers[Command].(map[string]any); ok {
		if !e.isDirect || server["omit_tools_from"] != nil {
			return text, nil
		}
		return makeDirect(text, newline)
	}
	if config["mcp_servers"] != nil && !isTable || servers[Command] != nil {
		return "", errors.New("its mcp_servers is not a table of tables")
	}
	// TOML forbids adding to an inline table, though this parser allows it. A
	// key that is defined outright but has no [header] can only be inline.
	if meta.Type("mcp_servers") != "" && !serversHeader.MatchString(text) {
		return "", errors.New("its mcp_servers is an inline table, which cannot be extended")
	}
	if e.isDirect {
		return appendBlock(text, directTable, newline), nil
	}
	return appendBlock(text, codexTable, newline), nil
}

var errNoHeader = errors.New("its lspbridge server is not a table under the line " + codexHeader)

// makeDirect replaces the table of plain setup, or adds one line to a table that was edited.
func makeDirect(text, newline string) (string, error) {
	changed := strings.Replace(text, withNewline(codexTable, newline), withNewline(directTable, newline), 1)
	if changed == text {
		changed = strings.Replace(text, codexHeader+newline, codexHeader+newline+codexDirect+newline, 1)
	}
	if _, meta, err := decodeTOML(changed); err != nil || !meta.IsDefined("mcp_servers", Command, "omit_tools_from") {
		return "", errNoHeader
	}
	return changed, nil
}

// removeFrom drops lines from the table's header on, until the file means all that it
// did but for the server. Lines that are comments stay.
func (codexEntry) removeFrom(text, newline string) (string, error) {
	const mostLines = 200
	want, hasServer, err := withoutServer(text)
	if err != nil || !hasServer {
		return text, err
	}
	lines := strings.SplitAfter(text, "\n")
	header := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), codexHeader) })
	comments := ""
	for i := header; header >= 0 && i < min(len(lines), header+mostLines); i++ {
		if strings.HasPrefix(strings.TrimSpace(lines[i]), "#") {
			comments += lines[i]
		}
		rest := joinAround(strings.Join(lines[:header], ""), comments+strings.Join(lines[i+1:], ""), newline)
		if got, hasServer, err := withoutServer(rest); err == nil && !hasServer && reflect.DeepEqual(got, want) {
			return rest, nil
		}
	}
	return "", errNoHeader
}

// withoutServer returns all else that a file says.
func withoutServer(text string) (config map[string]any, hadServer bool, err error) {
	config, _, err = decodeTOML(text)
	servers, isTable := config["mcp_servers"].(map[string]any)
	_, hadServer = servers[Command]
	delete(servers, Command)
	if isTable && len(servers) == 0 {
		delete(config, "mcp_servers")
	}
	if len(config) == 0 {
		config = nil
	}
	return config, hadServer, err
}
