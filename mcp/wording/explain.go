package wording

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
)

// SectionTitles are the headings of an explanation.
var SectionTitles = map[explain.Section]string{
	explain.Definitions:  "定義",
	explain.Delegations:  "委任先の政省令",
	explain.AppliedBy:    "準用・読替え",
	explain.Penalties:    "罰則",
	explain.Transitional: "経過措置",
}

// Searched says what was looked for in a section that is empty or may be short of something, so that
// silence is not read as "there is none". It is "" for any other section.
func Searched(e *explain.Explanation, section explain.Section) string {
	if section == explain.Delegations {
		return delegationsSearched(e)
	}
	if section == explain.AppliedBy && !e.AppliersEverywhere {
		return appliersLimit(e)
	}
	if e.Count(section) > 0 {
		return ""
	}
	switch section {
	case explain.Definitions:
		return "定義のある用語は見つかりません。" + DefinitionForms
	case explain.AppliedBy:
		return "条番号・範囲・章などで準用または読替えをする現行の規定を、すべての法令から探しました。「例による」と改正法令の附則は含みません。"
	case explain.Penalties:
		return PenaltiesSearched(&e.Enforcement)
	}
	if e.Found.InSuppl() {
		return "経過措置を探せるのは、本則の条と別表についてだけです。"
	}
	return "この法令の附則から、この規定を挙げるものと、見出しの主題が同じものを探しました。e-Gov に無い附則（抄の省略部分）、経過措置の政令、他の法令の附則は含みません。"
}

func appliersLimit(e *explain.Explanation) string {
	if !e.Found.IsMainArticle() {
		return "準用・読替えをする規定を探せるのは、本則の条についてだけです。"
	}
	return "この法令の中だけを探しました。他の法令からの準用・読替えを探すには、その時点を含む最新の形式のミラーが必要です。"
}

// delegationsSearched names the delegations for which nothing was found.
func delegationsSearched(e *explain.Explanation) string {
	var open []string
	for _, d := range e.Filling.Delegations {
		filled := slices.ContainsFunc(e.Filling.Implementers, func(i *cites.Implementer) bool { return i.Under == nil && i.Delegation.Issuer == d.Issuer })
		if name := "「" + d.Raw + "」"; !filled && !slices.Contains(open, name) {
			open = append(open, name)
		}
	}
	switch {
	case len(e.Filling.Delegations) == 0:
		return "この規定に「政令で定める」などの委任の文言はありません。委任によらない実施規定は含みません。"
	case !e.Filling.Known:
		return strings.Join(open, "") + "の委任があります。委任先を探せるのは、その時点を含むミラーがあるときの本則の条だけです。"
	case len(open) > 0:
		return strings.Join(open, "") + "の委任先は見つかりません。この条を引いて定める政省令を探しました。条を引かずに定めるものや告示・条例は含みません。"
	}
	return ""
}
