package mcp_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

func TestEnvelope(t *testing.T) {
	const internal = `{"error":"内部エラーが発生しました: boom","code":"INTERNAL_ERROR",` +
		`"hint":"バグの可能性があります。再現手順を添えて GitHub issue でご報告ください","retryable":false,"detail":{"cause":"boom"}}`
	const missing = `{"error":"引数が tools/list の inputSchema に合いません: text: 必須の引数です","code":"INVALID_ARGUMENT","tool":"act",` +
		`"hint":"tools/list の act の inputSchema を確認してください (型・必須・enum・範囲・形式・未知の引数)",` +
		`"next_actions":[{"action":"list_tools","reason":"inputSchema で引数の型と必須項目を確認できます"}],` +
		`"detail":{"issues":[{"path":"text","message":"必須の引数です"}]}}`
	unknown := func(name string) string {
		return `{"error":"存在しないツールです: ` + name + `","code":"UNKNOWN_TOOL","hint":"呼べるツール: read, act, explain_law_type",` +
			`"next_actions":[{"action":"list_tools","reason":"tools/list で呼べるツールを確認できます"}],"retryable":false}`
	}
	act := func(text string) string { return `{"name":"act","arguments":{"text":"` + text + `"}}` }
	for _, tt := range []struct {
		name, params, want string
		isError            bool
	}{
		{"SPEC-EGOV-COMMON-ERRORS-001 success", act("abc"), `3`, false},
		{"SPEC-EGOV-COMMON-ERRORS-001 no code is no error", act("lookalike"), `{"error":"x"}`, false},
		{"SPEC-EGOV-COMMON-ERRORS-019 empty hint", act("bare"), `{"error":"x","code":"LAW_NOT_FOUND"}`, true},
		{
			"SPEC-EGOV-COMMON-ERRORS-008 every field", act("full"),
			`{"error":"x","code":"LAW_NOT_FOUND","hint":"wait","next_actions":[{"action":"act","reason":"<r>","example":{"text":"a&b"}}],` +
				`"retryable":true,"detail":{"status":429}}`, true,
		},
		{"SPEC-EGOV-COMMON-ERRORS-002 unknown tool", `{"name":"no_such_tool"}`, unknown("no_such_tool"), true},
		{"SPEC-EGOV-COMMON-ERRORS-009 nothing unlisted", `{"name":"dispatch","arguments":"act"}`, unknown("dispatch"), true},
		{"SPEC-EGOV-COMMON-ERRORS-007 panic", act("panic error"), internal, true},
		{"SPEC-EGOV-COMMON-ERRORS-016 panic with a string", act("panic"), internal, true},
		{"SPEC-EGOV-COMMON-ERRORS-017 SPEC-EGOV-COMMON-ERRORS-018 plain error", act("error"), internal, true},
		{"SPEC-EGOV-COMMON-ERRORS-012 no arguments", `{"name":"act"}`, missing, true},
		{"SPEC-EGOV-COMMON-ERRORS-014 null arguments", `{"name":"act","arguments":null}`, missing, true},
		{"SPEC-EGOV-COMMON-ERRORS-015 empty arguments", `{"name":"act","arguments":{}}`, missing, true},
		{
			"SPEC-EGOV-COMMON-ERRORS-020 a tool's own INVALID_ARGUMENT", act("invalid"),
			`{"error":"x","code":"INVALID_ARGUMENT","tool":"act","detail":{"issues":[{"path":"text","message":"y"}]}}`, true,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			message := request(1, "tools/call", tt.params)
			_, body := post(newServer().Handler(mcp.HTTPOptions{}), "/mcp", message, nil)
			for _, got := range []response{ask(t, newServer(), message), decode(t, body)} {
				equal(t, got.text(), tt.want)
				equal(t, got.Result.IsError != nil, tt.isError)
			}
		})
	}
}

func TestUnencodableResponseIsAnInternalError(t *testing.T) {
	result := newServer().Call(t.Context(), "act", []byte(`{"text":"unencodable"}`))
	equal(t, result.Err.Code, mcp.CodeInternalError)
}

func TestInterruptedCallAsksForNoBugReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := newServer().Call(ctx, "act", []byte(`{"text":"a"}`)).Err
	equal(t, err.Hint, "")
	equal(t, *err.Retryable, true)
}

func TestListing(t *testing.T) {
	list := func(s *mcp.Server) (names string, r response) {
		r = ask(t, s, request(1, "tools/list", `{}`))
		for _, tool := range r.Result.Tools {
			names += tool.Name + " "
		}
		return names, r
	}
	names, r := list(newServer())
	read, act := r.Result.Tools[0], r.Result.Tools[1]
	t.Run("SPEC-EGOV-COMMON-ERRORS-009 order and core mode", func(t *testing.T) {
		equal(t, names, "read act explain_law_type ")
		core := mcp.New([]mcp.Tool{readTool(), actTool(), tools.ExplainLawType()}, mcp.Options{Core: true})
		names, _ := list(core)
		equal(t, names, "read explain_law_type ")
		err := core.Call(t.Context(), "act", nil).Err
		equal(t, err.Code, mcp.CodeUnknownTool)
		equal(t, err.Hint, "呼べるツール: read, explain_law_type")
	})
	t.Run("SPEC-EGOV-COMMON-ERRORS-005 SPEC-EGOV-COMMON-ERRORS-010 JSON Schema", func(t *testing.T) {
		equal(t, string(act.InputSchema), `{"type":"object","properties":{"text":{"type":"string","description":"文",`+
			`"minLength":1,"maxLength":200000}},"required":["text"],"additionalProperties":false}`)
		contains(t, string(read.InputSchema), `"anyOf":[{"type":"number"},{"type":"string","maxLength":1000}]`,
			`"required":["article"],"additionalProperties":false},"description":"引用","minItems":1,"maxItems":2}`)
	})
	t.Run("SPEC-EGOV-COMMON-ERRORS-023 SPEC-EGOV-COMMON-ERRORS-024 bounds and pattern", func(t *testing.T) {
		contains(t, string(read.InputSchema),
			`"limit":{"type":"integer","description":"件数","minimum":1,"maximum":50,"default":10}`,
			`"depth":{"type":"integer","description":"深さ","minimum":1}`,
			`"at":{"type":"string","pattern":"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"`)
	})
	t.Run("annotations", func(t *testing.T) {
		equal(t, string(read.Annotations), `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":true,"openWorldHint":true}`)
		equal(t, string(act.Annotations), `{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}`)
	})
	t.Run("SPEC-EGOV-COMMON-ERRORS-011 initialize", func(t *testing.T) {
		got := ask(t, newServer(), request(1, "initialize", initialize)).Result
		equal(t, got.ServerInfo.Name+" "+got.ServerInfo.Version+" "+got.Instructions, "houki-egov-mcp 1.2.3 使い方")
	})
}

func TestProtocolWithoutHandshake(t *testing.T) {
	got := ask(t, newServer(), request(1, "tools/call", `{"name":"act","arguments":{"text":"ab"},"_meta":{`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},`+
		`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"0"}}}`))
	equal(t, got.text(), "2")
	equal(t, got.Result.ResultType, "complete")
}

func TestReference(t *testing.T) {
	contains(t, mcp.Reference([]mcp.Tool{readTool(), actTool()}),
		"| [`read`](#read) | 読む | yes |\n| [`act`](#act) |  |  |\n",
		"## read\n\n条文を読みます。\n",
		"| `article` | string, up to 5 characters |  |  | 条 \\| 別表 |\n",
		"| `limit` | integer, 1 to 50 |  | `10` | 件数 |\n",
		"| `citations` | array (1 to 2) of object |",
		"| `citations[].article` | string, up to 1000 characters | yes |")
}

func TestAPanicBelowAToolIsLoggedWithItsStack(t *testing.T) {
	rank := textTool("rank", func(_ context.Context, _ mcp.Call, args textArgs) (best byte, err error) {
		defer mirror.Guard(&err)()
		return args.Text[99], nil
	})
	var log strings.Builder
	server := mcp.New([]mcp.Tool{rank}, mcp.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	answer := string(server.Call(t.Context(), "rank", []byte(`{"text":"a"}`)).JSON)
	contains(t, answer, "INTERNAL_ERROR", "index out of range")
	equal(t, strings.Contains(answer, "壊れて"), false)
	contains(t, log.String(), "stack=", "server_test.go")
}
