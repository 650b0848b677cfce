package main

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/lspbridge/lspbridge/format"
)

// progress shows on stderr what is being waited for: on a terminal as one line
// with a bar, elsewhere only an installation, once.
type progress struct {
	terminal bool

	mu      sync.Mutex
	last    string
	steps   int
	cleared bool
}

func newProgress() *progress {
	return &progress{terminal: takesEscapes(os.Stderr)}
}

func (p *progress) show(message string) {
	const width = 20
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cleared {
		return
	}
	if strings.HasPrefix(message, "installing") && message != p.last {
		p.erase()
		warn(message)
	}
	if p.last = message; !p.terminal {
		return
	}
	p.steps++
	bar := fmt.Sprintf("%*s", p.steps%(width-2)+3, "===")
	var done, total int
	if _, err := fmt.Sscanf(message[strings.LastIndexByte(message, ' ')+1:], "%d/%d", &done, &total); err == nil && total > 0 {
		bar = strings.Repeat("=", width*done/total)
	}
	p.erase()
	fmt.Fprintf(os.Stderr, "[%-*s] %.50s", width, bar, format.Escape(message))
}

func (p *progress) erase() {
	if p.steps > 0 {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.cleared = true
}
