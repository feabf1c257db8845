package mcp_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

// benchmarkCalls compares a ping with calls whose tools do no work of their own.
func benchmarkCalls(b *testing.B, connect func(*mcp.Server) func(string) string) {
	b.Helper()
	answering := func(name string, bytes int) mcp.Tool {
		answer := textArgs{strings.Repeat("この法律は、公布の日から施行する。\n", bytes/52)}
		return textTool(name, func(context.Context, mcp.Call, textArgs) (textArgs, error) { return answer, nil })
	}
	roundTrip := connect(newServer(answering("article", 2_000), answering("chapter", 90_000)))
	for _, tt := range [][2]string{
		{"ping", request(1, "ping", `{}`)},
		{"trivial", toolCall(1, "read", `{"law_name":"民法","article":"709"}`)},
		{"2kB", toolCall(1, "article", `{"text":"民法"}`)},
		{"90kB", toolCall(1, "chapter", `{"text":"民法"}`)},
	} {
		b.Run(tt[0], func(b *testing.B) {
			b.ReportAllocs()
			if got := roundTrip(tt[1]); !strings.Contains(got, `"result"`) || strings.Contains(got, "isError") {
				b.Fatal(got)
			}
			for b.Loop() {
				roundTrip(tt[1])
			}
		})
	}
}

func BenchmarkStdio(b *testing.B) {
	benchmarkCalls(b, func(s *mcp.Server) func(string) string {
		c := startStdio(b.Context(), b, s)
		return func(message string) string {
			c.send(message)
			return c.receive()
		}
	})
}

func BenchmarkHTTP(b *testing.B) {
	benchmarkCalls(b, func(s *mcp.Server) func(string) string {
		url, _ := listen(b.Context(), b, s)
		return func(message string) string { return postTo(b.Context(), url, message) }
	})
}

func BenchmarkStartToFirstAnswer(b *testing.B) {
	input := request(1, "initialize", initialize) + "\n" + toolCall(2, "explain_law_type", `{"name":"政令"}`)
	for b.Loop() {
		if err := newServer().ServeStdio(b.Context(), strings.NewReader(input), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
