package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/transitional"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// quotedRule is how many characters of a rule a notice quotes, which is all of most.
const quotedRule = 200

// transitionalNotices names the first few rules in the 附則 on a provision, and leads to the rest.
func transitionalNotices(n provision.Notes, coreOnly bool) []Notice {
	if len(n.Leading) == 0 {
		return nil
	}
	var names []string
	for _, rule := range n.Leading {
		names = append(names, ruleName(rule.Rule))
	}
	message := "この条の適用について、附則に経過措置・特例があります: " + strings.Join(names, "、")
	more := len(n.Transitional) - len(names)
	if more > 0 {
		message += fmt.Sprintf("、ほか %d 件", more)
	}
	first := n.Leading[0]
	if len(first.Parts) > 0 {
		message += "。" + first.Place.Label() + ": " + law.Clip(first.Parts[0].Child("ParagraphSentence").Text(), quotedRule)
	}
	for _, rule := range n.Leading {
		if ahead := RuleAhead(rule); ahead != "" {
			message = strings.TrimSuffix(message, "。") + "。" + ahead
		}
	}
	link := again(n.Law.Text, ViewText, first.Place.Label()+" を読めます", law.Address{Place: first.Place})
	if more > 0 && !coreOnly {
		link = again(n.Law.Text, ViewTransitional, "すべての経過措置を本文とともに読めます", n.Found.Address)
	}
	return []Notice{{KindTransitional, message, link}}
}

// again leads to a view of the same text by its id, which means that law whatever it was called.
func again(text *source.Text, view View, label string, address law.Address) *Link {
	link := &Link{View: view, Label: label, Law: text.Identity.ID, Address: address, At: text.At}
	if text.Identity.Revision != "" {
		link.Law = text.Identity.Name
	}
	return link
}

func ruleName(rule transitional.Rule) string {
	cited := rule.Place
	cited.Suppl = law.OwnSuppl // as lawyers write it: 附則第4条
	name := cited.Label()
	var remarks []string
	if rule.Amendment != "" {
		remarks = append(remarks, fmt.Sprintf("附則(%d) %s", rule.Place.Suppl, rule.Amendment))
	}
	if rule.Lasting {
		remarks = append(remarks, "当分の間")
	}
	if basis := RuleBasis(rule); basis != "" {
		remarks = append(remarks, basis)
	}
	if len(remarks) == 0 {
		return name
	}
	return name + "（" + strings.Join(remarks, "、") + "）"
}

// RuleBasis says how a rule was matched, or "" if it plainly cites the provision.
func RuleBasis(rule transitional.Rule) string {
	switch {
	case rule.Basis == transitional.SubjectOnly:
		return "条を挙げておらず、見出しの主題が一致"
	case rule.NumberThen != "" && rule.Basis == transitional.SameSubject:
		return "見出しから、当時の" + rule.NumberThen.Label("条") + "をこの条と判断"
	case rule.NumberThen != "" && rule.Basis == transitional.Followed:
		return "当時は" + rule.NumberThen.Label("条")
	case rule.NumberThen != "":
		return rule.NumberThen.Label("条") + "を引く。条番号は改正当時のもの"
	case rule.Basis == transitional.SameNumber:
		return "条番号は改正当時のもの"
	}
	return ""
}

// RuleAhead says what promulgated amendments will do to a rule, or "".
func RuleAhead(rule transitional.Reading) string {
	pending := Pending(law.Found{Address: law.Address{Place: rule.Place}}, history.Forecast{Steps: rule.Ahead}, true)
	if len(pending) == 0 {
		return ""
	}
	return pending[0].Message
}

// RangeNotices names the provisions of a page that have notices of their own.
func RangeNotices(page []provision.Notes) []Notice {
	var notices []Notice
	for _, topic := range []struct {
		kind    Kind
		opening string
		has     func(provision.Notes) bool
	}{
		{KindRevisionBehind, "この範囲の次の規定は、e-Gov の版に反映漏れがあり、文言を確定できません: ", func(n provision.Notes) bool { return n.Law.Text.Unsettled(n.Found.Index) != nil }},
		{KindPending, "この範囲の次の規定には公布済みの改正があります: ", func(n provision.Notes) bool { return len(n.Forecast.Steps) > 0 }},
		{KindTransitional, "この範囲の次の条の適用について、附則に経過措置・特例があります: ", func(n provision.Notes) bool { return len(n.Transitional) > 0 }},
	} {
		var labels []string
		var first *Link
		for _, n := range page {
			if !topic.has(n) {
				continue
			}
			labels = append(labels, n.Found.Label())
			if first == nil {
				first = again(n.Law.Text, ViewText, "条ごとに内容を確かめられます", n.Found.Address)
			}
		}
		if first != nil {
			notices = append(notices, Notice{topic.kind, topic.opening + strings.Join(labels, "、"), first})
		}
	}
	return notices
}
