package tsconfig

import (
	"os"
	"path/filepath"
)

// PlugAndPlayAdvice is the cause and the fix. To read the packages, a server would
// have to run the repository's .pnp.cjs.
const PlugAndPlayAdvice = "Yarn Plug'n'Play keeps packages where no language server can read them; " +
	"set nodeLinker: node-modules in .yarnrc.yml and run yarn install"

// PlugAndPlay returns the file through which Yarn finds the packages of a folder, or "".
func PlugAndPlay(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{".pnp.cjs", ".pnp.js"} {
			if file := filepath.Join(dir, name); isFile(file) {
				return file
			}
		}
		// A checkout or a package with a lock file of its own is installed on its own.
		for _, name := range []string{".git", "yarn.lock", "package-lock.json", "pnpm-lock.yaml"} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return ""
			}
		}
	}
	return ""
}
