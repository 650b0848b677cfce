package daemon

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestStopNamesADaemonThatItCannotEnd(t *testing.T) {
	dir := t.TempDir()
	base := filepath.Join(dir, "a")
	err := withAddress(base+".sock", func(address string) error {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", address)
		if err == nil {
			t.Cleanup(func() { _ = listener.Close() })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if stopped, err := Stop(t.Context(), dir); stopped != 0 || err != nil {
		t.Errorf("a socket with no lock is another program's: stopped %d, error %v", stopped, err)
	}

	const noProcess = "2147483647"
	for ending, content := range map[string]string{".lock": "", ".pid": noProcess} {
		if err := os.WriteFile(base+ending, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if stopped, err := Stop(ctx, dir); stopped != 0 || err == nil || !strings.Contains(err.Error(), "pid "+noProcess) {
		t.Errorf("stopped %d, error %v", stopped, err)
	}
}
