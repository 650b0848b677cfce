package servers

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// CopiesDir is the folder of the cache for copies of a workspace.
func (s *Set) CopiesDir() string {
	if s.config.Project.CacheDir == "" {
		return filepath.Join(profile.CacheDir(), "head")
	}
	return filepath.Join(s.config.Project.CacheDir, "head")
}

// ForCopy returns a new set for a copy of the workspace. It runs the same server
// for each of some languages, since another would word its errors differently.
func (s *Set) ForCopy(tree *workspace.HeadCopy, languages []string) (*Set, error) {
	config := s.config
	config.Project.CopyOf = s.config.Project.Root
	config.Project.Root, config.Choices = tree.Root(), map[string]string{}
	for _, language := range languages {
		if p := s.Profile(language); p != nil {
			config.Choices[language] = p.Name
		}
	}
	if config.Project.Env == nil {
		config.Project.Env = os.Environ()
	}
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		active := s.config.Project.Getenv(variable)
		if active == "" || !slices.Contains(languages, "python") {
			continue
		}
		shared, err := tree.Share(active)
		if err != nil {
			return nil, err
		}
		config.Project.Env = append(slices.Clip(config.Project.Env), variable+"="+shared)
	}
	return New(config)
}
