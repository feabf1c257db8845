package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	wire "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// maxStdioWorkers bounds the messages handled at once. Past it, reading waits.
const maxStdioWorkers = 1024

// stopGrace is how long running calls get to finish when a server is stopped.
const stopGrace = 10 * time.Second

// ServeStdio answers newline-delimited JSON-RPC until in ends, then finishes
// the calls it has read. Cancelling ctx stops those calls too. Neither is an error.
//
// mcp-go's own stdio loop is not used: it cancels running calls at end of input,
// queues calls behind five slow ones, and reads lines of any length.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &stdio{
		protocol: s.protocol(s.callOverStdio),
		in:       bufio.NewReaderSize(in, 64<<10),
		out:      out,
		ended:    make(chan struct{}),
		fail:     cancel,
	}
	c.hire(ctx)
	select {
	case <-c.ended:
	case <-ctx.Done():
	}
	c.drain(ctx)
	if failed, ok := errors.AsType[streamError](context.Cause(ctx)); ok {
		return failed
	}
	return nil
}

// streamError tells a broken stream from a requested stop.
type streamError struct{ error }

func (e streamError) Unwrap() error { return e.error }

// cancelledKey holds a *bool that is set if the client cancelled the call.
type cancelledKey struct{}

func (s *Server) callOverStdio(ctx context.Context, name string, args []byte) Result {
	result := s.call(ctx, Call{Tool: name}, args)
	if cancelled, ok := ctx.Value(cancelledKey{}).(*bool); ok {
		*cancelled = ctx.Err() != nil
	}
	return result
}

// stdio is one connection. Its workers take turns to read, and each answers the
// message it read: a call waits neither for a hand-over nor for another call.
type stdio struct {
	protocol *server.MCPServer
	fail     context.CancelCauseFunc
	version  atomic.Value // the string that initialize agreed on

	reading sync.Mutex
	in      *bufio.Reader
	atEnd   bool
	ended   chan struct{}

	writing sync.Mutex
	out     io.Writer

	workers, idle atomic.Int32
	// answering is read-locked for each message in hand, so that drain can wait for them all.
	answering sync.RWMutex
}

func (c *stdio) hire(ctx context.Context) {
	if c.workers.Add(1) > maxStdioWorkers {
		c.workers.Add(-1)
		return
	}
	c.idle.Add(1)
	go func() {
		for c.turn(ctx) {
			c.idle.Add(1)
		}
	}()
}

// turn reads and answers one message, and reports whether there may be more.
func (c *stdio) turn(ctx context.Context) bool {
	line, tooLong, ok := c.take(ctx)
	if !ok {
		return false
	}
	defer c.answering.RUnlock()
	if c.idle.Add(-1) == 0 {
		c.hire(ctx)
	}
	if tooLong {
		message := fmt.Sprintf("メッセージが大きすぎます（上限 %d バイト）", MaxMessageBytes)
		c.send(invalidRequest(requestID(line), message))
		return true
	}
	var response wire.JSONRPCMessage
	if isBatch(line) {
		version, _ := c.version.Load().(string)
		response = answerBatch(ctx, line, version, c.answer)
	} else {
		response = c.answer(ctx, line)
	}
	if response != nil {
		c.send(response)
	}
	return true
}

// answer returns the response to one message, or nil if it needs none or was cancelled.
func (c *stdio) answer(ctx context.Context, message json.RawMessage) wire.JSONRPCMessage {
	if bytes.Contains(message, []byte("listen")) && methodOf(message) == wire.MethodSubscriptionsListen {
		return c.listen(ctx, message)
	}
	var cancelled bool
	response := c.protocol.HandleMessage(context.WithValue(ctx, cancelledKey{}, &cancelled), message)
	if cancelled {
		return nil
	}
	if success, ok := response.(wire.JSONRPCResponse); ok {
		if agreed, ok := success.Result.(wire.InitializeResult); ok {
			c.version.Store(agreed.ProtocolVersion)
		}
	}
	return response
}

// listen answers subscriptions/listen, for which mcp-go needs a session to send its acknowledgement to.
// Nothing that this server offers ever changes, so the subscription is empty and ends at once.
func (c *stdio) listen(ctx context.Context, message json.RawMessage) wire.JSONRPCMessage {
	session := make(listener, 1)
	response := c.protocol.HandleMessage(c.protocol.WithContext(ctx, session), message)
	if len(session) > 0 {
		c.send(<-session)
	}
	return response
}

// listener is a session that lasts for one subscriptions/listen.
type listener chan wire.JSONRPCNotification

func (listener) Initialize()                                            {}
func (listener) Initialized() bool                                      { return true }
func (listener) SessionID() string                                      { return "" }
func (l listener) NotificationChannel() chan<- wire.JSONRPCNotification { return l }

// take returns the next message, with answering read-locked if ok.
func (c *stdio) take(ctx context.Context) (line []byte, tooLong, ok bool) {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.atEnd {
		return nil, false, false
	}
	line, tooLong, err := readMessage(c.in)
	if err == nil && ctx.Err() == nil && c.answering.TryRLock() {
		return line, tooLong, true
	}
	if err != nil && !errors.Is(err, io.EOF) {
		c.fail(streamError{fmt.Errorf("標準入力を読めません: %w", err)})
	}
	c.atEnd = true
	close(c.ended)
	return nil, false, false
}

// drain waits for the messages in hand; after a stop, only for stopGrace.
func (c *stdio) drain(ctx context.Context) {
	done := make(chan struct{})
	go func() {
		c.answering.Lock()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(stopGrace):
		}
	}
}

// plainResult is a wire.CallToolResult without its MarshalJSON, which makes
// encoding/json scan the whole text a second time.
type plainResult struct {
	wire.Result
	Content []wire.Content `json:"content"`
	IsError bool           `json:"isError,omitempty"`
}

func (c *stdio) send(message wire.JSONRPCMessage) {
	if response, ok := message.(wire.JSONRPCResponse); ok {
		if result, ok := response.Result.(*wire.CallToolResult); ok {
			response.Result = plainResult{result.Result, result.Content, result.IsError}
			message = response
		}
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	enc := json.NewEncoder(c.out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(message); err != nil {
		c.fail(streamError{fmt.Errorf("標準出力に書けません: %w", err)})
	}
}
