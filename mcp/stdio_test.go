package mcp_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

// session is a client's end of a running stdio server, over real pipes.
type session struct {
	in   *os.File
	out  *bufio.Reader
	done chan error
}

func startStdio(ctx context.Context, tb testing.TB, s *mcp.Server) *session {
	tb.Helper()
	pipe := func() (r, w *os.File) {
		r, w, err := os.Pipe()
		if err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(func() { _, _ = w.Close(), r.Close() })
		return r, w
	}
	stdin, in := pipe()
	out, stdout := pipe()
	c := &session{in, bufio.NewReaderSize(out, 1<<17), make(chan error, 1)}
	go func() { c.done <- errors.Join(s.ServeStdio(ctx, stdin, stdout), stdout.Close()) }()
	return c
}

// A failed write shows as a missing answer.
func (c *session) send(message string) { _, _ = io.WriteString(c.in, message+"\n") }

func (c *session) receive() string {
	line, _ := c.out.ReadString('\n')
	return line
}

func TestSlowCallsBlockNothingAndOutliveTheInput(t *testing.T) {
	const slowCalls = 50
	slow, started, release := gatedTool()
	c := startStdio(t.Context(), t, newServer(slow))
	for id := range slowCalls {
		c.send(toolCall(id, "slow", `{"text":"a"}`))
		<-started
	}
	c.send(request(100, "ping", `{}`))
	equal(t, c.receive(), `{"jsonrpc":"2.0","id":100,"result":{}}`+"\n")
	c.send(toolCall(101, "act", `{"text":"ab"}`))
	equal(t, decode(t, c.receive()).text(), "2")
	equal(t, c.in.Close(), nil)
	close(release)
	for range slowCalls {
		equal(t, decode(t, c.receive()).text(), `"released"`)
	}
	equal(t, <-c.done, nil)
}

func TestEverythingReadIsAnswered(t *testing.T) {
	var input strings.Builder
	for id := range 2000 {
		input.WriteString(toolCall(id, "act", `{"text":"ab"}`) + "\n")
	}
	ids := map[string]bool{}
	for _, r := range exchange(t, newServer(), input.String()) {
		equal(t, r.text(), "2")
		ids[string(r.ID)] = true
	}
	equal(t, len(ids), 2000)
}

func TestStdioCancellation(t *testing.T) {
	slow, started, _ := gatedTool()
	ctx, stop := context.WithCancel(t.Context())
	c := startStdio(ctx, t, newServer(slow))
	c.send(toolCall(1, "slow", `{"text":"a"}`))
	first := <-started
	c.send(toolCall(2, "slow", `{"text":"a"}`))
	second := <-started
	c.send(cancelOne)
	<-first.Done()
	equal(t, second.Err(), nil)
	stop() // with the input still open
	equal(t, <-c.done, nil)
	equal(t, second.Err(), context.Canceled)
	equal(t, c.receive(), "")
}

func TestStdioLines(t *testing.T) {
	ping := request(7, "ping", `{}`)
	huge := `{"name":"act","arguments":{"id":3,"text":"` + strings.Repeat("a", 2*mcp.MaxMessageBytes) + `"}}`
	for _, tt := range []struct {
		name, line, id string
		code           int
	}{
		{"byte order mark, blank lines and CRLF", "\uFEFF\r\n \n" + request(1, "ping", `{}`) + "\r", "1", 0},
		{"not JSON", `{"jsonrpc":`, "null", -32700},
		{"an empty batch", "[]", "null", -32600},
		{"another version", `{"jsonrpc":"1.0","id":1,"method":"ping"}`, "1", -32600},
		{"unknown method", request(1, "laws/list", `{}`), "1", -32601},
		{"too long, id first", request(1, "tools/call", huge), "1", -32600},
		{"too long, id last", `{"method":"tools/call","params":` + huge + `,"jsonrpc":"2.0","id":"x"}`, `"x"`, -32600},
		{"too long, no id", huge, "null", -32600},
	} {
		t.Run(tt.name, func(t *testing.T) {
			codes := map[string]int{}
			for _, r := range exchange(t, newServer(), tt.line+"\n"+ping) {
				codes[string(r.ID)] = r.Error.Code
			}
			if code, ok := codes[tt.id]; !ok || code != tt.code || len(codes) != 2 || codes["7"] != 0 {
				t.Errorf("codes by id = %v, want %d for %s and an answer to the ping", codes, tt.code, tt.id)
			}
		})
	}
}

func TestLongestTextFitsAsEscapes(t *testing.T) {
	message := toolCall(1, "act", `{"text":"`+strings.Repeat(`\ud842\udfb7`, 200_000)+`"}`)
	equal(t, ask(t, newServer(), message).text(), "200000")
	_, body := post(newServer().Handler(mcp.HTTPOptions{}), "/mcp", message, nil)
	equal(t, decode(t, body).text(), "200000")
}

func TestBrokenStreamsAreReported(t *testing.T) {
	err := newServer().ServeStdio(t.Context(), iotest.ErrReader(io.ErrNoProgress), io.Discard)
	equal(t, errors.Is(err, io.ErrNoProgress), true)
	r, w := io.Pipe()
	equal(t, r.Close(), nil)
	err = newServer().ServeStdio(t.Context(), strings.NewReader(request(1, "ping", `{}`)), w)
	equal(t, errors.Is(err, io.ErrClosedPipe), true)
}
