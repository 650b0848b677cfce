package main

import (
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// A language is served only once its server is on PATH, and for some only once the user has chosen it.

const unservedFiles = `-- lib.rs --
/// Adds up.
pub fn total(of: &[u8]) -> u8 { 0 }
fn report() { total(&[]); } // total
-- lib.h --
API int total(const char *of) NOTHROW;
-- lib.c --
int total(const char *of) { return 0; }
void report(void) { each_item(x, all) { total(""); } } /* total */
-- Lib.java --
class Lib {
  int total(String of) { return 0; }
  void report() { total("total"); }
}
`

func TestSyntaxAnswersWithoutAServer(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, unservedFiles)
	p.onlyPrograms()
	p.want(0, "total: 4 definitions, complete", "def", "total")
	for _, file := range []string{"lib.rs", "lib.c", "Lib.java"} {
		p.want(0, "complete", "outline", file)
		p.want(0, "report]", "search", `total\(["&]`, "--path", file)
		a := p.ask("refs", "total", "--path", file)
		if a.Complete || places(a, format.Possible) == "" || places(a, format.Mention) != "Lib.java:3 lib.c:2 lib.rs:3" {
			t.Errorf("%s: %+v", file, a)
		}
		p.want(1, "incomplete", "rename", "total", "sum", "--path", file)
	}
	p.want(0, "unverified", "refs", "total", "--path", "lib.c")
}

func TestAnswersAndDoctorSayHowToGetAServer(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, unservedFiles)
	p.onlyPrograms()
	for _, advice := range []string{"--server rust=rust-analyzer", "--server java=jdtls", "clangd is not installed; run: "} {
		p.wantIncompleteBecause(advice, "refs", "total")
		p.want(2, advice, "doctor")
	}
	p.flags = []string{"--server", "rust=rust-analyzer", "--server", "java=jdtls"}
	p.want(2, "rust-analyzer is not installed; run: rustup component add", "doctor")
	p.want(2, "jdtls is not installed; run: ", "doctor")

	p.flags = nil
	p.write(".lspbridge.toml", "use.java = \"jdtls\"\n")
	p.want(2, "only the user's configuration or --server may choose it", "refs", "total")
}
