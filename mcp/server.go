// Package mcp speaks the Model Context Protocol for a list of tools: it checks
// their arguments, wraps their answers and errors, and serves them over stdio
// and Streamable HTTP.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Name is the server's name in serverInfo.
const Name = "houki-egov-mcp"

// MaxMessageBytes limits one JSON-RPC message. The longest argument is 200,000
// characters, each of which takes at most 12 bytes as \u escapes.
const MaxMessageBytes = 4 << 20

// Options configure a Server. The zero value is usable.
type Options struct {
	Version string
	// Instructions tell the client's model how to use the tools.
	Instructions string
	// Core lists and accepts only the tools that the TypeScript server has.
	Core bool
	// Logger defaults to slog.Default.
	Logger *slog.Logger
}

// Server serves a fixed list of tools. It is safe for concurrent use.
type Server struct {
	opts  Options
	log   *slog.Logger
	tools []Tool
	queue *Queue
}

// New returns a server that lists the tools in the given order.
func New(all []Tool, opts Options) *Server {
	s := &Server{opts: opts, log: cmp.Or(opts.Logger, slog.Default()), queue: NewQueue()}
	var hidden []string
	for _, t := range all {
		if t.Core || !opts.Core {
			s.tools = append(s.tools, t)
		} else {
			hidden = append(hidden, t.Name)
		}
	}
	s.opts.Instructions = withoutMention(opts.Instructions, hidden)
	for i := range s.tools {
		s.tools[i].Description = withoutMention(s.tools[i].Description, hidden)
	}
	return s
}

// Queue returns the queue of the server's heavy calls, for another front end in the process to share.
func (s *Server) Queue() *Queue { return s.queue }

// withoutMention drops the sentences that name any of those tools.
func withoutMention(text string, names []string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, "。") {
			if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(sentence, name) }) {
				kept.WriteString(sentence)
			}
		}
	}
	return kept.String()
}

// Result is the outcome of a call.
type Result struct {
	// JSON is the text that an MCP client gets: the response, or the error envelope.
	JSON []byte
	// Value is the tool's typed response, if it succeeded.
	Value any
	// Err is nil if the tool succeeded.
	Err *Error
}

// Call runs the named tool on a JSON object of arguments, with every check that
// a call over MCP gets.
func (s *Server) Call(ctx context.Context, name string, args []byte) Result {
	return s.call(ctx, Call{Tool: name}, args)
}

func (s *Server) call(ctx context.Context, call Call, raw []byte) (result Result) {
	tool := s.find(call.Tool)
	if tool == nil {
		return failure(call.Tool, s.unknownTool(call.Tool))
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("tool panicked", "tool", call.Tool, "cause", cause, "stack", string(debug.Stack()))
			result = failure(call.Tool, Internal(fmt.Sprint(cause)))
		}
	}()
	var invalid *Error
	call.Args, invalid = checkArgs(tool, raw)
	if invalid != nil {
		return failure(call.Tool, invalid)
	}
	if tool.Heavy || len(raw) > LargeInput {
		leave, err := s.queue.Enter(ctx, len(raw))
		if err != nil {
			return failure(call.Tool, s.envelope(ctx, call.Tool, err))
		}
		defer leave()
	}
	call.Core = s.opts.Core
	value, err := tool.Run(ctx, call)
	if err == nil {
		result.Value = value
		result.JSON, err = Marshal(value)
	}
	if err != nil {
		return failure(call.Tool, s.envelope(ctx, call.Tool, err))
	}
	return result
}

func (s *Server) find(name string) *Tool {
	for i := range s.tools {
		if s.tools[i].Name == name {
			return &s.tools[i]
		}
	}
	return nil
}

func (s *Server) unknownTool(name string) *Error {
	names := make([]string, len(s.tools))
	for i, t := range s.tools {
		names[i] = t.Name
	}
	return Errorf(CodeUnknownTool, "存在しないツールです: %s", law.Clip(name, maxEchoedName)).
		WithHint("呼べるツール: " + strings.Join(names, ", ")).
		WithActions(Action{Action: "list_tools", Reason: "tools/list で呼べるツールを確認できます"}).
		WithRetryable(false)
}

// recoveredPanic is a panic that code below a tool has turned into an error.
type recoveredPanic interface {
	error
	Stack() string
}

// envelope turns what a tool returned into what the caller is told.
func (s *Server) envelope(ctx context.Context, tool string, err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		// Being stopped is no bug, so this one asks for no report.
		return Errorf(CodeInternalError, "処理が終わる前に呼び出しが中断されました").
			WithRetryable(true).WithDetail(Detail{Cause: err.Error()})
	}
	details := []any{"tool", tool, "err", err}
	if recovered, ok := errors.AsType[recoveredPanic](err); ok {
		details = append(details, "stack", recovered.Stack())
	}
	s.log.Error("tool failed", details...)
	return Internal(err.Error())
}

func failure(tool string, e *Error) Result {
	if e.Code == CodeInvalidArgument {
		named := *e // the tool may share its error between calls
		named.Tool = tool
		e = &named
	}
	e = e.fitted()
	body, err := Marshal(e)
	if err != nil {
		return failure(tool, Internal(err.Error()))
	}
	return Result{JSON: body, Err: e}
}
