package workspace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// aclWithUser is the kernel's form of "u::rw,u:ID:rw,g::r,m::rw,o::-". It names this
// process's user, since a container may know no other.
func aclWithUser() []byte {
	const version, noID = 2, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, version)
	for _, entry := range [][3]uint32{{0x01, 6, noID}, {0x02, 6, uint32(os.Getuid())}, {0x04, 4, noID}, {0x10, 6, noID}, {0x20, 0, noID}} {
		tag, rights, id := entry[0], entry[1], entry[2]
		acl = binary.LittleEndian.AppendUint32(acl, tag|rights<<16)
		acl = binary.LittleEndian.AppendUint32(acl, id)
	}
	return acl
}

func (tr *tree) setAttribute(name, attribute string, value []byte) {
	tr.Helper()
	err := unix.Setxattr(tr.abs(name), attribute, value, 0)
	if errors.Is(err, errors.ErrUnsupported) {
		tr.Skipf("the file system has no %s", attribute)
	}
	tr.must(err)
}

// wantAttribute takes nil for an attribute that must be absent.
func (tr *tree) wantAttribute(name, attribute string, want []byte) {
	tr.Helper()
	got, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(tr.abs(name), attribute, buffer) })
	if !bytes.Equal(got, want) || (err != nil) != (want == nil) {
		tr.Errorf("%s of %s is %q (%v), want %q", attribute, name, got, err, want)
	}
}

func TestEditUndoAndRollbackKeepAttributes(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	tr.setAttribute("a.py", aclAttribute, aclWithUser())
	tr.setAttribute("a.py", "user.origin", []byte("a\x00b"))
	tr.setAttribute("b.py", "user.empty", nil)
	tr.must(os.Chmod(tr.abs("b.py"), 0o444))
	tr.setAttribute(".", "system.posix_acl_default", aclWithUser())
	dropPrivileges(tr)
	w := tr.open(false)
	check := func(contents string) {
		t.Helper()
		tr.wantThree(w, contents)
		tr.wantAttribute("a.py", aclAttribute, aclWithUser())
		tr.wantAttribute("a.py", "user.origin", []byte("a\x00b"))
		tr.wantAttribute("b.py", "user.empty", []byte{})
		tr.wantAttribute("b.py", aclAttribute, nil)
	}
	tr.must(w.Write(t.Context(), tr.barrier(w), editOf(three...)))
	check("new new new")
	dieBefore(t, "c.py", func() error { return tr.undo(w) })
	tr.barrier(w)
	check("new new new")
	tr.must(tr.undo(w))
	check("hit hit hit")
}

func TestEditSaysThatItPartsHardLinks(t *testing.T) {
	tr := newTree(t, false, hits(three...)...)
	tr.must(os.Link(tr.abs("b.py"), tr.abs("../store.py")))
	w := tr.open(false)
	tr.must(w.Write(t.Context(), tr.barrier(w), editOf(three...)))
	tr.wantThree(w, "new new new")
	tr.wantNote(w, "hard links", ": b.py")
	if got := tr.read("../store.py"); got != "hit" {
		t.Errorf("the file outside the workspace holds %q", got)
	}
}

func TestRecoveryThatCannotWriteChangesNothing(t *testing.T) {
	names := []string{"a.py", "locked/b.py", "z.py"}
	tr := newTree(t, false, hits(names...)...)
	dropPrivileges(tr)
	w := tr.open(false)
	s := tr.barrier(w)
	dieBefore(t, "z.py", func() error { return w.Write(t.Context(), s, editOf(names...)) })
	tr.must(os.Chmod(tr.abs("locked"), 0o555))
	tr.wantHits(w, "z.py")
	tr.wantNote(w, "rolling it back failed (writing locked/b.py: permission denied)", "files with it: a.py, locked/b.py")
	tr.must(os.Chmod(tr.abs("locked"), 0o755))
	tr.must(tr.undo(w))
	tr.wantHits(w, names...)
}

// inOwnMounts reports whether the test may mount. If not, it has run the test again
// in a process whose mounts no other can see.
func inOwnMounts(t *testing.T) bool {
	const marker = "LSPBRIDGE_TEST_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || bytes.Contains(out, []byte("--- SKIP")) {
		t.Skipf("this system allows no private mounts: %v\n%s", err, out)
	}
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

// The disk grows a page at a time, so it fills up at every step of an edit.
func TestFullDiskChangesNothing(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	page := os.Getpagesize()
	before, after := strings.Repeat("o", page), strings.Repeat("n", 2*page)
	for _, cacheIsOnIt := range []bool{false, true} {
		tr := newTree(t, false)
		disk := tr.root
		if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "nr_blocks=64"); err != nil {
			t.Skip(err)
		}
		t.Cleanup(func() { tr.must(unix.Unmount(disk, unix.MNT_DETACH)) })
		filler := tr.abs("filler")
		if cacheIsOnIt {
			tr.state = tr.abs("state")
			tr.must(os.Mkdir(tr.state, 0o700))
		}
		tr.root = tr.abs("project")
		var e Edit
		for _, name := range three {
			tr.write(name, before)
			e.Rewrites = append(e.Rewrites, Rewrite{Path: name, Old: []byte(before), New: []byte(after)})
		}
		if err := os.WriteFile(filler, make([]byte, 64*page), 0o600); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("filling the disk: %v", err)
		}
		w := tr.open(false)
		inode := StampOf(tr.abs("a.py")).inode
		for {
			err := w.Write(t.Context(), tr.barrier(w), e)
			if err == nil {
				break
			}
			tr.wantText(err.Error(), "no space left")
			tr.wantThree(w, before+" "+before+" "+before)
			tr.wantRequests(w)
			if StampOf(tr.abs("a.py")).inode != inode || w.HasNotes() {
				t.Fatalf("a.py was replaced, or there are notes: %q", w.TakeNotes())
			}
			tr.must(os.Truncate(filler, StampOf(filler).size-int64(page)))
		}
		tr.wantThree(w, after+" "+after+" "+after)
	}
}
