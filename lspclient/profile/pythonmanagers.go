package profile

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// Poetry and Pipenv keep environments outside the project. This file finds them
// without running either tool, which would load the project's plugins.

// managedEnv returns the environment that a tool keeps for the project in dir, or
// nil. It also returns the paths whose change could alter that.
func (p Project) managedEnv(dir string) (env *pythonEnv, stamps []string) {
	original := realPath(p.inOriginal(dir))
	if exists(filepath.Join(dir, "poetry.lock")) || strings.Contains(readSmall(filepath.Join(dir, "pyproject.toml")), "tool.poetry") {
		store := p.poetryStore(dir)
		stamps = append(stamps, store, filepath.Join(store, "envs.toml"))
		if found := poetryEnv(store, original); found != "" {
			return p.readPythonEnv(found, "Poetry"), stamps
		}
	}
	if exists(filepath.Join(dir, "Pipfile")) {
		store := p.pipenvStore()
		stamps = append(stamps, store)
		if found := pipenvEnv(store, original); found != "" {
			return p.readPythonEnv(found, "Pipenv"), stamps
		}
	}
	return nil, stamps
}

func (p Project) home() string { return cmp.Or(p.Getenv("HOME"), p.Getenv("USERPROFILE")) }

func (p Project) expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return filepath.Join(p.home(), rest)
	}
	return name
}

// poetryFolders returns Poetry's default folders for its settings and its cache.
func (p Project) poetryFolders() (config, cache string) {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(p.Getenv("APPDATA"), "pypoetry"), filepath.Join(p.Getenv("LOCALAPPDATA"), "pypoetry", "Cache")
	case "darwin":
		library := filepath.Join(p.home(), "Library")
		return filepath.Join(library, "Application Support", "pypoetry"), filepath.Join(library, "Caches", "pypoetry")
	}
	config = cmp.Or(p.Getenv("XDG_CONFIG_HOME"), filepath.Join(p.home(), ".config"))
	cache = cmp.Or(p.Getenv("XDG_CACHE_HOME"), filepath.Join(p.home(), ".cache"))
	return filepath.Join(config, "pypoetry"), filepath.Join(cache, "pypoetry")
}

// poetryStore returns the folder of Poetry's environments.
func (p Project) poetryStore(dir string) string {
	configDir, cache := p.poetryFolders()
	var settings struct {
		CacheDir    string `toml:"cache-dir"`
		Virtualenvs struct{ Path string }
	}
	userFile := filepath.Join(cmp.Or(p.Getenv("POETRY_CONFIG_DIR"), configDir), "config.toml")
	for _, file := range []string{userFile, filepath.Join(p.inOriginal(dir), "poetry.toml")} {
		_, _ = toml.Decode(readSmall(file), &settings) // A broken file sets nothing.
	}
	cache = cmp.Or(p.Getenv("POETRY_CACHE_DIR"), settings.CacheDir, cache)
	store := cmp.Or(p.Getenv("POETRY_VIRTUALENVS_PATH"), settings.Virtualenvs.Path, "{cache-dir}/virtualenvs")
	return resolve(p.inOriginal(dir), p.expandHome(strings.ReplaceAll(store, "{cache-dir}", cache)))
}

// poetryHash is the part of an environment's name that stands for the project's folder.
func poetryHash(dir string) string {
	if runtime.GOOS == "windows" {
		dir = strings.ToLower(dir)
	}
	sum := sha256.Sum256([]byte(dir))
	return base64.URLEncoding.EncodeToString(sum[:])[:8]
}

// poetryEnv looks for a name such as "shop-Ab3dEf9h-py3.12". Of several versions it
// takes the one chosen with "poetry env use", else the highest.
func poetryEnv(store, dir string) string {
	var chosen map[string]struct{ Minor string }
	_, _ = toml.Decode(readSmall(filepath.Join(store, "envs.toml")), &chosen) // A broken file chooses nothing.
	hash := "-" + poetryHash(dir)
	best, bestMinor := "", -1
	entries, _ := os.ReadDir(store)
	for _, entry := range entries {
		name, minor, ok := strings.Cut(entry.Name(), hash+"-py3.")
		if ok && chosen[name+hash].Minor == "3."+minor {
			return filepath.Join(store, entry.Name())
		}
		if n, err := strconv.Atoi(minor); err == nil && n > bestMinor {
			best, bestMinor = filepath.Join(store, entry.Name()), n
		}
	}
	return best
}

// pipenvStore returns the folder of Pipenv's environments.
func (p Project) pipenvStore() string {
	if store := p.Getenv("WORKON_HOME"); store != "" {
		return p.expandHome(store)
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(p.home(), ".virtualenvs")
	}
	return filepath.Join(cmp.Or(p.Getenv("XDG_DATA_HOME"), filepath.Join(p.home(), ".local", "share")), "virtualenvs")
}

// pipenvEnv goes by the file in which each environment records its project.
func pipenvEnv(store, dir string) string {
	entries, _ := os.ReadDir(store)
	for _, entry := range entries {
		owner := strings.TrimSpace(readSmall(filepath.Join(store, entry.Name(), ".project")))
		if owner != "" && realPath(owner) == dir {
			return filepath.Join(store, entry.Name())
		}
	}
	return ""
}
