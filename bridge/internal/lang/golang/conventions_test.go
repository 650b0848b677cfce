package golang

import (
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
)

func TestImplicitUse(t *testing.T) {
	const code = `package main
func init() {}
func main() {}
func TestIt() {}
func Testimony() {}
type Plain struct{ Name string }
type Sent struct {
	ID int "json:\"id\""
	hidden int
}
func (Plain) MarshalJSON() {}
func (Plain) Marshal() {}`
	for path, want := range map[string]string{
		"a.go":      "init main Sent.ID Plain.MarshalJSON",
		"a_test.go": "init main TestIt Sent.ID Plain.MarshalJSON",
	} {
		langtest.Run(t, New(), langtest.ImplicitUsers(New(), path), []langtest.Case{{Path: path, Source: code, Want: want}})
	}
}
