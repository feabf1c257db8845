package tools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// maxSuggestions is how many alternatives an error offers as calls.
const maxSuggestions = 5

// locate finds a provision, paragraph or item. name is what suggested calls use for the law. Of several
// with one number it returns the first that is not deleted.
func (r request) locate(text *source.Text, name string, args addressArgs) (law.Found, error) {
	all, err := r.locateAll(text, name, args)
	return all.Best(), err
}

// locateAll returns everything at an address. With an error, it returns as much as was found.
func (r request) locateAll(text *source.Text, name string, args addressArgs) (law.Matches, error) {
	a, err := args.read(text.Document)
	if err != nil {
		if reached, missing := text.Locate(a); missing == nil && a.Num != "" {
			return reached, err
		}
		return law.Matches{{}}, err
	}
	all, err := text.Locate(a)
	missing, isMissing := errors.AsType[*law.MissingError](err)
	first := law.Found{}
	if isMissing {
		first = missing.Reached
	} else if err == nil {
		first = all[0]
	}
	// The TypeScript server wants the paragraph of an item whenever there are several.
	if args.Item.Given && a.Paragraph == 0 && first.Provision != nil && len(first.Provision.All("Paragraph")) > 1 {
		first = law.Found{Address: law.Address{Place: first.Place}, Index: first.Index, Provision: first.Provision, Node: first.Provision}
		missing, isMissing = &law.MissingError{Miss: law.SeveralParagraphs, Asked: a, Reached: first}, true
	}
	if isMissing {
		return law.Matches{first}, r.missing(text, name, args, missing)
	} else if err != nil {
		return law.Matches{first}, err
	}
	return all, nil
}

func (r request) missing(text *source.Text, name string, args addressArgs, m *law.MissingError) error {
	title, reached := text.Revision.Title, m.Reached
	notFound := mcp.Errorf(mcp.CodeArticleNotFound, "%s に%sはありません", title, m.Asked.Label())
	switch m.Miss {
	case law.NoSuppl:
		return checkSuppl(text, name, m.Asked.Suppl)
	case law.NotInOwnSuppl:
		notFound.Message = fmt.Sprintf("%s の制定時の附則に「%s」は収録されていません", title, args.Article)
		return r.offerSuppls(notFound, text, name, args, m.Asked.Num)
	case law.NoAppendix, law.SeveralAppendices:
		return r.missingAppendix(text, name, args, m)
	case law.NoParagraph:
		return notFound.WithHint(fmt.Sprintf("項は 1 から数え、%sには %d 項あります。paragraph を省くと全体を返します", reached.Label(), len(reached.Provision.All("Paragraph"))))
	case law.SeveralParagraphs:
		count := len(reached.Provision.All("Paragraph"))
		return mcp.Invalid(fmt.Sprintf("%s %sには項が %d あるため、item には paragraph も必要です", title, reached.Label(), count),
			mcp.Issue{Path: "paragraph", Message: "item を指定するときは必須です"}).WithHint(fmt.Sprintf("paragraph に 1 から %d までの項番号を指定してください", count))
	case law.NoItem, law.NoSubitem:
		return notFound.WithHint(fmt.Sprintf("%sには号が %d あります。item を省くと全体を返します", reached.Label(), len(reached.Node.All("Item"))))
	}
	return r.withWhereabouts(text, m.Asked.Place, r.missingProvision(text, name, args, m.Asked.Place))
}

// withDay adds the text's day to a suggested call, which would otherwise read today's law.
func withDay(example mcp.Args, text *source.Text) mcp.Args { return onDay(example, text.At) }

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

func (r request) missingAppendix(text *source.Text, name string, a addressArgs, m *law.MissingError) error {
	all := m.Candidates
	e := mcp.Errorf(mcp.CodeArticleNotFound, "%s に「%s」はありません", text.Revision.Title, a.Article)
	if m.Miss == law.SeveralAppendices {
		e = mcp.Invalid(fmt.Sprintf("%s に「%s」が %d あり、1 つに決められません", text.Revision.Title, a.Article, len(all)))
	}
	var names []string
	for n, i := range all[:min(len(all), 20)] {
		node, err := text.Node(i)
		if err != nil {
			return err
		}
		place := text.Provisions[i].Place
		if names = append(names, place.String()+" "+law.Caption(node)); n < maxSuggestions {
			e.WithActions(mcp.Suggest("get_law", names[n], withDay(mcp.Example("law_name", name).With("article", place.String()), text)))
		}
	}
	if len(all) == 0 {
		return e.WithHint("別表・様式などはありません").WithActions(tocAction(text, name))
	}
	return e.WithHint(fmt.Sprintf("別表・様式など %d 件のうち先頭 %d 件: %s", len(all), len(names), strings.Join(names, "、")))
}

func (r request) missingProvision(text *source.Text, name string, a addressArgs, place law.Place) *mcp.Error {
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
func (r request) offerSuppls(e *mcp.Error, text *source.Text, name string, a addressArgs, num law.Num) *mcp.Error {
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
