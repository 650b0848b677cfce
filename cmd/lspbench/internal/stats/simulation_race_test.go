//go:build race

package stats

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The simulation draws 400 million numbers on one goroutine. The race detector
// has nothing to find there and slows it tenfold, so it runs in a plain build.
func TestIntervalCoversTheTruth(t *testing.T) {
	// go test reuses a result until something changes that this process has read.
	if _, err := os.Stat("simulation_test.go"); err != nil {
		t.Fatal(err)
	}
	plain := exec.CommandContext(t.Context(), "go", "test", "-race=false", "-v", "-run", "^"+t.Name()+"$", ".")
	out, err := plain.CombinedOutput()
	t.Logf("%s", out)
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Errorf("the simulation did not pass: %v", err)
	}
}
