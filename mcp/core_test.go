package mcp_test

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestCoreNamesNoToolThatItDoesNotServe(t *testing.T) {
	all := tools.All(mcptest.Mirrored(t, egovtest.Sample()).Source)
	server := mcp.New(all, mcp.Options{Instructions: tools.Instructions, Core: true})
	var out strings.Builder
	input := strings.Join([]string{
		request(1, "initialize", initialize),
		request(2, "tools/list", "{}"),
		toolCall(3, "get_law", `{"law_name":"星空保全法","article":"4"}`),
		toolCall(4, "search_fulltext", `{"keyword":"どこにも無い語句"}`),
	}, "\n")
	if err := server.ServeStdio(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	contains(t, out.String(), "pending_amendment", "施行の版を読めます", "委任先: get_article_references", "語句そのものを探す: search_fulltext")
	for _, tool := range all {
		if !tool.Core && strings.Contains(out.String(), tool.Name) {
			t.Errorf("%s is named, but not served", tool.Name)
		}
	}
}
