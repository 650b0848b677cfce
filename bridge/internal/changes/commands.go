package changes

import (
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/reach"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// commandLines returns the lines that run the chosen tests, for a POSIX shell at the root.
// Where they would be too long, they run the whole of each file in which the most are chosen.
func commandLines(tester lang.Tester, tree *lang.Tree, all []reach.Test) (lines []string, doubt string) {
	tests := make([]lang.Test, len(all))
	inFile, chosenInFile := map[string]int{}, map[string]int{}
	for i, test := range all {
		tests[i] = test.Test
		inFile[test.Path]++
		if test.Chosen {
			chosenInFile[test.Path]++
		}
	}
	for _, share := range []float64{1, 0.75, 0.5, 0.25, 0} {
		for i, test := range tests {
			tests[i].Chosen = test.Chosen || float64(chosenInFile[test.Path]) > share*float64(inFile[test.Path])
		}
		var commands []lang.Command
		commands, doubt = tester.TestCommands(tree, tests)
		lines = nil
		for _, command := range commands {
			lines = append(lines, commandLine(command))
		}
		if len(strings.Join(lines, "\n")) <= longestCommand {
			break
		}
	}
	return lines, doubt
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
