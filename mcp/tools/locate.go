package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// located is what an address leads to. After an error, it has as much as was found.
type located struct {
	place     law.Place // as asked for, which in a merged range is not the provision's own
	index     int       // of the provision
	provision *law.Node
	paragraph int
	item      law.Num
	node      *law.Node // the provision, paragraph or item
	namesakes int       // how many others answer to the same address
}

func (l located) label() string {
	label := l.place.Label()
	if l.place.Kind == law.Appendix && law.Caption(l.provision) != "" {
		label += " " + law.Caption(l.provision)
	}
	if l.paragraph > 0 {
		label += "第" + strconv.Itoa(l.paragraph) + "項"
	}
	if l.item != "" {
		label += l.item.Label("号")
	}
	return label
}

func (l located) deleted() bool { return law.IsDeleted(l.node) }

// maxSuggestions is how many alternatives an error offers as calls.
const maxSuggestions = 5

// locate finds a provision, paragraph or item. name is what suggested calls use for the law. Of several
// with one number it returns the first that is not deleted.
func (r request) locate(text *source.Text, name string, a address) (located, error) {
	all, err := r.locateAll(text, name, a)
	return foremost(all), err
}

func foremost(all []located) located {
	if len(all) == 1 {
		return all[0]
	}
	return all[max(slices.IndexFunc(all, func(l located) bool { return !l.deleted() }), 0)]
}

// locateAll returns everything at an address, in document order: a few laws give one number to several
// articles, paragraphs or items. With an error, it returns as much as was found of the first.
func (r request) locateAll(text *source.Text, name string, a address) (all []located, err error) {
	var first located
	if a, err = a.unpacked(); err == nil {
		first, err = r.locateProvision(text, name, a)
	}
	if err != nil {
		return []located{first}, err
	}
	var partial located
	var missing error
	for _, i := range samePlace(text, first.index) {
		l := located{place: first.place, index: i}
		if l.provision, err = text.Node(i); err != nil {
			return []located{first}, err
		}
		l.node = l.provision
		if found, err := l.inside(text, a); err == nil {
			all = append(all, found...)
		} else if missing == nil {
			partial, missing = found[0], err
		}
	}
	if all == nil {
		return []located{partial}, missing
	}
	for i := range all {
		all[i].namesakes = len(all) - 1
	}
	return all, nil
}

// samePlace returns the provisions that stand at the place of the ith, itself included.
func samePlace(text *source.Text, i int) (indexes []int) {
	for n := range text.Provisions {
		if text.Provisions[n].Place == text.Provisions[i].Place {
			indexes = append(indexes, n)
		}
	}
	return indexes
}

// inside narrows a whole provision to the paragraphs or items of an address. With an error, it returns
// as much as was found.
func (l located) inside(text *source.Text, a address) ([]located, error) {
	found, title := []located{l}, text.Revision.Title
	if own := text.Provisions[l.index].Place; own != l.place || (a.Paragraph > 1 || a.Item.Given) && l.deleted() {
		return found, nil // whatever paragraphs it had went with it
	}
	paragraphs := l.provision.All("Paragraph")
	switch {
	case a.Paragraph > 0:
		if found = numbered(found, "Paragraph", law.Num(strconv.Itoa(a.Paragraph))); found == nil {
			return []located{l}, mcp.Errorf(mcp.CodeArticleNotFound, "%s に%s第%d項はありません", title, l.label(), a.Paragraph).
				WithHint(fmt.Sprintf("項は 1 から数え、%sには %d 項あります。paragraph を省くと全体を返します", l.label(), len(paragraphs)))
		}
	case a.Item.Given && len(paragraphs) > 1:
		return found, mcp.Invalid(fmt.Sprintf("%s %sには項が %d あるため、item には paragraph も必要です", title, l.label(), len(paragraphs)),
			mcp.Issue{Path: "paragraph", Message: "item を指定するときは必須です"}).WithHint("paragraph に 1 から " + strconv.Itoa(len(paragraphs)) + " までの項番号を指定してください")
	case a.Item.Given && len(paragraphs) == 1:
		found[0].node, found[0].paragraph = paragraphs[0], 1
	}
	if !a.Item.Given {
		return found, nil
	}
	num, err := law.ParseNumOrRange(law.Typed(a.Item.Text), "号")
	if err != nil {
		return found, mcp.Errorf(mcp.CodeInvalidArticleNum, "号番号を読めません: %s", a.Item.Text).WithHint(`8、"8の2"、"第八号の二" のように指定してください`)
	}
	if items := numbered(found, "Item", num); items != nil {
		return items, nil
	}
	return found, mcp.Errorf(mcp.CodeArticleNotFound, "%s に%s%sはありません", title, found[0].label(), num.Label("号")).
		WithHint(fmt.Sprintf("%sには号が %d あります。item を省くと全体を返します", found[0].label(), len(found[0].node.All("Item"))))
}

// numbered steps down from each of parents to every Paragraph or Item of that number.
func numbered(parents []located, tag string, num law.Num) (found []located) {
	for _, l := range parents {
		if tag == "Item" {
			l.item = num
		} else {
			l.paragraph, _ = law.ScanNumber(string(num))
		}
		rest := law.Node{Children: l.node.Children}
		for l.node = rest.Numbered(tag, num); l.node != nil; l.node = rest.Numbered(tag, num) {
			found, rest.Children = append(found, l), rest.Children[slices.Index(rest.Children, l.node)+1:]
		}
	}
	return found
}

// withDay adds the text's day to a suggested call, which would otherwise read today's law.
func withDay(example mcp.Args, text *source.Text) mcp.Args { return onDay(example, text.At) }

func onDay(example mcp.Args, at law.Day) mcp.Args {
	if at == "" {
		return example
	}
	return example.With("at", at)
}

func tocAction(text *source.Text, name string) mcp.Action {
	return mcp.Suggest("get_toc", "目次で条番号を確かめられます", withDay(mcp.Example("law_name", name), text))
}

func supplRangeAction(text *source.Text, name string, index int) mcp.Action {
	return mcp.Suggest("get_law_range", "この附則の全体を読めます", withDay(mcp.Example("law_name", name).With("suppl_index", index), text))
}

// checkSuppl is the error for a 附則 that the law does not have, or nil.
func checkSuppl(text *source.Text, name string, index int) error {
	count := len(text.Suppls)
	if index <= count {
		return nil
	}
	hint := fmt.Sprintf("附則は %d 本あります。suppl_index は 1 から %d までです", count, count)
	if count == 0 {
		hint = "この法令に附則はありません"
	}
	return mcp.Errorf(mcp.CodeRangeNotFound, "%s に附則(%d) はありません", text.Revision.Title, index).WithHint(hint).WithActions(tocAction(text, name))
}

func (r request) locateProvision(text *source.Text, name string, a address) (l located, err error) {
	var bareSuppl bool
	l.place, bareSuppl, err = a.place()
	byTitle := err != nil && law.NamesAppendix(a.Article)
	if err != nil && !byTitle {
		return l, mcp.Errorf(mcp.CodeInvalidArticleNum, "条番号を読めません: %s", a.Article).
			WithHint("709、30の2、第30条の2、第三十条の二、第30条の2第1項、附則第3条、別表第一、本則、前文 のように、1 つの条だけを指定してください。法令名・見出し・ただし書などは含めません")
	}
	if l.place.Suppl != 0 && a.SupplIndex != 0 && l.place.Suppl != a.SupplIndex {
		return l, mcp.Invalid("article と suppl_index が別の附則を指しています", mcp.Issue{Path: "suppl_index", Message: "article の附則の番号と違います"})
	}
	l.place.Suppl = max(l.place.Suppl, a.SupplIndex)
	if bareSuppl && l.place.Suppl == 0 {
		// Lawyers mean the law's own 附則 unless they name an amending law.
		l.place.Suppl = 1 + slices.IndexFunc(text.Suppls, func(s law.Suppl) bool { return s.AmendLawNum == "" })
		if l.place.Suppl == 0 || l.place.Kind == law.Article && text.Find(l.place) < 0 {
			e := mcp.Errorf(mcp.CodeArticleNotFound, "%s の制定時の附則に「%s」は収録されていません", text.Revision.Title, a.Article)
			return l, r.offerSuppls(e, text, name, a, l.place.Num)
		}
	}
	if err := checkSuppl(text, name, l.place.Suppl); err != nil {
		return l, err
	}
	if byTitle {
		return r.locateAppendix(text, name, a)
	}
	if l.index = text.Find(l.place); l.index < 0 {
		return l, r.withWhereabouts(text, l.place, r.missingProvision(text, name, a, l.place))
	}
	return l, nil
}

// locateAppendix finds an appendix by its printed title.
func (r request) locateAppendix(text *source.Text, name string, a address) (l located, err error) {
	matches, all, err := text.FindAppendices(a.Article, a.SupplIndex)
	if err != nil {
		return l, err
	}
	if len(matches) == 1 {
		return located{index: matches[0], place: text.Provisions[matches[0]].Place}, nil
	}
	e := mcp.Errorf(mcp.CodeArticleNotFound, "%s に「%s」はありません", text.Revision.Title, a.Article)
	if len(matches) > 1 {
		e, all = mcp.Invalid(fmt.Sprintf("%s に「%s」が %d あり、1 つに決められません", text.Revision.Title, a.Article, len(matches))), matches
	}
	var names []string
	for n, i := range all[:min(len(all), 20)] {
		node, err := text.Node(i)
		if err != nil {
			return l, err
		}
		place := text.Provisions[i].Place
		if names = append(names, place.String()+" "+law.Caption(node)); n < maxSuggestions {
			e.WithActions(mcp.Suggest("get_law", names[n], withDay(mcp.Example("law_name", name).With("article", place.String()), text)))
		}
	}
	if len(all) == 0 {
		return l, e.WithHint("別表・様式などはありません").WithActions(tocAction(text, name))
	}
	return l, e.WithHint(fmt.Sprintf("別表・様式など %d 件のうち先頭 %d 件: %s", len(all), len(names), strings.Join(names, "、")))
}

func (r request) missingProvision(text *source.Text, name string, a address, place law.Place) *mcp.Error {
	e := mcp.Errorf(mcp.CodeArticleNotFound, "%s に%sはありません", text.Revision.Title, place.Label())
	loose := text.Find(law.Place{Kind: law.Paragraphs, Suppl: place.Suppl}) >= 0
	start := place
	start.Num, _ = place.Num.Bounds()
	switch {
	case start != place && text.Find(start) >= 0:
		return mcp.Errorf(mcp.CodeInvalidArticleNum, "article に指定できる条は 1 つです: %s", a.Article).
			WithHint("条ごとに呼び出すか、章や節を get_law_range で読んでください").WithActions(tocAction(text, name))
	case place.Kind == law.Paragraphs && place.Suppl > 0:
		e.Message = fmt.Sprintf("%s の%sは条に分かれています", text.Revision.Title, place.Label())
		return e.WithHint("条番号を指定するか、全体を get_law_range で読んでください").WithActions(supplRangeAction(text, name, place.Suppl))
	case text.Standing == mirror.NotYetInForce && text.Revision.EmptyMain && place.Suppl == 0:
		first := firstWithText(text)
		e.Message = fmt.Sprintf("%s の本則は未施行です。施行日は %s です", text.Revision.Title, takesEffect(first))
		return e.WithHint("施行後の条文は next_actions の呼び出しで読めます").WithActions(*readRevision(first, &place))
	case place.Kind == law.Article && place.Suppl == 0 && len(text.SupplsWith(place.Num)) > 0:
		e.Message = fmt.Sprintf("%s の本則に%sはありません", text.Revision.Title, place.Label())
		return r.offerSuppls(e, text, name, a, place.Num)
	case loose && place.Suppl > 0:
		return e.WithHint("この附則は条に分かれておらず、項だけでできています").WithActions(tocAction(text, name), supplRangeAction(text, name, place.Suppl))
	case loose:
		return e.WithHint("この法令の本則は条に分かれていません。article に 本則 を指定してください").WithActions(
			tocAction(text, name), mcp.Suggest("get_law", "本則の全体を読めます", withDay(mcp.Example("law_name", name).With("article", "本則"), text)))
	}
	return e.WithHint("目次で条番号を確かめてください").WithActions(tocAction(text, name))
}

// maxNamedSuppls bounds a hint: a tax law has a 第2条 in a hundred of its 附則.
const maxNamedSuppls = 10

// offerSuppls points from a missing article to the 附則 that have its number.
func (r request) offerSuppls(e *mcp.Error, text *source.Text, name string, a address, num law.Num) *mcp.Error {
	suppls := text.SupplsWith(num)
	if len(suppls) == 0 {
		return e.WithHint("目次で附則の番号と条番号を確かめてください").WithActions(tocAction(text, name))
	}
	var names []string
	for n, index := range suppls[:min(len(suppls), maxNamedSuppls)] {
		if names = append(names, fmt.Sprintf("附則(%d) %s", index, text.Suppls[index-1].Origin())); n < maxSuggestions {
			example := withDay(mcp.Example("law_name", name).With("article", a.Article), text)
			if r.Tool == "get_law" {
				example = r.Args
			}
			e.WithActions(mcp.Suggest("get_law", names[n]+" の"+num.Label("条")+"を読めます", example.With("suppl_index", index)))
		}
	}
	if more := len(suppls) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("ほか %d 本（一覧は get_toc）", more))
	}
	return e.WithHint("同じ番号の条が附則にあります: " + strings.Join(names, "、") + "。附則の条なら suppl_index を指定してください")
}
