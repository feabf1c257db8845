package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

const (
	// recentYears is how long a transitional rule with an end is taken to matter: the longest usual
	// limitation period.
	recentYears     = 10
	namedTransitory = 3
)

// The ranks of a transitional rule, from the one most likely to bite.
const (
	keptUpToDate = iota // 当分の間, in the 附則 that amendments renumber along with the 本則
	recent
	lastingButOld
	spent
)

type transitionalRule struct {
	mirror.Citation
	rank int
}

// transitionalNotices names the 附則 provisions that modify how a main article applies. Spent rules
// alone raise no notice.
func (r request) transitionalNotices(text *source.Text, at law.Found) ([]notice, error) {
	article := at.Num.First()
	if !at.IsMainArticle() {
		return nil, nil
	}
	citations, err := r.Transitional(text, article, at.Paragraph)
	if len(citations) == 0 || at.Deleted() {
		return nil, err
	}
	rules := rankRules(text, citations, r.When(text.At).Day.Time().Year())
	var names []string
	for _, rule := range rules[:min(len(rules), namedTransitory)] {
		if rule.rank != spent {
			names = append(names, ruleName(text, rule))
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	message := "この条の適用について、附則に経過措置・特例があります: " + strings.Join(names, "、")
	if more := len(rules) - len(names); more > 0 {
		message += fmt.Sprintf("、ほか %d 件", more)
	}
	first := rules[0].From
	if rules[0].Lasting != "" {
		message += "。" + first.Label() + ": " + rules[0].Lasting
	}
	example := withDay(mcp.Example("law_name", cites.OwnName(r.Session, text)).With("article", first.String()), text)
	return []notice{{wording.KindTransitional, message, new(mcp.Suggest("get_law", first.Label()+" を読めます", example))}}, nil
}

// rankRules returns one rule for each provision, the most likely to bite first.
func rankRules(text *source.Text, citations []mirror.Citation, thisYear int) []transitionalRule {
	rules := make([]transitionalRule, len(citations))
	for i, c := range citations {
		amendment := text.Suppls[c.From.Suppl-1].AmendLawNum
		c.Year = max(c.Year, ref.Year(cmp.Or(amendment, text.Revision.Num)))
		rank := spent
		switch {
		case c.Lasting != "" && amendment == "":
			rank, c.Year = keptUpToDate, 0
		case c.Year >= thisYear-recentYears:
			rank = recent
		case c.Lasting != "":
			rank = lastingButOld
		}
		rules[i] = transitionalRule{c, rank}
	}
	slices.SortFunc(rules, func(a, b transitionalRule) int {
		return cmp.Or(a.rank-b.rank, b.Year-a.Year, b.From.Suppl-a.From.Suppl, a.From.Num.Compare(b.From.Num),
			len(b.Lasting)-len(a.Lasting), a.FromParagraph-b.FromParagraph, a.Offset-b.Offset)
	})
	seen := map[law.Place]bool{}
	return slices.DeleteFunc(rules, func(rule transitionalRule) bool {
		repeated := seen[rule.From]
		seen[rule.From] = true
		return repeated
	})
}

func ruleName(text *source.Text, rule transitionalRule) string {
	name := "附則"
	if rule.From.Kind == law.Article {
		name += rule.From.Num.Label("条")
	}
	notes := text.Suppls[rule.From.Suppl-1].AmendLawNum
	if rule.Lasting != "" {
		notes = strings.TrimPrefix(notes+"、当分の間", "、")
	}
	if rule.rank == lastingButOld {
		notes += "。条番号は改正当時のもの"
	}
	if notes == "" {
		return name
	}
	return name + "（" + notes + "）"
}
