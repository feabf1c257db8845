package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"
)

// command returns the program, set up for one of the run's homes. Nothing that it does can reach
// e-Gov: the origin is a closed port on loopback unless env names another.
func (b *bench) command(ctx context.Context, home string, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.binary, args...)
	cmd.Env = append([]string{"XDG_CACHE_HOME=" + b.path(home), "XDG_DATA_HOME=" + b.path(home), "TMPDIR=" + os.TempDir(), "HOUKI_EGOV_BASE_URL=http://127.0.0.1:9"}, env...)
	return cmd
}

// outcome is a finished run of the program.
type outcome struct {
	took time.Duration
	heap int64 // the largest that the collector saw
	log  []byte
}

const traceHeap = "GODEBUG=gctrace=1"

var gcLine = regexp.MustCompile(`\d+->(\d+)->(\d+) MB`)

// heapIn returns the peak and the last live size in a collector's trace.
func heapIn(log []byte) (peak, live int64) {
	for _, sizes := range gcLine.FindAllSubmatch(log, -1) {
		end, _ := strconv.ParseInt(string(sizes[1]), 10, 64)
		live, _ = strconv.ParseInt(string(sizes[2]), 10, 64)
		peak = max(peak, end)
	}
	return peak << 20, live << 20
}

var gcShare = regexp.MustCompile(`gc \d+ @\S+ (\d+%):`)

// collectorShare returns the part of a run's CPU time that the collector took.
func collectorShare(log []byte) (share string) {
	for _, line := range gcShare.FindAllSubmatch(log, -1) {
		share = string(line[1])
	}
	return share
}

func (b *bench) execute(ctx context.Context, home string, env []string, args ...string) (outcome, error) {
	start := time.Now()
	log, err := b.command(ctx, home, append(env, traceHeap), args...).CombinedOutput()
	if err != nil {
		return outcome{}, fmt.Errorf("%v: %w\n%s", args, err, log[max(0, len(log)-2000):])
	}
	peak, _ := heapIn(log)
	return outcome{time.Since(start), peak, log}, nil
}

// transport sends one JSON-RPC message and returns the answer.
type transport func(message []byte) ([]byte, error)

var pingMessage = []byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")

var initializeMessage = []byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}}` + "\n")

type arguments map[string]any

func callMessage(tool string, args arguments) []byte {
	encoded, _ := json.Marshal(args) // strings and numbers
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", tool, encoded)
}

// timed returns the median time of a message. An error is never timed as if it were an answer.
func (send transport) timed(runs int, message []byte) (time.Duration, error) {
	var answer []byte
	took, err := medianOf(runs, func() (err error) {
		answer, err = send(message)
		return err
	})
	if err == nil && (!bytes.Contains(answer, []byte(`"result":`)) || bytes.Contains(answer, []byte(`"isError":true`))) {
		err = fmt.Errorf("%.200s failed: %.600s", message, answer)
	}
	return took, err
}

// answer calls a tool, decodes what it says into a value, and returns the characters that it took.
func (send transport) answer(message []byte, into any) (int, error) {
	raw, err := send(message)
	var envelope struct {
		Result struct{ Content [1]struct{ Text string } }
	}
	if err := errors.Join(err, json.Unmarshal(raw, &envelope)); err != nil {
		return 0, err
	}
	text := envelope.Result.Content[0].Text
	return utf8.RuneCountInString(text), json.Unmarshal([]byte(text), into)
}

// server is the program serving the reference mirror on stdio.
type server struct {
	transport
	cmd *exec.Cmd
	in  io.Closer
	log bytes.Buffer
}

func (b *bench) serve(ctx context.Context, home string, env ...string) (*server, error) {
	s := &server{cmd: b.command(ctx, home, env, "--offline")}
	s.cmd.Stderr = &s.log
	in, err1 := s.cmd.StdinPipe()
	out, err2 := s.cmd.StdoutPipe()
	if err := errors.Join(err1, err2, s.cmd.Start()); err != nil {
		return nil, err
	}
	lines := bufio.NewReaderSize(out, 1<<20)
	s.in = in
	s.transport = func(message []byte) ([]byte, error) {
		if _, err := in.Write(message); err != nil {
			return nil, err
		}
		return lines.ReadBytes('\n')
	}
	_, err := s.timed(1, initializeMessage)
	return s, err
}

func (s *server) stop() {
	_ = s.in.Close()
	_ = s.cmd.Wait()
}

// serveHTTP starts the program on a loopback port. It ends with the context.
func (b *bench) serveHTTP(ctx context.Context, home string) (transport, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	cmd := b.command(ctx, home, nil, "--offline", "--http", address)
	if err := errors.Join(listener.Close(), cmd.Start()); err != nil {
		return nil, err
	}
	go func() { _ = cmd.Wait() }()
	send := func(message []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/mcp", bytes.NewReader(message))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		defer func() { _ = response.Body.Close() }()
		return io.ReadAll(response.Body)
	}
	for range 100 {
		if _, err = send(pingMessage); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return send, err
}
