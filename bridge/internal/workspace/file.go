package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

const (
	// MaxFileSize is the largest file that is read.
	MaxFileSize = 32 << 20
	// cacheBudget bounds the content kept in memory.
	cacheBudget = 24 << 20
	// sniffLength is how far git looks for the NUL that marks a binary file.
	sniffLength = 8000
)

// Errors of [File.Load].
var (
	ErrChanged  = errors.New("the file changed while it was being read")
	ErrBinary   = errors.New("it is a binary file")
	ErrUTF16    = errors.New("it is saved as UTF-16, not UTF-8")
	ErrTooLarge = fmt.Errorf("it is larger than %d MB", MaxFileSize>>20)
)

// File is one version of a file.
type File struct {
	// Path is relative to the root and slash-separated, or absolute beyond it.
	Path string
	// Language is nil unless this is source code.
	Language lang.Language
	// Ignored files are never searched or written.
	Ignored bool
	// Outside files are in no snapshot: dependencies and standard libraries.
	Outside bool
	// Memo keeps what others derive from this version.
	Memo atomic.Value

	workspace *Workspace
	stamp     Stamp
	// racy means that the file was so new that a further write could leave its
	// stamp unchanged. Then hash is compared as well.
	racy   atomic.Bool
	hash   uint64
	words  atomic.Pointer[wordFilter]
	source atomic.Pointer[Source]
	syntax syntaxCache
}

// Source is a file's content.
type Source struct {
	*File
	*text.Content
}

// Stamp changes whenever a file does. The zero value is a missing file.
type Stamp struct {
	size, modified, changed int64
	inode                   uint64
	linked                  bool // a file with several hard links; known on Linux only
}

// StampOf returns the stamp of a file or folder.
func StampOf(name string) Stamp {
	info, err := os.Lstat(name)
	if err != nil {
		return Stamp{}
	}
	return stampOf(info)
}

// recent reports whether the file system's clock may not have ticked since.
func (s Stamp) recent() bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 3 * time.Second
	}
	return time.Since(time.Unix(0, s.changed)).Abs() < tick
}

var hashSeed = maphash.MakeSeed()

// newFile returns nil for anything but a regular file: like grep, the workspace
// does not follow symbolic links.
func (w *Workspace) newFile(name string, ignored bool) *File {
	f := &File{Path: name, Ignored: ignored, Language: w.opts.Language(name), workspace: w}
	info, err := os.Lstat(f.Abs())
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if f.Language == nil && !ignored && path.Ext(name) == "" {
		f.Language = scriptLanguage(f.Abs())
	}
	f.stamp = stampOf(info)
	if f.stamp.recent() {
		f.hash = f.hashOnDisk()
		f.racy.Store(true)
	}
	return f
}

// isWorthHashing is false of a large log, which is cheaper to take for changed.
func (f *File) isWorthHashing() bool { return f.Language != nil || f.Size() <= 1<<20 }

func (f *File) hashOnDisk() uint64 {
	if !f.isWorthHashing() {
		return 0
	}
	data, _ := f.read(nil) // a file that cannot be read hashes as empty
	return maphash.Bytes(hashSeed, data)
}

// Abs returns the file's absolute path.
func (f *File) Abs() string {
	if native := filepath.FromSlash(f.Path); filepath.IsAbs(native) {
		return native
	}
	return f.workspace.abs(f.Path)
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.stamp.size }

// Modified returns the file's modification time.
func (f *File) Modified() time.Time { return time.Unix(0, f.stamp.modified) }

// Fresh reports whether the disk still holds this version.
func (f *File) Fresh() bool {
	if StampOf(f.Abs()) != f.stamp {
		f.markDirty()
		return false
	}
	if !f.racy.Load() {
		return true
	}
	settled := !f.stamp.recent()
	if !f.isWorthHashing() || f.hashOnDisk() != f.hash {
		f.markDirty()
		return false
	}
	f.racy.Store(!settled)
	return true
}

// markDirty makes the next barrier look at the file, event or not.
func (f *File) markDirty() { f.workspace.dirty.Store(f.Path, nil) }

// Load returns the content of this version, or ErrChanged if it is gone. For a file
// other than code it returns any later version, so that a busy log can be read.
func (f *File) Load() (*Source, error) {
	if s := f.source.Load(); s != nil {
		return s, nil
	}
	data, err := f.readVerified(nil)
	if err != nil {
		return nil, err
	}
	return f.keep(data), nil
}

// Kept returns this version's content if it is still in memory, or else nil. It does not read the disk.
func (f *File) Kept() *Source { return f.source.Load() }

func (f *File) keep(data []byte) *Source {
	s := &Source{File: f, Content: text.New(data)}
	f.source.Store(s)
	f.workspace.cache.add(f)
	return s
}

func (f *File) readVerified(buffer []byte) ([]byte, error) {
	data, err := f.read(buffer)
	gone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, ErrChanged)
	if gone || err == nil && f.Language != nil && f.racy.Load() && maphash.Bytes(hashSeed, data) != f.hash {
		f.markDirty()
		return nil, ErrChanged
	}
	return data, err
}

// read uses buffer if it is large enough. With ErrUTF16 it returns the content too.
func (f *File) read(buffer []byte) ([]byte, error) {
	file, err := os.Open(f.Abs())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if f.Language == nil {
		return f.readAsItIs(file, buffer)
	}
	return f.readSized(file, buffer)
}

// readAsItIs takes what a file holds now, even if it is being written.
func (f *File) readAsItIs(file *os.File, buffer []byte) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if stampOf(info) != f.stamp {
		f.markDirty()
	}
	data, err := f.readText(file, int(info.Size()), buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // It was emptied meanwhile.
		return nil, nil
	}
	return data, err
}

func (f *File) readSized(file *os.File, buffer []byte) ([]byte, error) {
	data, err := f.readText(file, int(f.stamp.size), buffer)
	if info, statErr := file.Stat(); statErr != nil || stampOf(info) != f.stamp {
		return nil, ErrChanged
	}
	return data, err
}

func (f *File) readText(file io.Reader, size int, buffer []byte) ([]byte, error) {
	data := slices.Grow(buffer[:0], min(size, sniffLength))[:min(size, sniffLength)]
	_, err := io.ReadFull(file, data)
	var verdict error
	switch utf16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")); {
	case err != nil:
	// Source code with a NUL in a string is still source code; an MPEG ".ts" is not.
	case !utf16 && bytes.IndexByte(data, 0) >= 0 && (f.Language == nil || bytes.Count(data, []byte{0}) > 8):
		verdict = ErrBinary
	case size > MaxFileSize:
		verdict = ErrTooLarge
	default:
		data = slices.Grow(data, size-len(data))
		_, err = io.ReadFull(file, data[len(data):size])
		if data = data[:size]; utf16 {
			verdict = ErrUTF16
		}
	}
	if err != nil {
		return nil, err
	}
	return data, verdict
}

// contentCache forgets the oldest contents past its budget.
type contentCache struct {
	mu    sync.Mutex
	files []*File
	size  int64
}

func (c *contentCache) add(f *File) {
	const overhead = 1 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files = append(c.files, f)
	for c.size += f.Size() + overhead; c.size > cacheBudget && len(c.files) > 1; c.files = c.files[1:] {
		c.files[0].source.Store(nil)
		c.size -= c.files[0].Size() + overhead
		c.files[0] = nil
	}
}
