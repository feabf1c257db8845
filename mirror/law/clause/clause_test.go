package clause_test

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

const above = `
第一章 総則
第一条 甲
２ 乙
第二条 丙
一 丁
イ 戊
第二章 雑則
第三条 己
第四条 `

func TestCitationsBecomeExtents(t *testing.T) {
	for sentence, want := range map[string]string{
		"第一条第二項及び第二条第一号イの規定":            "第一条第二項 第二条第一号イ",
		"第一条（目的）第二項から第三条（雑則）までの規定":      "第一条第二項〜第三条",
		"前二条（第一条において準用する場合を含む。）及び前章の規定": "第二条〜第三条 第一条〜第二条",
		"港法第一条又は第二条中「第三条」":              "? ?",
		"第一条から第九条までの規定":                 "?",
	} {
		file, err := law.Split(string(egovtest.LawXML("灯台法", above+sentence)))
		if err != nil {
			t.Fatal(err)
		}
		l := clause.NewLaw(file.Document, &ref.Law{ID: "self", Title: file.Title})
		clauses, err := l.Clauses(3)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, c := range l.Citations(clauses[1].Sentences[0], clause.Span{End: len(sentence)}) {
			switch {
			case !c.Own:
				got = append(got, "?")
			case c.From == c.To:
				got = append(got, l.Label(c.From))
			default:
				got = append(got, l.Label(c.From)+"〜"+l.Label(c.To))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", sentence, got, want)
		}
	}
}

func TestAnExtentCoversOnlyWhatIsWhollyInIt(t *testing.T) {
	extent := clause.Extent{From: clause.Point{Provision: 1, Paragraph: 2}, To: clause.Point{Provision: 3, Paragraph: 1, Item: "9"}}
	for _, c := range []struct {
		point            clause.Point
		covers, overlaps bool
	}{
		{clause.Point{Provision: 1}, false, true},
		{clause.Point{Provision: 1, Paragraph: 1}, false, false},
		{clause.Point{Provision: 2}, true, true},
		{clause.Point{Provision: 3, Paragraph: 1, Item: "9", Subitem: "ロ"}, true, true},
		{clause.Point{Provision: 3, Paragraph: 1, Item: "10"}, false, false},
	} {
		if extent.Covers(c.point) != c.covers || extent.Overlaps(c.point.Extent()) != c.overlaps {
			t.Errorf("%+v: want covers %v and overlaps %v", c.point, c.covers, c.overlaps)
		}
	}
}
