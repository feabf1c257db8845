package transitional_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/transitional"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	fees = `（係留料の納付）
第%s条 船舶を係留する者は、係留料を港務所に納めなければならない。
２ 係留料は、船舶の大きさに応じて定める。
`
	lights = `（夜間停泊時の灯火表示）
第%s条 夜間に停泊する船舶は、灯火を表示しなければならない。
`
	claims = `第二章 時効
（債権の消滅時効）
第九条 港務所の債権は、五年間行使しないときは、消滅する。
`
	suppls = `附則
第二条 第九条の規定の適用については、当分の間、同条中「五年」とあるのは、「三年」とする。
附則 平成五年四月一日法律第九号
（施行期日）
第一条 この法律は、公布の日から施行する。
（夜間停泊時の灯火表示に関する経過措置）
第二条 この法律による改正後の港法（以下「新法」という。）第一条の規定は、施行日以後に入港する船舶について適用する。
（経過措置）
第三条 施行日前にした届出（新法第九条に規定する債権に係るものを除く。）は、新法第一条の規定による届出とみなす。
（時効に関する経過措置）
第四条 施行日前に生じた債権の時効の期間については、なお従前の例による。
（料金に関する経過措置）
第五条 施行日前の係留については、この法律による改正前の港法別表第一の規定は、なおその効力を有する。
附則 令和五年四月一日法律第一〇号
第二条 この法律による改正前の港法（以下「旧法」という。）第一条第二項に規定する係留料で施行日前に生じたものについては、なお従前の例による。
`
)

// harbourAct had its rule on lights as 第一条 in 1993, its rule on fees there by 2023, and moves both in 2026.
func harbourAct() (before, after egovtest.Revision) {
	enacted := egovtest.Revision{LawID: "401AC0000000003", Num: "平成元年法律第三号", Title: "港法", Enforced: "1989-04-01"}
	before = enacted.Amend(egovtest.Amendment{AmendID: "505AC0000000010", AmendNum: "令和五年法律第十号"}, "2023-04-01")
	const appendix = "別表第一 （第一条関係）\n|小型船|千円|"
	before.Text = "第一章 港\n" + fmt.Sprintf(fees+lights, "一", "二") + claims + suppls + appendix
	after = before.Amend(egovtest.Amendment{AmendID: "508AC0000000001", AmendNum: "令和八年法律第一号", AmendPromulgated: "2026-01-05"}, "2026-04-01")
	after.Text = "第一章 港\n（目的）\n第一条 この法律は、港の安全を図る。\n" + fmt.Sprintf(fees+lights, "二", "三") + claims + suppls +
		"附則 令和八年一月五日法律第一号\nこの法律は、令和八年四月一日から施行する。\n" + appendix
	return before, after
}

func TestRulesFollowTheirArticle(t *testing.T) {
	before, after := harbourAct()
	rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", before, after), mcptest.Offline)
	bases := [...]string{"followed", "same subject", "same number", "subject only"}
	for _, c := range []struct {
		name     string
		at       law.Day
		citation string
		want     string
	}{
		{"a rule on the former text", "", "1", "附則(3) 2 same number"},
		{"not on its other paragraph", "", "1条1項", ""},
		{"a caption shows that an old rule has moved, and takes the others of its 附則 along", "", "2", "附則(2) 2 same subject then 1, 附則(2) 3 same subject then 1"},
		{"what lasts comes first, a borrowed term is no rule, and a subject is one", "", "9", "附則(1) 2 followed, 附則(2) 4 subject only"},
		{"an appendix", "", "別表第一", "附則(2) 5 same number"},
		{"a new article has no old rules", "2026-04-01", "1", ""},
		{"a held revision gives the number", "2026-04-01", "2", "附則(3) 2 same number then 1"},
	} {
		session := rig.Source.Begin()
		text, err := session.Open(t.Context(), "港法", c.at)
		if err != nil {
			t.Fatal(err)
		}
		address, _ := law.ParseAddress(c.citation)
		found, err := text.Locate(address)
		if err != nil {
			t.Fatal(err)
		}
		rules, err := transitional.Of(t.Context(), session, text, found.Best())
		var got []string
		for _, rule := range rules {
			got = append(got, strings.TrimSuffix(rule.Place.String()+" "+bases[rule.Basis]+" then "+rule.NumberThen.String(), " then "))
		}
		if err != nil || strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %v (%v), want %s", c.name, got, err, c.want)
		}
		session.End()
	}
}
