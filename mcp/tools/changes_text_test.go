package tools

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

func TestChangesOnTheCommandLine(t *testing.T) {
	const id = "502AC0000000950_20260401_507AC0000000951"
	article := func(num law.Num) law.Address { return law.Address{Place: law.Place{Num: num}} }
	for _, c := range []struct {
		response interface{ Text() string }
		want     string
	}{
		{
			listChangesResponse{Total: 9, NextCursor: "1.0.ab", Changes: []listedChange{{
				Kind: history.Amended, EnforcedOn: "2026-04-01", Title: "試験法", Amendment: new("改正法"), AmendmentNum: "令和七年法律第一号",
				Articles: []string{"2"}, Captions: map[diff.Kind][]string{diff.Added: {"2（汽笛）"}},
			}}},
			"2026-04-01 改正 試験法 ← 改正法（令和七年法律第一号）\n  新設: 2（汽笛）\n全 9 件。\n続き: cursor=1.0.ab\n",
		},
		{
			getLawRevisionsResponse{
				Meta: lawMeta{Title: "試験法"}, Total: 2, Current: new(law.RevisionID(id)),
				Revisions:      []revisionEntry{{ID: new(id), Enforced: new(law.Day("2026-04-01"))}},
				ArticleHistory: []articleStep{{ID: id, change: history.Change{Kind: diff.Renumbered, Old: article("2"), New: article("3")}}},
			},
			"試験法（全 2 版）\n2026-04-01 " + id + " ［現行］\n  第3条 ← 第2条（移動）\n",
		},
	} {
		if got := c.response.Text(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
