package bridge

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// Reflection makes this fail for a field that is added without a limit.
func TestEveryPartOfARequestHasALimit(t *testing.T) {
	huge := strings.Repeat("a/", 1<<20)
	for field := range reflect.TypeFor[Request]().Fields() {
		r := Request{Op: format.Rename, Symbol: "old", NewName: "new"}
		switch value := reflect.ValueOf(&r).Elem().FieldByIndex(field.Index); {
		case field.Type == reflect.TypeFor[[]string]():
			value.Set(reflect.ValueOf([]string{huge}))
		case reflect.TypeFor[string]().ConvertibleTo(field.Type):
			value.Set(reflect.ValueOf(huge).Convert(field.Type))
		default:
			continue
		}
		if err := r.normalize(); err == nil || !strings.Contains(err.Error(), "at most") || len(err.Error()) > 100 {
			t.Errorf("%s: %.200v", field.Name, err)
		}
	}
}

func TestARequestMayReachItsLimits(t *testing.T) {
	r := Request{Op: format.EditSymbol, Symbol: "old", Path: strings.Repeat("a", maxPathBytes), Text: strings.Repeat("a", MaxEditText)}
	if err := r.normalize(); err != nil {
		t.Error(err)
	}
	r.Roots = make([]string, maxRoots+1)
	if err := r.normalize(); err == nil {
		t.Error("too many roots were taken")
	}
}

func TestWarmingHasTheSameLimits(t *testing.T) {
	b, err := New(Options{Roots: []string{t.TempDir()}, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	_, err = b.Warm(t.Context(), Request{Path: strings.Repeat("a", maxPathBytes+1)})
	if err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("%.200v", err)
	}
}
