package acceptance

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

func TestTransitionalNoticesOfRealLaws(t *testing.T) {
	r := reference(t)
	r.EGov.SetToday(laterDay)
	const messages = "notices.*.message"
	r.Run(t, "get_law", []mcptest.Case{
		{Name: "a rule is not dropped for its age", Args: args{"law_name": "消費税法", "article": "30", "paragraph": 1}, Want: want{messages: "~附則第53条（附則(137)"}},
		{Name: "the former 24 was another article", Args: args{"law_name": "個人情報保護法", "article": "24"}, Want: want{messages: "!~令和二年"}},
		{Name: "which is now 28", Args: args{"law_name": "個人情報保護法", "article": "28"}, Want: want{messages: "~附則第4条（附則(10) 令和二年六月一二日法律第四四号、見出しから、当時の第24条をこの条と判断）、附則第5条"}},
		{Name: "a rule on the former text", Args: args{"law_name": "民法", "article": "724"}, Want: want{messages: "~附則第35条（附則(51)"}},
		{Name: "a rule that names no article", Args: args{"law_name": "民法", "article": "166"}, Want: want{messages: "~附則第10条（附則(51)"}},
		{Name: "a lasting rule", Args: args{"law_name": "労働安全衛生法", "article": "66の10"}, Want: want{messages: "~行うよう努めなければ"}},
		{Name: "and its end", Args: args{"law_name": "労働安全衛生法", "article": "66の10"}, Want: want{messages: "~附則(1) 第4条には公布済みの改正があります: 2028-05-13"}},
		{Name: "an Act that replaced its namesake", Args: args{"law_name": "法人税法", "article": "22"}, Want: want{"notices.*.kind": "~transitional"}},
	})
}
