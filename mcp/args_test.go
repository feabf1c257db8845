package mcp_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

func TestArgsKeepTheirOrder(t *testing.T) {
	base := mcp.Example("law_name", "民法").With("article", "1")
	for want, args := range map[string]mcp.Args{
		`{"law_name":"<商法>","article":"1"}`:             base.With("law_name", "<商法>"),
		`{"law_name":"民法","article":"1","paragraph":2}`: base.With("paragraph", 2),
		`{"article":"1"}`:                 base.Without("law_name", "at"),
		`{"law_name":"民法","article":"1"}`: base,
		`{}`:                              nil,
	} {
		if got, err := mcp.Marshal(args); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
