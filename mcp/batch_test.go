package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

func TestBatches(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	ping := request(1, "ping", `{}`)
	for _, c := range []struct {
		name, version, batch string
		status               int
		want                 []string
	}{
		{"calls", "2025-03-26", "[" + ping + "," + notification + ", " + toolCall(2, "act", `{"text":"abc"}`) + "]", 200,
			[]string{`[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":2,`, `"text":"3"`}},
		{"notifications only", "2025-03-26", "[" + notification + "]", 202, nil},
		{"no object", "2025-03-26", "[1," + ping + "]", 200, []string{`[{"jsonrpc":"2.0","id":null,"error":{"code":-32600`, `"id":1,"result"`}},
		{"initialize", "2025-03-26", "[" + request(5, "initialize", initialize) + "]", 200, []string{`"id":5,"error":{"code":-32600`}},
		{"empty", "2025-03-26", "[]", 400, []string{`{"jsonrpc":"2.0","id":null,"error":{"code":-32600`}},
		{"too many", "2025-03-26", "[" + strings.Repeat(ping+",", 100) + ping + "]", 400, []string{"-32600"}},
		{"not JSON", "2025-03-26", "[" + ping, 400, []string{"-32700"}},
		{"a revision without batches", "2025-06-18", "[" + ping + "]", 400, []string{"-32600"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			client := startStdio(t.Context(), t, newServer())
			client.send(request(0, "initialize", strings.Replace(initialize, "2025-06-18", c.version, 1)))
			contains(t, client.receive(), c.version)
			client.send(c.batch)
			equal(t, client.in.Close(), nil)
			status, body := post(newServer().Handler(mcp.HTTPOptions{}), "/mcp", c.batch, map[string]string{"MCP-Protocol-Version": c.version})
			equal(t, status, c.status)
			for _, answer := range []string{client.receive(), body} {
				contains(t, answer, c.want...)
				equal(t, answer == "", c.want == nil)
			}
		})
	}
}

func TestASubscriptionIsAcknowledgedOnStdio(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	client := startStdio(t.Context(), t, newServer())
	client.send(request(9, "subscriptions/listen", fmt.Sprintf(`{%s,"notifications":{"toolsListChanged":true}}`, meta)))
	contains(t, client.receive(), `"method":"notifications/subscriptions/acknowledged"`, `subscriptionId":9`, `"notifications":{}`)
	contains(t, client.receive(), `"id":9,"result"`, `subscriptionId":9`, `"resultType":"complete"`)
}
