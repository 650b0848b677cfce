package changes

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/reach"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file writes the commands that run some tests.

// longestCommand is the length that the commands of one language should keep to.
const longestCommand = 2500

// A suite is all the tests of a language. A choice of them is a list of their numbers.
type suite struct {
	tester lang.Tester
	tree   *lang.Tree
	tests  []reach.Test
}

// A run is lines for a POSIX shell at the root.
type run struct {
	lines []string
	doubt string
	// isWider means that it runs some files whole, to keep the lines short.
	isWider bool
}

func (r run) fits() bool { return len(strings.Join(r.lines, "\n")) <= longestCommand }

func (s suite) run(chosen []int) (r run) {
	tests := make([]lang.Test, len(s.tests))
	for i, test := range s.tests {
		tests[i] = lang.Test{Path: test.Path, Names: test.Names}
	}
	for _, i := range chosen {
		tests[i].Chosen = true
	}
	var commands []lang.Command
	commands, r.doubt = s.tester.TestCommands(s.tree, tests)
	for _, command := range commands {
		r.lines = append(r.lines, commandLine(command))
	}
	return r
}

func (s suite) runAll() run { return s.run(s.where(func(reach.Test) bool { return true })) }

func (s suite) where(isWanted func(reach.Test) bool) (numbers []int) {
	for i, test := range s.tests {
		if isWanted(test) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// shortRun takes whole files, beginning with those in which most tests are chosen, until the lines fit.
func (s suite) shortRun(chosen []int) run {
	inFile, chosenInFile := map[string]int{}, map[string]int{}
	for _, test := range s.tests {
		inFile[test.Path]++
	}
	for _, i := range chosen {
		chosenInFile[s.tests[i].Path]++
	}
	exact := s.run(chosen)
	r := exact
	for quarters := 3; quarters >= 0 && !r.fits(); quarters-- {
		whole := s.where(func(test reach.Test) bool { return 4*chosenInFile[test.Path] > quarters*inFile[test.Path] })
		r = s.run(slices.Concat(chosen, whole))
	}
	if !r.fits() && 2*len(chosen) > len(s.tests) {
		r = s.runAll()
	}
	r.isWider = !slices.Equal(r.lines, exact.lines)
	return r
}

// fitting drops the last of some tests until their run fits.
func (s suite) fitting(chosen []int) []int {
	for len(chosen) > 1 && !s.run(chosen).fits() {
		chosen = chosen[:len(chosen)*3/4]
	}
	return chosen
}

// commandLine leaves the shell in the folder where it was.
func commandLine(command lang.Command) string {
	words := make([]string, len(command.Args))
	for i, arg := range command.Args {
		words[i] = quoted(arg)
	}
	line := strings.Join(words, " ")
	if command.Folder == "." {
		return line
	}
	return "(cd " + quoted(lang.PathArgument(".", command.Folder)) + " && " + line + ")"
}

// quoted makes one word of a text, in which a shell expands nothing.
func quoted(text string) string {
	isSpecial := func(r rune) bool {
		return r > 127 || !source.IsWordByte(byte(r)) && !strings.ContainsRune("./:-=@+,", r)
	}
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
