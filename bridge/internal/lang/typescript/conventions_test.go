//go:build cgo

package typescript

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
)

func TestImplicitUse(t *testing.T) {
	langtest.Run(t, New(), langtest.ImplicitUsers(New(), "a.ts"), []langtest.Case{{Path: "a.ts", Source: `class A {
  toJSON() {}
  toText() {}
  @Get() list() {}
}
function toJSON() {}`, Want: "A.toJSON A.list"}})
}
