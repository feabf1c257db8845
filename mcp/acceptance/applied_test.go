package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

func onReferenceDay(law, article string, paragraph int) args {
	a := args{"law_name": law, "article": article, "at": "2026-03-31"}
	if paragraph > 0 {
		a["paragraph"] = paragraph
	}
	return a
}

func TestReadAsApplied(t *testing.T) {
	reference(t).Run(t, "read_as_applied", []mcptest.Case{
		{Name: "会社法 419②", Args: onReferenceDay("会社法", "419", 2), Want: want{
			"applied.*.article": "356,365", "applied.*.paragraph": "1,2", "applied.0.text": "~<ins>取締役会</ins>において",
			"applied.1.text": "~<ins>第三百五十六条第一項各号</ins>の取引をした", "unchanged.*.article": "355,356", "totals.unapplied": "0",
		}},
		{Name: "会社法 325", Args: onReferenceDay("会社法", "325", 0), Want: want{
			"applied.0.article": "297", "applied.0.text": "~<ins>総株主（ある種類の株式の株主に限る。", "unchanged.0.paragraph": "3", "unchanged.1.paragraph": "3",
			"unchanged.*.article": "295,296,297,297,297,298,299,300,301,302,303,304,305,306,307,308,310,311,312,313,314,315,316,317,318,319,320",
		}},
		{Name: "労働者派遣法 44②", Args: onReferenceDay("労働者派遣法", "44", 2), Want: want{
			"applied.*.article": "32の2,32の3,32の4,32の4,36,60,61", "applied.4.text": "~協定をし、及び", "unchanged.0.article": "7", "unchanged.*.article": "~附則(1) 141",
			"applied.5.replacements.0.by.law_id": "361CO0000000095", "unlisted.0.words": "~命令の規定", "totals.unapplied": "0",
		}},
		{Name: "商標法 68①", Args: onReferenceDay("商標法", "68", 1), Want: want{
			"applied.0.text": "~役務の区分\n四　防護標章登録出願に係る商標登録の登録番号</ins>", "totals.unapplied": "0",
		}},
		{Name: "a table that an order supplies", Args: onReferenceDay("商品先物取引法", "150", 0), Want: want{
			"applied.0.text": "~<ins>主務省令</ins>", "applied.0.replacements.0.by.law_id": "325CO0000000280",
		}},
	})
}

func TestWhatAppliesAnArticle(t *testing.T) {
	rig := reference(t)
	appliers := func(article string) (all []string) {
		call := onReferenceDay("会社法", article, 0)
		call["include"] = []string{"applied_by"}
		answer := rig.Call(t, "explain_article", call)
		changes := answer.List("applied_by.*.changes_words")
		ids := answer.List("applied_by.*.law_id")
		for i, number := range answer.List("applied_by.*.article") {
			if ids[i] == "417AC0000000086" {
				all = append(all, number+" "+changes[i])
			}
		}
		return all
	}
	for _, c := range []struct {
		article, applier string
		want             bool
	}{{"356", "365 true", true}, {"356", "419 true", true}, {"299", "325 false", true}, {"309", "325 false", false}} {
		if got := appliers(c.article); slices.Contains(got, c.applier) != c.want {
			t.Errorf("会社法 %s is applied by %v; want %q there: %v", c.article, got, c.applier, c.want)
		}
	}
	rig.Call(t, "get_law", onReferenceDay("会社法", "356", 0)).Check(want{"notices.*.kind": "read_as", "notices.0.message": "~第365条第1項"})
}

func TestALongerUnknownTitleIsNotLinked(t *testing.T) {
	rig := reference(t)
	for _, c := range []struct{ law, article, unwanted string }{
		{"労働基準法", "37", "奄美群島"},              // cites 琉球労働基準法
		{"個人情報保護法", "27", "427M60020000001"}, // cites 行政機関の保有する個人情報の保護に関する法律
	} {
		call := onReferenceDay(c.law, c.article, 0)
		call["limit"] = 200
		answer := rig.Call(t, "get_citing_articles", call)
		if got := answer.Get("citing.*.law_title") + answer.Get("citing.*.law_id"); got == "" || strings.Contains(got, c.unwanted) {
			t.Errorf("%s %s is cited by %s", c.law, c.article, got)
		}
	}
}
