package profile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// This file reads a Python environment from its files. Its interpreter would
// tell more, but may be a program of the repository.

// pythonEnv is a virtual environment or a conda prefix.
type pythonEnv struct {
	dir string
	// from says how it was found, for people.
	from string
	// version is "3.12", or "" if the files do not tell.
	version string
	// library has the source of its standard library, or is "".
	library string
	// searchPath is its packages' part of sys.path, in order.
	searchPath []string
	// stamps change when it gains or loses packages, or is replaced.
	stamps []string
}

func isPythonEnv(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

func (p Project) readPythonEnv(dir, from string) *pythonEnv {
	configFile := filepath.Join(dir, "pyvenv.cfg")
	config := map[string]string{}
	for line := range strings.Lines(readSmall(configFile)) {
		key, value, _ := strings.Cut(line, "=")
		config[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	// venv writes "version", and uv and virtualenv write "version_info".
	env := &pythonEnv{dir: dir, from: from, version: minorVersion(cmp.Or(config["version_info"], config["version"]))}
	env.version = cmp.Or(env.version, condaVersion(dir))
	sites := sitePackages(dir, env.version)
	if len(sites) == 0 {
		sites = sitePackages(dir, "")
	}
	if env.version == "" && len(sites) > 0 {
		env.version = libraryVersion(filepath.Base(filepath.Dir(sites[0])))
	}
	env.library = standardLibrary(dir, config["home"], env.version)
	if strings.EqualFold(config["include-system-site-packages"], "true") {
		sites = append(sites, p.systemPackages(config["home"], env.version)...)
	}
	env.stamps = slices.Concat([]string{configFile, filepath.Join(dir, "lib"), filepath.Join(dir, "lib64")}, sites)
	for _, site := range sites {
		env.searchPath = append(env.searchPath, site)
		for _, file := range filesEndingIn(site, ".pth") {
			env.stamps = append(env.stamps, file)
			for _, installed := range editableInstalls(file) {
				env.searchPath = append(env.searchPath, p.inCopy(installed))
			}
		}
	}
	return env
}

// minorVersion turns "3.12.1" into "3.12", and what is no version of Python 3 into "".
func minorVersion(version string) string {
	var minor uint
	if _, err := fmt.Sscanf(version, "3.%d", &minor); err != nil {
		return ""
	}
	return fmt.Sprint("3.", minor)
}

// libraryVersion reads the name of a folder such as "python3.13t" or "pypy3.10".
func libraryVersion(name string) string {
	return minorVersion(strings.TrimPrefix(strings.TrimPrefix(name, "python"), "pypy"))
}

func condaVersion(prefix string) string {
	for _, record := range filesEndingIn(filepath.Join(prefix, "conda-meta"), ".json") {
		if rest, ok := strings.CutPrefix(filepath.Base(record), "python-3."); ok {
			return minorVersion("3." + rest)
		}
	}
	return ""
}

// standardLibrary looks in the environment, where conda has it, and then beside the
// interpreter that the environment was made from.
func standardLibrary(dir, home, version string) string {
	interpreter := realPath(filepath.Join(dir, "bin", "python"))
	for _, prefix := range []string{dir, filepath.Dir(filepath.Dir(interpreter)), filepath.Dir(home), home} {
		for _, below := range []string{"lib/python" + version, "lib64/python" + version, "Lib"} {
			if library := resolve(prefix, below); filepath.IsAbs(library) && exists(filepath.Join(library, "os.py")) {
				return library
			}
		}
	}
	return ""
}

// sitePackages returns the folders of packages below a prefix, for one version or,
// given "", for any. A folder that links make appear twice is returned once.
func sitePackages(prefix, version string) []string {
	candidates := []string{filepath.Join(prefix, "Lib", "site-packages")}
	for _, lib := range []string{"lib", "lib64"} {
		entries, _ := os.ReadDir(filepath.Join(prefix, lib))
		for _, entry := range slices.Backward(entries) { // conda links python3.1 to python3.12
			if version == "" || libraryVersion(entry.Name()) == version {
				candidates = append(candidates, filepath.Join(prefix, lib, entry.Name(), "site-packages"))
			}
		}
	}
	var sites []string
	for _, dir := range candidates {
		isKnown := slices.ContainsFunc(sites, func(site string) bool { return realPath(site) == realPath(dir) })
		if exists(dir) && !isKnown {
			sites = append(sites, dir)
		}
	}
	return sites
}

// systemPackages are those of the user, and of the interpreter in the folder home.
func (p Project) systemPackages(home, version string) []string {
	if !filepath.IsAbs(home) {
		return nil
	}
	if runtime.GOOS == "windows" {
		return sitePackages(home, version)
	}
	prefix := filepath.Dir(home)
	debian := []string{
		filepath.Join(prefix, "local", "lib", "python"+version, "dist-packages"),
		filepath.Join(prefix, "lib", "python3", "dist-packages"),
	}
	return slices.Concat(
		sitePackages(filepath.Join(p.home(), ".local"), version),
		sitePackages(filepath.Join(prefix, "local"), version),
		sitePackages(prefix, version),
		slices.DeleteFunc(debian, func(dir string) bool { return !exists(dir) }),
	)
}

// editableInstalls reads the folders that a .pth file names. Its "import" lines
// are code, and name no folder.
func editableInstalls(file string) []string {
	var dirs []string
	for line := range strings.Lines(readSmall(file)) {
		if line = strings.TrimSpace(line); line != "" && exists(resolve(filepath.Dir(file), line)) {
			dirs = append(dirs, resolve(filepath.Dir(file), line))
		}
	}
	return dirs
}

func filesEndingIn(dir, ending string) []string {
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ending) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// readSmall returns "" for anything but an ordinary file of up to 4 MB, since a
// repository can point a setting or a link at a device or a pipe.
func readSmall(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	data, _ := os.ReadFile(name)
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// resolve returns the absolute form of a path that a file in dir names.
func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
