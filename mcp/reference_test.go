package mcp_test

import (
	"flag"
	"os"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

func TestToolReferenceMatchesTheSchemas(t *testing.T) {
	const path = "../docs/tools.md"
	want := mcp.Reference(tools.All(source.New(source.Config{})))
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/tools.md is out of date: run `make docs` (%v)", err)
	}
}
