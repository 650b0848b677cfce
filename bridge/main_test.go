package bridge_test

import (
	"testing"

	"github.com/lspbridge/lspbridge/lspclient/lsptest"
)

func TestMain(m *testing.M) {
	lsptest.SkipExamplesIfShort("Example", "ExampleBridge_Calls")
	m.Run()
}
