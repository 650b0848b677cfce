package attempt

import (
	"errors"
	"testing"
)

func TestWithoutStack(t *testing.T) {
	for message, want := range map[string]string{
		"Server Error\nNo Project.\nError: No Project.\n    at f (a.js:1:2)\n    at g": "Server Error No Project.",
		"panic: nil map\n\ngoroutine 7 [running]:\nmain.f()":                           "panic: nil map",
		"renaming would conflict\n\twith this method":                                  "renaming would conflict\n\twith this method",
	} {
		cause := errors.New(message)
		if got := withoutStack(cause); got.Error() != want || !errors.Is(got, cause) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
