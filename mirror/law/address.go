package law

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// OwnSuppl is the Suppl of an address in the 附則 that a law was enacted with. That is what people mean
// by 附則第3条 unless they name an amending law.
const OwnSuppl = -1

// Address names a provision of a law, or a paragraph, item or subitem of one. What it does not name is
// zero. An article without a Num stands for the paragraphs that are outside any article.
type Address struct {
	Place
	// Title is an appendix's printed title, such as 別表第一, when it is not named by its position.
	Title     string
	Paragraph int
	Item      Num
	Subitem   string // the labels below the item: イ, or イ(1)
}

// Numbered reports whether the address has the number of an article, paragraph or item.
func (a Address) Numbered() bool {
	return a.Kind == Article && a.Num != "" || a.Paragraph != 0 || a.Item != ""
}

// Article returns the provision's name as the article field of a response has it: 57の2, 附則(3) 5, 別表第一.
func (a Address) Article() string {
	if a.Title != "" {
		return a.prefixed(a.Title)
	}
	if a.Kind == Article && a.Num == "" && a.Numbered() {
		a.Kind = Paragraphs
	}
	return a.String()
}

// Label returns the name for a heading or a sentence: 第57条の2第1項第3号イ, 附則(3) 第5条, 別表第一.
func (a Address) Label() string {
	if a.Title != "" {
		return a.Article() + a.PartLabel()
	}
	return a.Place.Label() + a.PartLabel()
}

// PartLabel returns the part of Label that is below the provision: 第1項第3号イ.
func (a Address) PartLabel() string {
	var label string
	if a.Paragraph > 0 {
		label = "第" + strconv.Itoa(a.Paragraph) + "項"
	}
	if a.Item != "" {
		label += a.Item.Label("号")
	}
	return label + a.Subitem
}

// ParseAddress reads the citation of one provision, without its law, as people type it: 709, 30の2,
// 第三十条の二第一項第三号イ, 36①二, 附則第3条, 別表第一, 本則. It also reads all that Place.String and
// Address.Label write. An error wraps ErrBadNum.
func ParseAddress(typed string) (Address, error) {
	text := strings.NewReplacer("（", "(", "）", ")", "條", "条", "付則", "附則").Replace(Narrow(Typed(typed)))
	suppl, rest := cutSuppl(text)
	a, ok := parseWithinPart(rest, suppl != 0)
	if !ok {
		return Address{}, fmt.Errorf("%w: %s", ErrBadNum, typed)
	}
	a.Suppl = suppl
	return a, nil
}

// cutSuppl splits 附則(3) or 附則 from what follows it.
func cutSuppl(text string) (suppl int, rest string) {
	if n, rest, ok := cutOrdinal(text, "附則("); ok {
		return n, rest
	}
	if rest, ok := strings.CutPrefix(text, "附則"); ok {
		return OwnSuppl, strings.TrimSpace(rest)
	}
	return 0, text
}

func cutOrdinal(s, prefix string) (n int, rest string, ok bool) {
	s, ok = strings.CutPrefix(s, prefix)
	if !ok {
		return 0, "", false
	}
	n, size := ScanNumber(s)
	rest, ok = strings.CutPrefix(s[size:], ")")
	return n, strings.TrimSpace(rest), ok && n > 0
}

// parseWithinPart reads an address inside the 本則 or inside one 附則.
func parseWithinPart(text string, inSuppl bool) (Address, bool) {
	if n, rest, ok := cutOrdinal(text, "別表("); ok {
		return withParts(Place{Kind: Appendix, Num: WholeNum(n)}, rest)
	}
	if inSuppl {
		if a, ok := withParts(Place{Kind: Paragraphs}, text); ok {
			return a, true
		}
	}
	for _, kind := range []Kind{Paragraphs, Preamble, Enactment} {
		place := Place{Kind: kind}
		if rest, ok := strings.CutPrefix(text, place.String()); ok && !inSuppl {
			return withParts(place, strings.TrimSpace(rest))
		}
	}
	if num, err := ParseNumOrRange(text, "条"); err == nil {
		return Address{Place: Place{Num: num}}, true
	}
	chain, whole := scanTyped(bareArticle().ReplaceAllString(text, "${1}条$2"))
	switch {
	case whole && chain.Top == ArticleLevel, whole && chain.Top == AppendixLevel && chain.Title != OnlyAppendix:
		return chain.Address, true
	case NamesAppendix(text):
		return Address{Place: Place{Kind: Appendix}, Title: text}, true
	}
	return Address{}, false
}

// withParts completes a place with the paragraph or item that a text, which may be empty, names.
func withParts(place Place, text string) (Address, bool) {
	chain, whole := scanTyped(text)
	chain.Place = place
	return chain.Address, text == "" || whole && chain.Top > ArticleLevel
}

const numeral = `[0-9一二三四五六七八九十百千]+`

var (
	// bareArticle is an article's number without 条, before its paragraph: the 36 of 36① and 36第1項.
	bareArticle = phrase.Pattern(`^(第?` + numeral + `(?:の` + numeral + `)*)( *[第①-⑳㉑-㉟㊱-㊿])`)
	// circledParagraph is ① with the item that may follow it: ①二, ①十二の八.
	circledParagraph = phrase.Pattern(`([①-⑳㉑-㉟㊱-㊿])(?:(` + numeral + `)号?((?:の` + numeral + `)*))?`)
	subitemLabels    = phrase.Pattern(`^(?:[ァ-ン]|\([0-9a-zA-Z一二三四五六七八九十ァ-ン]+\))+$`)
	itemWithSubitem  = phrase.Pattern(`^(.*?[0-9一二三四五六七八九十百千号]) *([ァ-ン(].*)$`)
)

// scanTyped reads a chain with its subitem, and reports whether that is the whole text.
func scanTyped(text string) (chain Chain, whole bool) {
	text = circledParagraph().ReplaceAllStringFunc(text, func(written string) string {
		parts := circledParagraph().FindStringSubmatch(written)
		spelled := "第" + strconv.Itoa(Circled(firstRune(written))) + "項"
		if parts[2] != "" {
			spelled += "第" + parts[2] + "号" + parts[3]
		}
		return spelled
	})
	chain = ScanChain(text, Draft)
	rest := subitemKey(text[chain.Size:])
	if chain.Item != "" && subitemLabels().MatchString(rest) {
		chain.Subitem, rest = rest, ""
	}
	return chain, chain.Size > 0 && chain.Step == Absolute && chain.Suppl == 0 && rest == ""
}

// subitemKey is the form in which the labels of subitems are compared: （１） and ⑴ are (1).
func subitemKey(label string) string {
	return strings.Join(strings.Fields(norm.NFKC.String(label)), "")
}

// ParseItem reads the number of an item, and any subitem after it: 8, 第八号の二, 12の8ロ.
func ParseItem(typed string) (item Num, subitem string, err error) {
	item, err = ParseNumOrRange(Typed(typed), "号")
	parts := itemWithSubitem().FindStringSubmatch(subitemKey(Typed(typed)))
	if err == nil || parts == nil || !subitemLabels().MatchString(parts[2]) {
		return item, "", err
	}
	item, err = ParseNum(parts[1], "号")
	return item, parts[2], err
}
