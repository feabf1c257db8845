package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
)

type citation struct {
	Article   string `json:"article"`
	Paragraph int    `json:"paragraph"`
}

type readArgs struct {
	LawName   string      `json:"law_name"`
	Article   string      `json:"article,omitempty"`
	Limit     int         `json:"limit"`
	Depth     int         `json:"depth,omitempty"`
	Item      mcp.Numeral `json:"item"`
	At        string      `json:"at,omitempty"`
	Save      bool        `json:"save"`
	LawNames  []string    `json:"law_names,omitempty"`
	Citations []citation  `json:"citations,omitempty"`
}

// readTool has every kind of parameter, and returns the arguments it was given.
func readTool() mcp.Tool {
	return mcp.NewTool(mcp.Tool{
		Name: "read", Title: "読む", Description: "条文を読みます。", Core: true, SavesFiles: true,
		Schema: mcp.Schema{
			tools.LawName(),
			mcp.String("article", "条 | 別表").UpTo(5),
			mcp.Integer("limit", "件数").UpTo(50).Or(10),
			mcp.Integer("depth", "深さ"),
			mcp.NumberOrString("item", "号"),
			tools.LawType(),
			tools.At(),
			mcp.Boolean("save", "保存"),
			tools.LawNames(),
			mcp.Array("citations", "引用", 2, mcp.Object(
				mcp.String("article", "条").NotBlank("条を指定"),
				mcp.Integer("paragraph", "項").Or(1),
			)).Between(1, 2),
		},
	}, func(_ context.Context, _ mcp.Call, args readArgs) (readArgs, error) { return args, nil })
}

type textArgs struct {
	Text string `json:"text"`
}

func textTool[R any](name string, run func(context.Context, mcp.Call, textArgs) (R, error)) mcp.Tool {
	return mcp.NewTool(mcp.Tool{
		Name: name, Description: name, Local: true,
		Schema: mcp.Schema{mcp.String("text", "文").NotBlank("文を指定").UpTo(200_000)},
	}, run)
}

// actTool ends in the way that its text names.
func actTool() mcp.Tool {
	return textTool("act", func(ctx context.Context, call mcp.Call, args textArgs) (any, error) {
		notFound := mcp.Errorf(mcp.CodeLawNotFound, "x")
		switch args.Text {
		case "bare":
			return nil, notFound.WithHint("").WithActions()
		case "full":
			return nil, fmt.Errorf("wrapped: %w", notFound.WithHint("wait").WithRetryable(true).
				WithActions(call.Again("<r>", "text", "a&b")).WithDetail(mcp.Detail{Status: 429}))
		case "invalid":
			return nil, mcp.Invalid("x", mcp.Issue{Path: "text", Message: "y"})
		case "lookalike":
			return mcp.Example("error", "x"), nil
		case "error":
			return nil, errors.New("boom")
		case "panic":
			panic("boom")
		case "panic error":
			panic(errors.New("boom"))
		case "unencodable":
			return func() {}, nil
		case "remote":
			return call.Remote, nil
		}
		return len([]rune(args.Text)), ctx.Err()
	})
}

// gatedTool announces each call on started, and returns once release is closed or it is cancelled.
func gatedTool() (tool mcp.Tool, started <-chan context.Context, release chan struct{}) {
	calls, release := make(chan context.Context, 100), make(chan struct{})
	return textTool("slow", func(ctx context.Context, _ mcp.Call, _ textArgs) (string, error) {
		calls <- ctx
		select {
		case <-release:
			return "released", ctx.Err()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}), calls, release
}

func newServer(more ...mcp.Tool) *mcp.Server {
	return mcp.New(append([]mcp.Tool{readTool(), actTool(), tools.ExplainLawType()}, more...),
		mcp.Options{Version: "1.2.3", Instructions: "使い方", Logger: slog.New(slog.DiscardHandler)})
}

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func toolCall(id int, name, args string) string {
	return request(id, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, args))
}

const (
	initialize = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"0"}}`
	cancelOne  = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
)

type response struct {
	ID     json.RawMessage
	Error  struct{ Code int }
	Result struct {
		Content []struct{ Type, Text string }
		IsError *bool
		Tools   []struct {
			Name                     string
			InputSchema, Annotations json.RawMessage
		}
		ServerInfo   struct{ Name, Version string }
		Instructions string
		ResultType   string
	}
}

func (r response) text() string {
	if len(r.Result.Content) != 1 || r.Result.Content[0].Type != "text" {
		return fmt.Sprintf("no text in %+v", r)
	}
	return r.Result.Content[0].Text
}

func decode(t *testing.T, data string) (r response) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &r); err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return r
}

// exchange sends input over stdio, closes it, and returns every answer.
func exchange(t *testing.T, s *mcp.Server, input string) (all []response) {
	t.Helper()
	var out strings.Builder
	if err := s.ServeStdio(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		all = append(all, decode(t, line))
	}
	return all
}

func ask(t *testing.T, s *mcp.Server, message string) response {
	t.Helper()
	all := exchange(t, s, message)
	if len(all) != 1 {
		t.Fatalf("%d answers, want 1: %+v", len(all), all)
	}
	return all[0]
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nis not in\n%s", part, text)
		}
	}
}
