package results

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// A panel is one column of bars, on a linear scale from zero.
type panel struct {
	title, stratum string
	value          func(*Arm) float64
	isFraction     bool
}

var noisyReferences = oracle.Stratum{Kind: oracle.References, Noisy: true}

var panels = []panel{
	{"Precision", "noisy names", func(a *Arm) float64 { p, _ := a.stratum(noisyReferences).accuracy(byLine); return p }, true},
	{"Recall", "noisy names", func(a *Arm) float64 { _, r := a.stratum(noisyReferences).accuracy(byLine); return r }, true},
	{"Tokens", "noisy names", func(a *Arm) float64 { return a.stratum(noisyReferences).tokens() }, false},
	{"New question, ms", "distinctive names", func(a *Arm) float64 { return median(a.stratum(distinctiveReferences).times()) }, false},
	{"Repeated, ms", "distinctive names", func(a *Arm) float64 { return median(a.stratum(distinctiveReferences).repeats()) }, false},
	{"New client, ms", "a distinctive name", func(a *Arm) float64 { return median(samples(a.NewClient).times()) }, false},
}

// The chart's measurements, in pixels.
const (
	margin     = 16
	nameWidth  = 140
	panelWidth = 135
	barWidth   = 80
	rowHeight  = 18
)

// SVG draws the references questions, with a row of panels for each corpus.
func (r Results) SVG() string {
	var body strings.Builder
	text := func(x, y int, style, content string) {
		fmt.Fprintf(&body, "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, style, html.EscapeString(content))
	}
	const bold, faint = ` font-weight="bold"`, ` fill="#59636e"`

	y := margin + 12
	text(margin, y, bold+` font-size="15"`, "Finding references")
	y += rowHeight
	text(margin, y, faint, "Higher precision and recall are better; the rest, lower. Each panel has its own scale. A dash: not measured, or the tool gives no lines.")
	for _, c := range r.Corpora {
		arms := c.ran()
		y += 2 * rowHeight
		text(margin, y, bold, c.title())
		top := y + rowHeight + 2
		for row, a := range arms {
			text(margin, top+(row+1)*rowHeight-4, "", a.Name)
		}
		for column, p := range panels {
			x := margin + nameWidth + column*panelWidth
			text(x, y, bold, p.title)
			text(x, y+14, faint, p.stratum)
			scale, label := p.scale(arms)
			for row, a := range arms {
				value, rowTop, width := p.value(a), top+row*rowHeight, 0
				if !math.IsNaN(value) {
					width = max(1, int(barWidth*value/scale))
					fmt.Fprintf(&body, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"12\" fill=\"%s\"/>\n", x, rowTop+4, width, colour(a.Name))
				}
				text(x+width+4, rowTop+rowHeight-4, "", label(value))
			}
		}
		y = top + len(arms)*rowHeight
	}
	width, height := 2*margin+nameWidth+len(panels)*panelWidth, y+margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12" fill="#1f2328" role="img">
<title>Accuracy, tokens and latency of references questions, by tool</title>
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
%s</svg>
`, width, height, body.String())
}

// scale returns the value of a full bar, and how to print values.
func (p panel) scale(arms []*Arm) (float64, func(float64) string) {
	if p.isFraction {
		return 1, fraction
	}
	largest := math.SmallestNonzeroFloat64
	for _, a := range arms {
		if value := p.value(a); value > largest {
			largest = value
		}
	}
	return largest, quantity
}

func colour(name string) string {
	switch {
	case arm.IsPeer(name):
		return "#e69f00"
	case name == arm.Ripgrep || name == arm.Raw:
		return "#8c959f"
	}
	return "#0072b2"
}
