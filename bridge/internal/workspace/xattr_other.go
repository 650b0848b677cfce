//go:build !linux && !darwin && !windows

package workspace

import "os"

func keepAttributes(*os.File, string) error { return nil }
