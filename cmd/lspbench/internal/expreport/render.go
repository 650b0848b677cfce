package expreport

import (
	_ "embed"
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/format"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"plain": plain}).Parse(pageSource))

// plain spells out control characters, except line ends.
func plain(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = format.Escape(line)
	}
	return strings.Join(lines, "\n")
}

// HTML returns a page that needs no script and no other file.
func (r *Report) HTML() (string, error) {
	var out strings.Builder
	err := page.Execute(&out, r.blocks)
	return out.String(), err
}

// markup also matches what would start a bare link. An underscore inside a word is harmless.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>&|~#$@]|://|www\\.|\\b_+|_+\\b")

func markdownText(text string) string {
	escaped := markup.ReplaceAllStringFunc(plain(text), func(match string) string {
		if match == "www." {
			return `www\.`
		}
		return `\` + strings.Join(strings.Split(match, ""), `\`)
	})
	return strings.ReplaceAll(escaped, "\n", "<br>")
}

// Markdown returns the report without its charts, whose numbers are in the tables.
func (r *Report) Markdown() string {
	var parts []string
	for _, b := range r.blocks {
		for prefix, text := range map[string]string{"# ": b.Title, "## ": b.Heading, "### ": b.Subheading, "> ": b.Warning, "": b.Text} {
			if text != "" {
				parts = append(parts, prefix+markdownText(text)+"\n")
			}
		}
		if b.Table != nil {
			parts = append(parts, markdownTable(b.Table))
		}
	}
	return strings.Join(parts, "\n")
}

func markdownTable(table [][]string) string {
	var out strings.Builder
	for i, row := range table {
		for _, cell := range row {
			fmt.Fprintf(&out, "| %s ", markdownText(cell))
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return out.String()
}
