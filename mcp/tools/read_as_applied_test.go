package tools_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	raftAct   = "412AC0000000011"
	raftOrder = "412CO0000000012"
)

// raftWorld is an Act whose second chapter applies the first, with an order that adds a table.
func raftWorld() *egovtest.World {
	var many strings.Builder
	for i := range 400 {
		many.WriteString("\n" + law.Kanji(i+1) + " 第" + law.Kanji(i+20) + "条の船頭が川を渡るときに、岸に残された荷物を見張る者として政令で定める者")
	}
	return egovtest.New("2026-03-10",
		egovtest.Revision{LawID: raftAct, Num: "平成十二年法律第十一号", Title: "渡し船法", Enforced: "2000-04-01", Text: `
第一章 渡し船
第一条 船頭は、川を渡る。
２ 船頭は、運賃を取る。
第二条 船頭は、竿を持つ。
第三条 船頭は、笠をかぶる。
第二章 いかだ
第四条 前章（第一条第二項及び第三条を除く。）の規定は、いかだについて準用する。この場合において、第一条第一項中「船頭」とあるのは「いかだ師」と読み替えるものとするほか、必要な技術的読替えは、政令で定める。
第五条 湖における第一条の規定の適用については、同条中「川」とあるのは「湖」と、「海」とあるのは「池」とする。
第六条 次に掲げる者を置く。` + many.String() + `
第七条 前条の規定は、湖について準用する。この場合において、同条中「船頭」とあるのは、「こぎ手」と読み替えるものとする。`},
		egovtest.Revision{LawID: raftOrder, Num: "平成十二年政令第十二号", Type: "CabinetOrder", Title: "渡し船法施行令", Enforced: "2000-04-01", Text: `
第一条 法第四条の規定による技術的読替えは、次の表のとおりとする。
|読み替える法の規定|読み替えられる字句|読み替える字句|
|第二条|竿|かい|`},
	)
}

func raftArticle(article string) map[string]any {
	return map[string]any{"law_name": "渡し船法", "article": article}
}

func TestReadAsApplied(t *testing.T) {
	live, mirrored := mcptest.Live(t, raftWorld()), mcptest.Mirrored(t, raftWorld())
	mirrored.Call(t, "read_as_applied", raftArticle("4")).Check(mcptest.Want{
		"applied.*.article": "1,2", "applied.*.text": "<ins>いかだ師</ins>は、川を渡る。,船頭は、<ins>かい</ins>を持つ。",
		"applied.*.replacements.0.by.law_id": raftAct + "," + raftOrder, "laws.0.title": "渡し船法施行令", "note": "~準用では", "totals.unchanged": "0",
	})
	live.Call(t, "read_as_applied", raftArticle("4")).Check(mcptest.Want{
		"applied.*.article": "1", "unchanged.*.article": "2", "notices.*.kind": "incomplete", "notices.0.message": "~調べておらず",
	})
	for _, rig := range []*mcptest.Rig{live, mirrored} {
		rig.Call(t, "read_as_applied", raftArticle("5")).Check(mcptest.Want{
			"applied.0.text": "船頭は、<ins>湖</ins>を渡る。", "applied.0.incomplete": "true",
			"unapplied.0.from": "海", "unapplied.0.to": "池", "unapplied.0.code": "words_not_found", "notices.*.kind": "incomplete",
		})
		rig.Call(t, "read_as_applied", raftArticle("3")).Check(mcptest.Want{"totals.applied": "0", "note": "~見つかりません"})
		rig.Call(t, "get_law", raftArticle("1")).Check(mcptest.Want{
			"notices.*.kind": "read_as", "notices.0.message": "~第5条第1項、第4条第1項（準用）", "notices.0.next_action.action": "read_as_applied",
		})
	}
}

func TestDivisionsReachTheirArticles(t *testing.T) {
	rig := mcptest.Mirrored(t, raftWorld())
	rig.Call(t, "get_article_references", raftArticle("4")).Check(mcptest.Want{
		"references.0.raw": "前章", "references.0.article": "1", "references.0.through.article": "3",
	})
	for article, want := range map[string]string{"1": "4", "2": "4", "3": ""} {
		args := raftArticle(article)
		args["relation"] = "applies"
		if got := rig.Call(t, "get_citing_articles", args).Get("citing.*.article_num"); got != want {
			t.Errorf("article %s is applied by %q, want %q", article, got, want)
		}
	}
	excepted := raftArticle("1")
	excepted["paragraph"] = 2
	rig.Call(t, "explain_article", excepted).Check(mcptest.Want{"applied_by.*.article": "5", "applied_by.0.changes_words": "false"})
	rig.Call(t, "explain_article", raftArticle("2")).Check(mcptest.Want{"applied_by.*.article": "4,1", "applied_by.*.changes_words": "false,true"})
}

func TestLongReadingsAndReferencesArePaged(t *testing.T) {
	rig := mcptest.Mirrored(t, raftWorld())
	for _, c := range []struct{ tool, article, path, counted string }{
		{"read_as_applied", "7", "applied.*.text", "<ins>こぎ手</ins>"},
		{"get_article_references", "6", "references.*.raw", "条"},
	} {
		args, all, pages := raftArticle(c.article), "", 0
		for cursor := "first"; cursor != ""; pages++ {
			answer := rig.Call(t, c.tool, args)
			if n := utf8.RuneCountInString(answer.JSON); n > mcp.MaxAnswerChars {
				t.Errorf("%s: a page has %d characters", c.tool, n)
			}
			all += answer.Get(c.path)
			cursor = answer.Get("next_cursor")
			if cursor == mcptest.Absent {
				cursor = ""
			}
			args["cursor"] = cursor
		}
		if n := strings.Count(all, c.counted); n != 400 || pages < 2 {
			t.Errorf("%s: %d in %d pages, want 400 in several", c.tool, n, pages)
		}
	}
}
