package profile

import "path/filepath"

// These servers are used when they are on PATH, and never installed.

func clangd() *Profile {
	return &Profile{
		Name:     "clangd",
		Language: "c",
		Extensions: map[string]string{
			".c": "c", ".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp",
		},
		RootMarkers: []string{"compile_commands.json", "compile_flags.txt", ".clangd"},
		// The background index writes .cache into the project and lags behind edits.
		Command:            []string{"clangd", "--background-index=false", "--pch-storage=memory", "--log=error"},
		InstallHint:        "install the clangd package of your system",
		NeedsOpenFiles:     true,
		PartialReferences:  true,
		ReparsesOnlyOpened: true,
	}
}

func rustAnalyzer() *Profile {
	// Build scripts, procedural macros and "cargo check" run the repository's code.
	settings := map[string]any{
		"cargo":        map[string]any{"buildScripts": map[string]any{"enable": false}},
		"procMacro":    map[string]any{"enable": false},
		"cachePriming": map[string]any{"enable": false},
		"checkOnSave":  false,
	}
	return &Profile{
		Name:                  "rust-analyzer",
		Language:              "rust",
		Extensions:            map[string]string{".rs": "rust"},
		RootMarkers:           []string{"Cargo.toml", "rust-project.json"},
		Command:               []string{"rust-analyzer"},
		InstallHint:           "run: rustup component add rust-analyzer",
		InitializationOptions: settings,
		Settings:              map[string]any{"rust-analyzer": settings},
		// It runs cargo, which obeys .cargo/config.toml and rust-toolchain.toml.
		RunsProjectCode:   true,
		ReportsStatus:     true,
		NeedsOpenFiles:    true,
		PartialReferences: true,
		OnCreate:          NudgeByOpening,
		configure: func(l *Launch, p Project) error {
			l.Env = append(l.Env, "CARGO_TARGET_DIR="+filepath.Join(p.CacheDir, "cargo-target"))
			return nil
		},
	}
}
