package wording

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/penalties"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/penalty"
)

// PenaltyNote says what stands between the breach and the punishment, or is "".
func PenaltyNote(p *penalties.Penalty) string {
	var note string
	if p.Through != nil {
		note += p.LawTitle + p.Through.Label() + "の罰則です。この条文がその義務の内容を定める限りで及びます。"
	}
	if len(p.Via) > 0 {
		var orders []string
		for _, order := range p.Via {
			orders = append(orders, order.Label())
		}
		note += "違反そのものではなく、" + strings.Join(orders, "又は") + "の命令等に従わないことへの罰則です。"
	}
	if p.Builds != nil {
		note += p.Builds.Label() + "の罪を前提とする規定です。"
	}
	if p.General {
		note += "条を挙げない規定で、内容の一致から選びました。対象者と行為が当たるかは確かめてください。"
	}
	return note
}

// CorporateSentence gives what a 両罰規定 imposes, with the fine that it points to: 各本条の罰金刑（三十万円以下の罰金）.
func CorporateSentence(c *penalty.Corporate) string {
	if c.Fine == "" {
		return c.Sentence
	}
	return c.Sentence + "（" + c.Fine + "）"
}

// PenaltiesSearched says what was looked for, so that no result is not read as no sanction.
func PenaltiesSearched(e *penalties.Enforcement) string {
	searched := strings.Join(e.Searched, "、") + "の罰則（過料を含む）から、この条文を挙げるもの、命令を経るもの、条を挙げない一般の規定を探しました。"
	if !e.LawHasPenalties {
		searched += "この法令自体には罰則が見つかりません。"
	}
	if e.ActUnknown {
		searched += "この条文は根拠となる法律の条を挙げていないため、法律の罰則は調べていません。及ぶことがあります。"
	}
	if len(e.Unattached) > 0 {
		const most = 8
		var labels []string
		for _, place := range e.Unattached[:min(len(e.Unattached), most)] {
			labels = append(labels, place.Label())
		}
		if len(e.Unattached) > most {
			labels = append(labels, "ほか")
		}
		searched += "条を挙げずに行為を書く罰則（" + strings.Join(labels, "、") + "）が当たるかは判定していません。"
	}
	return searched + "他の法律（刑法など）や条例の罰則、課徴金・加算税・行政処分は含みません。"
}
