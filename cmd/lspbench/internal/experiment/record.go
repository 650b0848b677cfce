package experiment

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// formatVersion changes only if a key is removed or changes its meaning.
const formatVersion = 1

// The files of an output folder.
const (
	manifestFile = "experiment.json"
	recordsFile  = "episodes.jsonl"
)

const maxResultsBytes = 2047 << 20

// The values of [Record.Status], [Record.CallsFrom] and [Record.Flags].
const (
	OK       = "ok"
	Failed   = "failed"
	TimedOut = "timeout"

	FromStream = "stream"
	FromTrace  = "trace"

	NoToolCall      = "no-tool-call"
	SearchNotDenied = "search-not-denied"
)

// A Key identifies an episode.
type Key struct {
	Arm    string `json:"arm"`
	Model  string `json:"model"`
	Task   string `json:"task"`
	Repeat int    `json:"repeat"`
}

// A Call is one use of a tool.
type Call struct {
	Tool string `json:"tool"`
	Kind Kind   `json:"kind"`
}

// Tokens is what the agent says that it used.
type Tokens struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// Total includes cached tokens, so that it does not depend on what ran just before.
func (t Tokens) Total() int { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// A Record is one finished episode.
type Record struct {
	Version int `json:"version"`
	Key
	Stratum     string            `json:"stratum"`
	Setup       string            `json:"setup"` // a digest of all that defines the episode
	StandIn     bool              `json:"stand_in"`
	Started     time.Time         `json:"started"`
	Status      string            `json:"status"`
	Error       string            `json:"error,omitempty"`
	Success     bool              `json:"success"`
	F1          *float64          `json:"f1,omitempty"`
	Answer      string            `json:"answer"`
	CallsFrom   string            `json:"calls_from,omitempty"` // empty if calls could not be seen
	Calls       []Call            `json:"calls"`
	Tokens      *Tokens           `json:"tokens,omitempty"`
	CostUSD     *float64          `json:"cost_usd,omitempty"`
	WarmSeconds float64           `json:"warm_seconds"`
	Seconds     float64           `json:"seconds"`
	Flags       []string          `json:"flags,omitempty"`
	Versions    map[string]string `json:"versions"`
	Logs        string            `json:"logs"`
}

// A Manifest is what a report needs of the experiment file.
type Manifest struct {
	Version     int          `json:"version"`
	Name        string       `json:"name"`
	Arms        []string     `json:"arms"`
	Models      []string     `json:"models"`
	Repeats     int          `json:"repeats"`
	Comparisons []Comparison `json:"comparisons"`
	Questions   []Question   `json:"tasks"`
}

// A Question is a task without its answer.
type Question struct {
	Name    string `json:"name"`
	Stratum string `json:"stratum"`
	Prompt  string `json:"prompt"`
}

// Results is the content of an output folder.
type Results struct {
	Manifest
	Records map[Key]Record
	// Retried counts the records that a later one of the same episode replaced.
	Retried int

	intact int64 // the length of the whole lines
}

// ReadResults reads an output folder, which a run may still be writing.
func ReadResults(dir string) (*Results, error) {
	path := filepath.Join(dir, manifestFile)
	content, err := readAtMost(path, maxResultsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s; name the --out folder of lspbench run", dir, manifestFile)
	} else if err != nil {
		return nil, err
	}
	results, err := readRecords(dir)
	if err != nil {
		return nil, err
	}
	if err := decodeVersioned(content, &results.Manifest, &results.Version); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return results, nil
}

func decodeVersioned(content []byte, into any, version *int) error {
	err := json.Unmarshal(asSaved(content), into)
	if *version != formatVersion && (err == nil || *version != 0) {
		return fmt.Errorf("its format is version %d, and this lspbench reads version %d", *version, formatVersion)
	}
	return err
}

func readRecords(dir string) (*Results, error) {
	path := filepath.Join(dir, recordsFile)
	content, err := readAtMost(path, maxResultsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	results, number := &Results{Records: map[Key]Record{}}, 0
	for line := range bytes.Lines(content) {
		number++
		if !bytes.HasSuffix(line, []byte("\n")) && !json.Valid(asSaved(line)) {
			break // a kill cut this line short
		}
		results.intact += int64(len(line))
		if len(bytes.TrimSpace(asSaved(line))) == 0 {
			continue
		}
		var r Record
		if err := decodeVersioned(line, &r, &r.Version); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, number, err)
		}
		if _, again := results.Records[r.Key]; again {
			results.Retried++
		}
		results.Records[r.Key] = r
	}
	return results, nil
}

// openRecords opens the log at the end of its last whole line. It does not use
// O_APPEND, with which Windows refuses to truncate.
func openRecords(dir string, intact int64) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, recordsFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	last := []byte{'\n'}
	if err = file.Truncate(intact); err == nil && intact > 0 {
		if _, err = file.Seek(intact-1, 0); err == nil {
			_, err = file.Read(last)
		}
	}
	if err == nil && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func digest(values ...any) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(values) // plain data, and a hash takes any write
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
