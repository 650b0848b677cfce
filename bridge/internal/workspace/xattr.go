//go:build linux || darwin

package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// aclAttribute holds a file's ACL on Linux.
const aclAttribute = "system.posix_acl_access"

// contentAttributes describe or vouch for the old content, so they must not outlive it.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm", "com.apple.decmpfs"}

// keepAttributes gives a file the extended attributes of the original.
func keepAttributes(file *os.File, original string) error {
	list, err := readSized(func(buffer []byte) (int, error) { return unix.Listxattr(original, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("listing its attributes: %w", err)
	}
	// The folder's default ACL may grant more than the original's. It also narrows the
	// mode, and setting an attribute takes the right to write.
	_ = unix.Fremovexattr(int(file.Fd()), aclAttribute) // usually absent
	_ = file.Chmod(0o600)                               // setting the attributes reports what matters
	names := strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
	// The original's ACL may take that right away too, so it goes last.
	if i := slices.Index(names, aclAttribute); i >= 0 {
		names = append(slices.Delete(names, i, i+1), aclAttribute)
	}
	for _, name := range names {
		if slices.Contains(contentAttributes, name) {
			continue
		}
		err := copyAttribute(file, original, name)
		if err != nil && !isSystemLabel(name) {
			return fmt.Errorf("keeping its attribute %s: %w", name, err)
		}
	}
	return nil
}

// isSystemLabel is true of an attribute that the system may reserve to itself.
func isSystemLabel(name string) bool {
	return strings.HasPrefix(name, "security.") || strings.HasPrefix(name, "com.apple.")
}

func copyAttribute(file *os.File, original, name string) error {
	value, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(original, name, buffer) })
	if err != nil {
		return err
	}
	// A file system may show an attribute on every file, and let nobody set it.
	present, err := readSized(func(buffer []byte) (int, error) { return unix.Fgetxattr(int(file.Fd()), name, buffer) })
	if err == nil && bytes.Equal(present, value) {
		return nil
	}
	return unix.Fsetxattr(int(file.Fd()), name, value, 0)
}

// readSized makes a system call that, given no buffer, tells what size it needs.
func readSized(read func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = read(buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
