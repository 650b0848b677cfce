package measure

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

const tokenizerName = "o200k_base"

var tokenizer = sync.OnceValue(codec.NewO200kBase)

func countTokens(calls []arm.Exchange) (int, error) {
	total := 0
	for _, call := range calls {
		n, err := tokenizer().Count(call.Request + "\n" + call.Response)
		if err != nil {
			return 0, fmt.Errorf("counting tokens: %w", err)
		}
		total += n
	}
	return total, nil
}

// reads returns the calls that would show the source of hits, at their
// cheapest: each reads just a hit's line, or its range if it has one.
func reads(c corpus.Corpus, hits []arm.Hit) []arm.Exchange {
	var calls []arm.Exchange
	seen := map[oracle.Place]bool{}
	files := map[string][]string{}
	for _, hit := range hits {
		lines, ok := files[hit.Path]
		if !ok {
			// A hit that cannot be read is already scored as wrong.
			content, _ := os.ReadFile(c.Path(hit.Path))
			lines = strings.Split(string(content), "\n")
			files[hit.Path] = lines
		}
		last := min(max(hit.Line, hit.End), len(lines))
		if seen[hit.Place] || hit.Line < 1 || hit.Line > last {
			continue
		}
		seen[hit.Place] = true
		calls = append(calls, arm.Exchange{
			Request:  fmt.Sprintf(`read {"path":"%s:%d-%d"}`, hit.Path, hit.Line, last),
			Response: strings.Join(lines[hit.Line-1:last], "\n"),
		})
	}
	return calls
}
