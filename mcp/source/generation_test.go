package source_test

import (
	"os"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestAReplacedGenerationIsClosedWithoutAnotherCall(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline)
	dir := rig.Source.Dir
	running := rig.Source.Begin()
	rig.EGov.SetToday("2026-04-03")
	rig.Import(rig.EGov.Daily("2026-04-01"), rig.EGov.Full("2026-04-02"))
	if _, err := running.Open(t.Context(), "星空保全法", "2026-03-09"); err != nil {
		t.Fatalf("a running call lost its generation: %v", err)
	}
	running.End()
	// A writer removes the generations that nobody holds open.
	for waited := 0; ; waited++ {
		w, err := dir.Lock()
		if err != nil {
			t.Fatal(err)
		}
		_ = w.Close()
		if _, err := os.Stat(dir.GenerationPath(1)); err != nil {
			break
		} else if waited == 600 {
			t.Fatal("the idle server still holds generation 1")
		}
		time.Sleep(50 * time.Millisecond)
	}
	rig.Call(t, "get_law", mcptest.Args{"law_name": "星空保全法", "article": "1"}).Check(mcptest.Want{"meta.law_revision_id": egovtest.SampleActPending})
}
