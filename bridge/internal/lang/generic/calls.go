package generic

import "bytes"

// IsCallOfMember recognises what stands around the name in "x.name(".
func IsCallOfMember(before, after []byte) bool {
	return bytes.HasSuffix(before, []byte(".")) && bytes.HasPrefix(after, []byte("("))
}
