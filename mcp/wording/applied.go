package wording

import (
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/applied"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
)

// ReadAsCoverage says what a reading rests on, or what was looked for when it is empty.
func ReadAsCoverage(r *applied.Reading) string {
	switch {
	case r.IsEmpty():
		return "この規定には、他の規定の準用・適用や字句の読替え（…とあるのは、読替えの表）の定めが見つかりません。この規定を準用し、又は読み替える側の規定は explain_article の applied_by で調べられます。"
	case r.MutatisMutandis:
		return "法令が明記する字句だけを置き換えています。準用では、明記されていない読替えが当然に含まれることがあります。読替え後の文は条文そのものではありません。"
	}
	return "法令が明記する字句だけを置き換えています。読替え後の文は条文そのものではありません。"
}

// ReadAsNotices says what a reading lacks.
func ReadAsNotices(r *applied.Reading) (notices []Notice) {
	if n := len(r.Unapplied); n > 0 {
		message := fmt.Sprintf("%d 件の読替えは、確実には当てはめられないため反映していません。その影響を受けうる条文は不完全です", n)
		notices = append(notices, Notice{Kind: KindIncomplete, Message: message})
	}
	switch {
	case r.AwaitsOrder && r.LookedInOrders:
		notices = append(notices, Notice{Kind: KindIncomplete, Message: "技術的読替えは政令などに委ねられていますが、この項を受けた読替えの定めは見つかりませんでした。定められていないこともあります"})
	case r.AwaitsOrder:
		notices = append(notices, Notice{Kind: KindIncomplete, Message: "技術的読替えは政令などに委ねられています。その定めは調べておらず、反映していません（調べられるのは、ミラーが証明できる時点の本則の条です）"})
	}
	return notices
}

// UnappliedReason says why a replacement was not placed.
func UnappliedReason(reason readas.Reason) string {
	return map[readas.Reason]string{
		readas.LawNotHeld:        "対象の法令（又はその改正前の条文や附則）のこの時点の本文を取得できません",
		readas.NoProvision:       "対象の条項が、この時点の法令にありません",
		readas.WordsNotFound:     "対象の条項に、この字句がありません",
		readas.UnclearProvision:  "どの条項のことかを確実には決められません",
		readas.UnclearPlace:      "字句が複数の箇所にあり、どれのことかを確実には決められません",
		readas.NotSpelledOut:     "読み替える字句が一通りに書かれていません",
		readas.Conflict:          "同じ箇所に別の読替えがあります",
		readas.InLongerWord:      "通則的な読替えや多くの規定にまとめて定めた読替えの字句が、より長い語の一部になっている箇所があります。その箇所は置き換えていません",
		readas.InEachApplication: "この法令の準用規定すべてに働く通則です。個々の準用規定を指定すると、その条文に反映します",
		readas.Unreadable:        "読替えの書き方を読み取れません",
	}[reason]
}

// UnlistedReason says why applied provisions are not spelled out.
func UnlistedReason(reason readas.Reason) string {
	if reason == readas.Placed {
		return "法令の全体です。字句が変わる条項だけを示します"
	}
	return UnappliedReason(reason)
}

// ReadAsHeading names an applied provision, with all that qualifies it. saysUnder adds the paragraph
// that applies it.
func ReadAsHeading(t *readas.Text, saysUnder bool) string {
	heading := t.Label()
	if t.IsCaption {
		heading += "の見出し"
	} else if t.Partial {
		heading += "の一部"
	}
	if saysUnder {
		heading += "（" + t.Under.PartLabel() + "による）"
	}
	for _, words := range []string{t.Limit, t.Case} {
		if words != "" {
			heading += "（" + words + "）"
		}
	}
	if t.Incomplete {
		heading += "［未反映の読替えがありえます］"
	}
	return heading
}
