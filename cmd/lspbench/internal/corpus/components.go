package corpus

import (
	"slices"
	"strings"
)

// These corpora have Vue and Svelte components, which no benchmark has an oracle for.

const componentConfig = `{
  "compilerOptions": {
    "target": "esnext",
    "module": "esnext",
    "moduleResolution": "bundler",
    "paths": {"@/*": ["./src/*"]},
    "allowJs": true,
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`

var (
	// reka is a quarter of that library, so that vue-tsc is quick enough to run after every edit.
	reka = pin{Corpus: Corpus{Name: "reka", Version: "2.5.1", Language: TypeScript}, pkg: "reka-ui",
		keep: func(path string) bool {
			parts := strings.Split(path, "/")
			return path == "package.json" || len(parts) > 2 && parts[0] == "src" && slices.Contains(rekaFolders, parts[1])
		},
		add: map[string]string{"tsconfig.json": componentConfig}}
	rekaFolders = strings.Fields(`Accordion AlertDialog Checkbox Collapsible Collection ConfigProvider Dialog DismissableLayer FocusGuards
		FocusScope Popover Popper Presence Primitive RadioGroup RovingFocus Slider Tabs Teleport Toast Tooltip VisuallyHidden date shared`)

	dataframe = pin{Corpus: Corpus{Name: "dataframe", Version: "0.20.1", Language: TypeScript}, pkg: "@gradio/dataframe",
		keep: without("dist/", "test/", "Dataframe.", "Standalone."),
		add:  map[string]string{"tsconfig.json": componentConfig}}
)
