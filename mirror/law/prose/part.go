package prose

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Part is a part of a provision that has no number.
type Part uint8

// The parts.
const (
	Whole      Part = iota
	Proviso         // ただし書
	LaterPart       // 後段, 中段
	EachItem        // 各号
	InBrackets      // 括弧書
)

// IsIn reports whether an article, paragraph or item has the part.
func (p Part) IsIn(n *law.Node) bool {
	if n.Tag == "Article" && p != Whole {
		return slices.ContainsFunc(n.All("Paragraph"), p.IsIn)
	}
	switch p {
	case Proviso:
		return strings.Contains(n.Text(), "ただし") || strings.Contains(n.Text(), "但")
	case LaterPart:
		return hasLaterPart(n.Child(n.Tag + "Sentence").Text())
	case EachItem:
		return n.Tag != "Paragraph" || n.Child("Item") != nil || n.Child("TableStruct") != nil
	case InBrackets:
		return strings.ContainsAny(n.Text(), "（(")
	default:
		return true
	}
}

// twoLimbs matches one sentence that covers two cases, which lawyers call 前段 and 後段 too, as in
// 刑法130条: …に侵入し、又は要求を受けたにもかかわらず….
var twoLimbs = phrase.Pattern(`[いきしちみりれえけせめず者]、(?:又は|若しくは)|ときは.+ときは|であ[つっ]て、.+ない。$`)

// hasLaterPart is false only for what plainly is one sentence. Old statutes have no full stops.
func hasLaterPart(sentences string) bool {
	outside := phrase.Plain(sentences)
	return strings.Count(outside, "。") != 1 || !strings.HasSuffix(outside, "。") || twoLimbs().MatchString(outside)
}
