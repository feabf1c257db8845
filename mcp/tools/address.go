package tools

import (
	"regexp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// address is a provision, paragraph or item as a caller asks for it.
type address struct {
	Article    string      `json:"article"`
	Paragraph  int         `json:"paragraph"`
	Item       mcp.Numeral `json:"item"`
	SupplIndex int         `json:"suppl_index"`
}

const numeral = `[0-9一二三四五六七八九十百千]+`

// fullCitation is an article with its paragraph or item. A branch number needs a 第 or a space after
// it: 398条の21項 could be cut in two places.
var fullCitation = regexp.MustCompile(`^(.+?[条條](?:(?:[のノ]` + numeral + `)+[第 ])?) *(?:第? *(` + numeral + `) *項)? *(第? *` + numeral + ` *号(?:[のノ]` + numeral + `)*)?$`)

// appendixItem is 別表第二第一号, in the groups of fullCitation. 別表第一号 is a title.
var appendixItem = regexp.MustCompile(`^(別表第?` + numeral + `(?:の` + numeral + `)*)() *(第 *` + numeral + ` *号(?:の` + numeral + `)*)$`)

// unpacked moves the 項 and 号 of an article such as 709条1項 to their own fields.
func (a address) unpacked() (address, error) {
	typed := law.Narrow(law.Typed(a.Article))
	m := fullCitation.FindStringSubmatch(typed)
	if m == nil {
		m = appendixItem.FindStringSubmatch(typed)
	}
	if m == nil || m[2]+m[3] == "" {
		return a, nil
	}
	contradiction := func(field string) error {
		return mcp.Invalid("article と "+field+" の番号が食い違っています", mcp.Issue{Path: field, Message: "article に書かれた番号と違います"})
	}
	if m[2] != "" {
		n, size := law.ScanNumber(m[2])
		if n == 0 || size < len(m[2]) {
			return a, nil // and so it is an unreadable article
		}
		if a.Paragraph != 0 && a.Paragraph != n {
			return a, contradiction("paragraph")
		}
		a.Paragraph = n
	}
	if m[3] != "" {
		written, _ := law.ParseNum(m[3], "号") // locate reports an unreadable one
		if given, _ := law.ParseNum(a.Item.Text, "号"); a.Item.Given && given != written {
			return a, contradiction("item")
		}
		a.Item = mcp.Numeral{Text: m[3], Given: true}
	}
	a.Article = strings.TrimRight(m[1], "第 ")
	return a, nil
}

// place reads the article. bareSuppl is set for 附則第3条, which does not say which 附則.
func (a address) place() (place law.Place, bareSuppl bool, err error) {
	if place, err = law.ParsePlace(a.Article); err == nil {
		return place, false, nil
	}
	rest, bareSuppl := strings.CutPrefix(strings.Replace(law.Narrow(law.Typed(a.Article)), "付則", "附則", 1), "附則")
	switch {
	case !bareSuppl:
		return place, false, err
	case rest == "":
		return law.Place{Kind: law.Paragraphs}, true, nil
	}
	place.Num, err = law.ParseNumOrRange(strings.TrimSpace(rest), "条")
	return place, err == nil, err
}
