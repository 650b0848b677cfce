package lsptest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"
)

// deafFor bounds the life of a server that cannot notice its client going away.
const deafFor = 10 * time.Minute

// fake frames messages itself, so that it shares no fault with the client.
type fake struct {
	Script
	seen    map[string]int
	awaited []message
	output  sync.Mutex
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
}

func (f *fake) serve() error {
	backEnd, err := f.startReal()
	if err != nil {
		return err
	}
	for in := bufio.NewReader(os.Stdin); ; {
		body, err := readFrame(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var m message
		if err := json.Unmarshal(body, &m); err != nil {
			return err
		}
		f.seen[m.Method]++
		on := func(method string) bool { return method != "" && method == m.Method }
		switch {
		case on(f.CrashOn):
			return errors.New("crash")
		case on(f.DeafOn):
			time.Sleep(deafFor)
			return errors.New("abandoned")
		case on(f.HangOn):
		case on(f.DropOn) && f.seen[m.Method] == 1:
			f.reply(m, `"error":{"code":-32801,"message":"content modified"}`)
		case on(f.FailOn):
			if m.ID != nil {
				f.reply(m, fmt.Sprintf(`"error":{"code":-32603,"message":%q}`, cmp.Or(f.Failure, "lsptest: failure")))
			}
		case on(Await):
			f.awaited = append(f.awaited, m)
		case backEnd != nil:
			writeFrame(backEnd, body)
		case on("exit"):
			return nil
		case on("initialize"):
			f.reply(m, `"result":{"capabilities":{},"serverInfo":{"name":"lsptest","version":"fake"}}`)
		case m.ID != nil:
			f.reply(m, `"result":null`)
		}
		f.awaited = slices.DeleteFunc(f.awaited, f.release)
	}
}

// release answers an [Await] request if its time has come.
func (f *fake) release(m message) bool {
	var methods []string
	_ = json.Unmarshal(m.Params, &methods) // no list waits for nothing
	wanted := map[string]int{}
	for _, method := range methods {
		if wanted[method]++; wanted[method] > f.seen[method] {
			return false
		}
	}
	f.reply(m, `"result":null`)
	return true
}

// startReal relays the real server's output, and exits when that ends.
func (f *fake) startReal() (io.Writer, error) {
	if len(f.Real) == 0 {
		return nil, nil
	}
	cmd := exec.CommandContext(context.Background(), f.Real[0], f.Real[1:]...)
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	go func() {
		for in := bufio.NewReader(stdout); ; {
			body, err := readFrame(in)
			if err != nil {
				_ = cmd.Wait()
				os.Exit(1)
			}
			f.send(body)
		}
	}()
	return stdin, nil
}

func (f *fake) reply(to message, outcome string) {
	f.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, to.ID, outcome))
}

func (f *fake) send(body []byte) {
	f.output.Lock()
	defer f.output.Unlock()
	if f.Stray {
		fmt.Print("Debugger attached.\n\nwarning: looks like a header\r\n\r\n{\"id\":1}\nand no newline")
	}
	writeFrame(os.Stdout, body)
}

func writeFrame(w io.Writer, body []byte) {
	_, _ = fmt.Fprintf(w, "Content-Length: %d\r\n\r\n%s", len(body), body) // a reader that left ends this process
}

func readFrame(in *bufio.Reader) ([]byte, error) {
	header, err := textproto.NewReader(in).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return nil, err
	}
	body := make([]byte, length)
	_, err = io.ReadFull(in, body)
	return body, err
}
