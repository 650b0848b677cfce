package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func keepOwner(*os.File, fs.FileInfo) losses { return losses{} }

// keepAttributes copies the access control list.
func keepAttributes(file *os.File, original string) error {
	descriptor, err := windows.GetNamedSecurityInfo(original, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return nil // Not every file system has such lists.
	}
	// Setting a list takes a right that a share may not grant, and most files have
	// only what they inherit.
	inherited, err := windows.GetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err == nil && inherited != nil && inherited.String() == descriptor.String() {
		return nil
	}
	list, _, listErr := descriptor.DACL()
	control, _, controlErr := descriptor.Control()
	if listErr != nil || controlErr != nil {
		return nil // It has no list.
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION | windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	if err := windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, what, nil, nil, list, nil); err != nil {
		return fmt.Errorf("keeping its access control list: %w", err)
	}
	return nil
}

// isBusy matches the errors for a file that an editor, an indexer or a virus scanner has open.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION) ||
		errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
