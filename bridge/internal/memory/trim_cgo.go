//go:build cgo && linux

package memory

/*
#include <malloc.h>

static void trim(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
*/
import "C"

// trimParsers returns what the parsers have freed. glibc keeps that for each thread.
func trimParsers() { C.trim() }
