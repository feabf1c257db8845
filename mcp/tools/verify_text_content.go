package tools

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

func (d *draftVerifier) wording(n *law.Node) prose.Wording {
	w, _ := once(d.wordings, n, func() (prose.Wording, error) { return prose.NewWording(law.CaptionAndBody(n)), nil })
	return w
}

// bestOf checks a citation against each of the provisions that share its number, and returns the
// first that it is true of, or else the foremost.
func (d *draftVerifier) bestOf(text *source.Text, c prose.Citation, all law.Matches) (best law.Found, verdict *finding, err error) {
	best = all.Best()
	for _, at := range all {
		own, err := d.content(text, c, at)
		if err != nil || own.Status == statusFound {
			return at, own, err
		}
		if at == best {
			verdict = own
		}
	}
	return best, verdict, nil
}

// content checks what a citation says of a provision that exists.
func (d *draftVerifier) content(text *source.Text, c prose.Citation, at law.Found) (*finding, error) {
	where := text.Revision.Title + " " + at.Label()
	read := mcp.Suggest("get_law", "条文を読めます", withDay(mcp.Example("law_name", text.Revision.Title).With("article", at.Place.String()), text))
	missing := func(part string) (*finding, error) {
		return failed(statusNotFound, mcp.Errorf(mcp.CodeArticleNotFound, "%sに%sはありません", where, part).WithActions(read)), nil
	}
	switch {
	case at.Deleted():
		return findingf(statusDeleted, "%sは削除されています", where), nil
	case c.Subitem != "" && !slices.ContainsFunc(at.Node.All("Subitem1"), func(n *law.Node) bool { return strings.Contains(n.Child("Subitem1Title").Text(), c.Subitem) }):
		return missing(c.Subitem)
	case c.Proviso && d.wording(at.Node).Missing("ただし") != "" && d.wording(at.Node).Missing("但") != "":
		return missing("ただし書")
	}
	verdict, err := d.checkCaption(text, c.Bracket, at)
	if err != nil {
		return nil, err
	}
	if verdict == nil && c.Quote != "" {
		verdict = d.checkQuote(where, c.Quote, at)
	}
	if verdict == nil {
		return &finding{Status: statusFound}, nil
	}
	verdict.Actions = []mcp.Action{read}
	return verdict, nil
}

// maxEchoedQuote is how much of the missing words a reason repeats.
const maxEchoedQuote = 60

func (d *draftVerifier) checkQuote(where, quote string, at law.Found) *finding {
	scope := at.Provision
	for _, p := range at.Provision.All("Paragraph") {
		if p == at.Node || slices.Contains(p.Children, at.Node) {
			scope = p // an item is quoted with its 柱書
		}
	}
	missing := d.wording(scope).Missing(quote)
	switch {
	case missing == "", prose.Describes(quote, law.Caption(at.Provision)):
		return nil
	case d.wording(at.Provision).Missing(quote) == "":
		return findingf(statusQuoteMismatch, "「%s」は %sではなく、同じ条の別の項にあります", mcp.Clipped(missing, maxEchoedQuote), where)
	}
	return findingf(statusQuoteMismatch, "%sに「%s」という文言はありません", where, mcp.Clipped(missing, maxEchoedQuote))
}

// headingsAround returns the titles of the 編, 章 and 節 that a provision stands in.
func headingsAround(text *source.Text, at law.Found) string {
	return strings.Join(text.DivisionTitles(text.Provisions[at.Index].Division), "")
}

func (d *draftVerifier) checkCaption(text *source.Text, bracket string, at law.Found) (*finding, error) {
	if bracket == "" || at.Place.Kind != law.Article || prose.Describes(bracket, law.Caption(at.Provision)) {
		return nil, nil
	}
	caption, err := governingCaption(text, at.Index)
	if caption == "" || err != nil {
		return nil, err // editors supply their own captions for the laws that have none
	}
	captions, err := once(d.captions, text.Document, func() (*prose.Captions, error) { return captionsOf(text.Document) })
	if err != nil {
		return nil, err
	}
	wrong, owner := captions.Contradicts(bracket, caption+headingsAround(text, at), d.wording(at.Provision))
	if !wrong {
		return nil, nil
	}
	verdict := findingf(statusCaptionMismatch, "%s %sの見出しは%sで、（%s）ではありません", text.Revision.Title, at.Place.Label(), caption, bracket)
	if owner != "" {
		verdict.Reason += "。それは" + owner + "の見出しです"
	}
	return verdict, nil
}

// governingCaption returns the ith provision's caption or, if it has none, the one that it shares
// with the articles before it (共通見出し).
func governingCaption(text *source.Text, i int) (string, error) {
	own := text.Provisions[i]
	for n := i; n >= 0 && text.Provisions[n].Division == own.Division && text.Provisions[n].Suppl == own.Suppl; n-- {
		if head, err := text.Head(n); err != nil {
			return "", err
		} else if caption := law.Caption(head); caption != "" {
			return caption, nil
		}
	}
	return "", nil
}

func captionsOf(doc *law.Document) (*prose.Captions, error) {
	captions := &prose.Captions{}
	for i, p := range doc.Provisions {
		if p.Kind != law.Article || p.Suppl != 0 {
			continue
		}
		head, err := doc.Head(i)
		if err != nil {
			return nil, err
		}
		captions.Add(p.Label(), law.Caption(head))
	}
	return captions, nil
}
