package mcpserver

import (
	"encoding/json"
	"log"
	"time"
)

// traceVersion changes only if a key is removed or changes its meaning.
const traceVersion = 1

type traceRecord struct {
	Version      int            `json:"version"`
	Time         time.Time      `json:"time"`
	Tool         string         `json:"tool"`
	Arguments    map[string]any `json:"arguments"`
	Bytes        int            `json:"bytes"`
	Milliseconds float64        `json:"milliseconds"`
	Complete     bool           `json:"complete"`
	Error        bool           `json:"error"`
}

func (s *Server) trace(record traceRecord) {
	if s.opts.Trace == nil {
		return
	}
	record.Version = traceVersion
	s.traceMu.Lock()
	defer s.traceMu.Unlock()
	if err := json.NewEncoder(s.opts.Trace).Encode(record); err != nil {
		log.Printf("writing the trace: %v", err)
	}
}
