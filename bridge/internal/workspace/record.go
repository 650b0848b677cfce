package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// A record's file holds three gob values: recordVersion, the Label and the list of
// SavedFile. The SHA-256 of all that follows them. The label comes early so that it
// can be read without the source code.
// Version 2 added files that were created or removed.
const recordVersion = 2

var errDamagedRecord = errors.New("it is damaged")

// Label says what an edit was.
type Label struct {
	// Summary is for a reader, as in "renamed a to b".
	Summary string
	// Request lets a later edit tell that it repeats this one.
	Request string
	// TooLarge means that no files were saved, so the edit cannot be undone.
	TooLarge bool
}

// Record is an edit in the history.
type Record struct {
	Label
	Files  []SavedFile
	number int
}

// SavedFile is what it takes to restore one file.
type SavedFile struct {
	Path string
	// Before is the content before the edit, and AfterSum the SHA-256 of that after it.
	Before   []byte
	AfterSum [sha256.Size]byte
	Presence
}

// IsAsLeft reports whether content is what the edit wrote.
func (f SavedFile) IsAsLeft(content []byte) bool { return sha256.Sum256(content) == f.AfterSum }

// Reversal returns the rewrite that restores the file, given what it holds now.
func (f SavedFile) Reversal(content []byte) Rewrite {
	return Rewrite{Path: f.Path, Old: f.Before, New: content, Presence: f.Presence}.reversed()
}

// writeRecord need not be atomic: the journal removes a record that a kill cut short.
func writeRecord(name string, e Edit) error {
	label := Label{Summary: e.Summary, Request: e.Request, TooLarge: e.TooLargeToUndo()}
	var files []SavedFile
	if !label.TooLarge {
		for _, r := range e.Rewrites {
			files = append(files, SavedFile{Path: r.Path, Before: r.Old, AfterSum: sha256.Sum256(r.New), Presence: r.Presence})
		}
	}
	// Only the owner may read it, since it holds source code.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(encodeRecord(file, label, files), file.Sync(), file.Close())
}

// narrow replaces the record's file by one about only some of its files.
func (r *Record) narrow(name string, kept []Rewrite) error {
	const partial = "part of: "
	paths := pathSet(kept)
	files := slices.DeleteFunc(r.Files, func(f SavedFile) bool { return !paths[f.Path] })
	// It has no Request, since asking for the edit again would not be a repeat.
	label := Label{Summary: partial + strings.TrimPrefix(r.Summary, partial), TooLarge: r.TooLarge}
	var encoded bytes.Buffer
	if err := encodeRecord(&encoded, label, files); err != nil {
		return err
	}
	return atomic.WriteFile(name, &encoded)
}

func encodeRecord(out io.Writer, label Label, files []SavedFile) error {
	sum := sha256.New()
	encoder := gob.NewEncoder(io.MultiWriter(out, sum))
	encodeErr := errors.Join(encoder.Encode(recordVersion), encoder.Encode(label), encoder.Encode(files))
	_, sumErr := out.Write(sum.Sum(nil))
	return errors.Join(encodeErr, sumErr)
}

func readRecord(name string) (*Record, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	decoder := gob.NewDecoder(bytes.NewReader(data))
	label, err := decodeLabel(decoder)
	if err != nil {
		return nil, err
	}
	record := &Record{Label: label}
	if !endsInItsSum(data) || decoder.Decode(&record.Files) != nil {
		return nil, errDamagedRecord
	}
	return record, nil
}

func readLabel(name string) (Label, error) {
	file, err := os.Open(name)
	if err != nil {
		return Label{}, err
	}
	defer file.Close()
	return decodeLabel(gob.NewDecoder(file))
}

func decodeLabel(decoder *gob.Decoder) (Label, error) {
	var version int
	if decoder.Decode(&version) != nil {
		return Label{}, errDamagedRecord
	}
	if version < 1 || version > recordVersion {
		return Label{}, fmt.Errorf("it has format %d, and this lspbridge reads formats up to %d", version, recordVersion)
	}
	var label Label
	if decoder.Decode(&label) != nil {
		return Label{}, errDamagedRecord
	}
	return label, nil
}

func endsInItsSum(data []byte) bool {
	end := max(len(data)-sha256.Size, 0)
	sum := sha256.Sum256(data[:end])
	return bytes.Equal(sum[:], data[end:])
}
