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
	LawName   string        `json:"law_name"`
	Article   string        `json:"article,omitempty"`
	Limit     int           `json:"limit"`
	Depth     int           `json:"depth,omitempty"`
	Item      tools.Numeral `json:"item"`
	At        string        `json:"at,omitempty"`
	Save      bool          `json:"save"`
	LawNames  []string      `json:"law_names,omitempty"`
	Citations []citation    `json:"citations,omitempty"`
}

// readTool has every kind of parameter, and returns the arguments it was given.
func readTool() tools.Tool {
	return tools.New(tools.Tool{
		Name: "read", Title: "読む", Description: "条文を読みます。", Core: true, SavesFiles: true,
		Schema: tools.Schema{
			tools.LawName(),
			tools.String("article", "条 | 別表").UpTo(5),
			tools.Integer("limit", "件数").UpTo(50).Or(10),
			tools.Integer("depth", "深さ"),
			tools.NumberOrString("item", "号"),
			tools.LawType(),
			tools.At(),
			tools.Boolean("save", "保存"),
			tools.LawNames(),
			tools.Array("citations", "引用", 2, tools.Object(
				tools.String("article", "条").NotBlank("条を指定"),
				tools.Integer("paragraph", "項").Or(1),
			)).Between(1, 2),
		},
	}, func(_ context.Context, _ tools.Call, args readArgs) (readArgs, error) { return args, nil })
}

type textArgs struct {
	Text string `json:"text"`
}

func textTool[R any](name string, run func(context.Context, tools.Call, textArgs) (R, error)) tools.Tool {
	return tools.New(tools.Tool{
		Name: name, Description: name, Local: true,
		Schema: tools.Schema{tools.String("text", "文").NotBlank("文を指定").UpTo(200_000)},
	}, run)
}

// actTool ends in the way that its text names.
func actTool() tools.Tool {
	return textTool("act", func(ctx context.Context, call tools.Call, args textArgs) (any, error) {
		notFound := tools.Errorf(tools.CodeLawNotFound, "x")
		switch args.Text {
		case "bare":
			return nil, notFound.WithHint("").WithActions()
		case "full":
			return nil, fmt.Errorf("wrapped: %w", notFound.WithHint("wait").WithRetryable(true).
				WithActions(call.Again("<r>", "text", "a&b")).WithDetail(tools.Detail{Status: 429}))
		case "invalid":
			return nil, tools.Invalid("x", tools.Issue{Path: "text", Message: "y"})
		case "lookalike":
			return tools.Example("error", "x"), nil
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
func gatedTool() (tool tools.Tool, started <-chan context.Context, release chan struct{}) {
	calls, release := make(chan context.Context, 100), make(chan struct{})
	return textTool("slow", func(ctx context.Context, _ tools.Call, _ textArgs) (string, error) {
		calls <- ctx
		select {
		case <-release:
			return "released", ctx.Err()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}), calls, release
}

func newServer(more ...tools.Tool) *mcp.Server {
	return mcp.New(append([]tools.Tool{readTool(), actTool(), tools.ExplainLawType()}, more...),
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
