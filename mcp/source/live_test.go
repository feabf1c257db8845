package source_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestACachedHistoryIsReadByTheMirrorsRule(t *testing.T) {
	world := egovtest.Sample()
	mirrored, cached := mcptest.Mirrored(t, world, mcptest.Offline), mcptest.Live(t, world)
	session := cached.Source.Begin()
	_, err := session.Prefetch(t.Context(), egovtest.SampleAct, nil)
	session.End()
	if err != nil {
		t.Fatal(err)
	}
	cached.EGov.Close()
	for _, c := range []struct {
		today, at law.Day
		want      law.RevisionID
		basis     mirror.Basis
	}{
		{"2026-03-20", "", egovtest.SampleActCurrent, mirror.Confirmed},
		{"2026-04-01", "", egovtest.SampleActPending, mirror.Scheduled},
		{"2026-04-01", "2028-01-01", egovtest.SampleActProvisional, mirror.Provisional},
		{"2027-12-08", "", egovtest.SampleActPending, mirror.Scheduled},
		{"2027-12-09", "", egovtest.SampleActProvisional, mirror.Provisional}, // its deadline has come
	} {
		world.SetToday(c.today)
		for name, rig := range map[string]*mcptest.Rig{"mirror": mirrored, "cache": cached} {
			session := rig.Source.Begin()
			text, err := session.Open(t.Context(), egovtest.SampleAct, c.at)
			if err != nil {
				t.Errorf("%s on %s at %q: %v", name, c.today, c.at, err)
			} else if text.Revision.ID != c.want || text.Basis != c.basis {
				t.Errorf("%s on %s at %q: %s (%s), want %s (%s)", name, c.today, c.at, text.Revision.ID, text.Basis, c.want, c.basis)
			}
			session.End()
		}
	}
}
