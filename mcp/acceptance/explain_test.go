package acceptance

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

func explaining(lawName, article, section string) args {
	return args{"law_name": lawName, "article": article, "include": []string{section}}
}

func TestExplainingRealArticles(t *testing.T) {
	r := reference(t)
	r.Run(t, "explain_article", []mcptest.Case{
		{Name: "what applies it with other words", Args: explaining("会社法", "356", "applied_by"), Want: want{
			"applied_by.1.article": "365", "applied_by.1.changes_words": "true", "applied_by.*.article": "~419", "notices.*.kind": "~read_as",
		}},
		{Name: "what applies it through its division", Args: explaining("会社法", "299", "applied_by"), Want: want{"applied_by.*.article": "~325"}},
		{Name: "terms", Args: explaining("会社法", "135条1項", "definitions"), Want: want{"definitions.*.term": "~子会社", "definitions.*.delegations.*.law_title": "~会社法施行規則"}},
		{Name: "a penalty", Args: explaining("廃棄物処理法", "16", "penalties"), Want: want{
			"penalties.0.article": "25", "penalties.0.item": "14", "penalties.0.sentence": "~五年以下の拘禁刑若しくは千万円以下の罰金",
			"penalties.0.corporate.article": "32", "penalties.0.corporate.sentence": "~三億円以下",
		}},
		{Name: "an order comes first", Args: explaining("個人情報保護法", "27条1項", "penalties"), Want: want{"penalties.0.article": "178", "penalties.0.via": "148"}},
		{Name: "an exception", Args: explaining("労働基準法", "39条7項", "penalties"), Want: want{"penalties.*.article": "120"}},
		{Name: "delegations", Args: explaining("労働基準法", "15", "delegations"), Want: want{"delegations.*.law_title": "~労働基準法施行規則", "delegations.*.article": "~5"}},
		{Name: "nothing is said plainly", Args: explaining("民法", "709", "penalties"), Want: want{"totals.penalties": "0", "penalties": "[]", "searched.penalties": "~罰則"}},
	})
	r.EGov.SetToday(laterDay)
	r.Run(t, "explain_article", []mcptest.Case{
		{Name: "a rule that runs on", Args: explaining("消費税法", "30条1項", "transitional"), Want: want{"transitional.*.article": "~附則(137) 53"}},
		{Name: "by subject", Args: explaining("民法", "166", "transitional"), Want: want{"transitional.0.article": "附則(51) 10", "transitional.0.by_subject": "true"}},
		{Name: "under its former number", Args: explaining("個人情報保護法", "28", "transitional"), Want: want{"transitional.*.number_then": "~24"}},
	})
}
