package ref_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

func TestChainsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ text, rest, want string }{
		{"709条に基づき", "に基づき", "709"},
		{"第３６条１項", "", "36/1"},
		{"第 36 条 第 1 項 の", " の", "36/1"},
		{"57条の2第2項1号、", "、", "57の2/2/1"},
		{"第30の2条", "", "30の2"},
		{"5条の2項", "の2項", "5"},
		{"第七百九條", "", "709"},
		{"同条2項", "", "/2"},
		{"3条件", "3条件", ""},
		{"30日", "30日", ""},
	} {
		chain := law.ScanChain(c.text, law.Draft)
		if rest, got := c.text[chain.Size:], position(chain.Address); rest != c.rest || got != c.want {
			t.Errorf("%s: got %s before %q, want %s before %q", c.text, got, rest, c.want, c.rest)
		}
	}
	if law.ScanChain("709条", law.Statute).Size != 0 {
		t.Error("a statute always writes 第")
	}
}

func TestLawNumbersInAnyNumerals(t *testing.T) {
	for _, number := range []string{"昭和三十年法律第四号", "昭和30年法律4号", "昭和三〇年五月一日法律第四号"} {
		if size := ref.ScanLawNumber(number + "）"); size != len(number) || catalog.ByNumber(number) != &invented[3] {
			t.Errorf("%s: read %d bytes, found %v", number, size, catalog.ByNumber(number))
		}
	}
	if ref.ScanLawNumber("昭和三十年改正法附則第四号") != 0 {
		t.Error("an item of a 附則 was read as a law number")
	}
}

func TestChangesNameExactlyTheLookupsThatDiffer(t *testing.T) {
	texts := []string{"の港湾法", "の霧笛法", "港湾霧笛法", "のうみねこの保護に関する法律", "の灯台法施行令", "とかもめ及びうみねこの保護に関する法律"}
	for _, added := range []string{"港湾法", "港湾霧笛法", "霧笛法", "うみねこの保護に関する法律", "笛法"} {
		more := ref.NewLaws(append([]ref.Law{{ID: "新", Num: "令和九年法律第一号", Title: added}}, invented...))
		for _, pair := range [][2]*ref.Laws{{catalog, more}, {more, catalog}} {
			changed := ref.Changes(pair[0], pair[1])
			for _, text := range texts {
				trace := ref.Trace{Laws: pair[0], Probes: map[ref.Probe]struct{}{}}
				before, size := trace.EndingAt(text)
				after, newSize := pair[1].EndingAt(text)
				stale := false
				for p := range trace.Probes {
					stale = stale || changed[p]
				}
				differs := size != newSize || (before == nil) != (after == nil)
				if differs && !stale || stale && text == "の灯台法施行令" {
					t.Errorf("%s with %s: differs %v, stale %v", text, added, differs, stale)
				}
			}
		}
	}
}
