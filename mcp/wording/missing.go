package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Problem says why something could not be had.
type Problem struct {
	Message string
	// Details are further facts, a sentence each. They give no advice, which depends on the front end.
	Details []string
	Links   []Link
}

// String returns the message and the details as one text.
func (p Problem) String() string {
	return strings.Join(append([]string{p.Message}, p.Details...), "。")
}

func (p *Problem) addf(format string, args ...any) {
	p.Details = append(p.Details, fmt.Sprintf(format, args...))
}

// MaxAlternatives is how many alternatives a Problem links to.
const MaxAlternatives = 5

// linkTo leads to a view of the same text again, under the name that it was asked for by.
func linkTo(text *source.Text, view View, label string, address law.Address) Link {
	return Link{View: view, Label: label, Law: text.Identity.Name, Address: address, At: text.At}
}

// Contents links to a text's table of contents.
func Contents(text *source.Text) Link {
	return linkTo(text, ViewContents, "目次で条番号を確かめられます", law.Address{})
}

// WholeSuppl links to the nth 附則 of a text.
func WholeSuppl(text *source.Text, n int) Link {
	return linkTo(text, ViewSuppl, "この附則の全体を読めます", law.Address{Place: law.Place{Suppl: n}})
}

// Unreadable says which part of a citation could not be read.
func Unreadable(e *provision.UnreadableError) string {
	if e.Part == provision.ItemPart {
		return "号番号を読めません: " + e.Typed
	}
	return "条番号を読めません: " + e.Typed
}

// Missing says why a citation leads to nothing, and what may have been meant.
func Missing(e *provision.MissingError) Problem {
	text, title, reached := e.Text, e.Text.Revision.Title, e.Reached
	p := Problem{Message: title + " に" + e.Asked.Label() + "はありません"}
	switch e.Miss {
	case law.NoSuppl:
		return NoSuppl(text, e.Asked.Suppl)
	case law.NotInOwnSuppl:
		asked := e.Asked
		asked.Suppl = law.OwnSuppl
		p.Message = fmt.Sprintf("%s の制定時の附則に「%s」は収録されていません", title, asked.Label())
		p.offerSuppls(e)
	case law.SeveralArticles:
		p.Message = "指定できる条は 1 つです: " + e.Asked.Label()
		p.Links = []Link{Contents(text)}
	case law.NoAppendix, law.SeveralAppendices:
		p = missingAppendix(e)
	case law.NoProvision:
		p.missingProvision(e)
		p.addOnlyPublished(e)
	case law.NoParagraph:
		p.addf("項は 1 から数え、%sには %d 項あります", reached.Label(), len(reached.Provision.All("Paragraph")))
	case law.SeveralParagraphs:
		p.Message = fmt.Sprintf("%s %sには項が %d あるため、号には項の番号も必要です", title, reached.Label(), len(reached.Provision.All("Paragraph")))
	case law.NoItem:
		p.countItems(reached)
	case law.NoSubitem:
		p.addf("%sには号の細分が %d あります", reached.Label(), len(reached.Node.All("Subitem1")))
	}
	if e.Excerpt && e.Miss != law.SeveralParagraphs && e.Miss != law.SeveralAppendices && e.Miss != law.SeveralArticles {
		p.markExcerpt(e)
	}
	return p
}

// countItems says how many items there are: in each paragraph that has any, if none was named.
func (p *Problem) countItems(reached law.Found) {
	before := len(p.Details)
	for _, paragraph := range reached.Node.All("Paragraph") {
		if items := len(paragraph.All("Item")); items > 0 {
			inner := reached
			inner.Paragraph = paragraph.Number().Head()
			p.addf("%sには号が %d あります", inner.Label(), items)
		}
	}
	if len(p.Details) == before {
		p.addf("%sには号が %d あります", reached.Label(), len(reached.Node.All("Item")))
	}
}

// markExcerpt keeps a miss in an excerpt from reading as "there is none".
func (p *Problem) markExcerpt(e *provision.MissingError) {
	if e.Asked.Suppl != 0 {
		p.addf("e-Gov にはこの附則の一部（抄）しか無いため、実際の附則にはある可能性があります")
		return
	}
	p.Message = fmt.Sprintf("%s の%sは e-Gov に収録されていません。e-Gov にはこの法令の一部（抄）しかありません", e.Text.Revision.Title, e.Asked.Label())
	p.addf("実際の法令にはある可能性があり、官報で確かめられます")
}

// NoSuppl says that a text has no nth 附則.
func NoSuppl(text *source.Text, n int) Problem {
	p := Problem{Message: fmt.Sprintf("%s に附則(%d) はありません", text.Revision.Title, n), Links: []Link{Contents(text)}}
	if len(text.Suppls) == 0 {
		p.addf("この法令に附則はありません")
	} else {
		p.addf("附則は %d 本あります", len(text.Suppls))
	}
	return p
}

func missingAppendix(e *provision.MissingError) Problem {
	text := e.Text
	p := Problem{Message: fmt.Sprintf("%s に「%s」はありません", text.Revision.Title, e.Asked.Article())}
	if e.Miss == law.SeveralAppendices {
		p.Message = fmt.Sprintf("%s に「%s」が %d あり、1 つに決められません", text.Revision.Title, e.Asked.Article(), len(e.Candidates))
	}
	if len(e.Appendices) == 0 {
		p.addf("別表・様式などはありません")
		p.Links = []Link{Contents(text)}
		return p
	}
	var names []string
	for n, appendix := range e.Appendices {
		names = append(names, appendix.Label())
		if n < MaxAlternatives {
			p.Links = append(p.Links, linkTo(text, ViewText, appendix.Label(), appendix.Address))
		}
	}
	p.addf("別表・様式など %d 件のうち先頭 %d 件: %s", len(e.Candidates), len(names), strings.Join(names, "、"))
	return p
}

func (p *Problem) missingProvision(e *provision.MissingError) {
	text, title, place := e.Text, e.Text.Revision.Title, law.Address{Place: e.Asked.Place}
	p.Message = title + " に" + place.Label() + "はありません"
	sentences, elsewhere := Vacancy(text, place, e.Vacancy)
	p.Details = sentences
	switch {
	case place.Kind == law.Paragraphs && place.Suppl > 0:
		p.Message = fmt.Sprintf("%s の%sは条に分かれています", title, place.Label())
		p.Links = []Link{WholeSuppl(text, place.Suppl)}
	case e.StartsWith != nil:
		p.Message = fmt.Sprintf("%s の本則は未施行です。施行日は %s です", title, TakesEffect(e.StartsWith))
		p.Links = []Link{*ReadRevision(e.StartsWith, place)}
	case place.Kind == law.Paragraphs:
		p.Message = title + " の本則は条に分かれています"
		p.Links = []Link{Contents(text)}
	case len(e.Suppls) > 0:
		p.Message = fmt.Sprintf("%s の本則に%sはありません", title, place.Label())
		p.offerSuppls(e)
	case e.Loose && place.Suppl > 0:
		p.addf("この附則は条に分かれておらず、項だけでできています")
		p.Links = []Link{Contents(text), WholeSuppl(text, place.Suppl)}
	case e.Loose:
		p.addf("この法令の本則は条に分かれていません")
		p.Links = []Link{Contents(text), linkTo(text, ViewText, "本則の全体を読めます", law.Address{Place: law.Place{Kind: law.Paragraphs}})}
	default:
		p.Links = []Link{Contents(text)}
	}
	p.Links = append(p.Links, elsewhere...)
}

// maxNamedSuppls bounds a sentence: a tax law has a 第2条 in a hundred of its 附則.
const maxNamedSuppls = 10

// offerSuppls points from a missing article to the 附則 that have its number.
func (p *Problem) offerSuppls(e *provision.MissingError) {
	if len(e.Suppls) == 0 {
		p.Links = []Link{Contents(e.Text)}
		return
	}
	var names []string
	for n, suppl := range e.Suppls[:min(len(e.Suppls), maxNamedSuppls)] {
		name := fmt.Sprintf("附則(%d) %s", suppl, e.Text.Suppls[suppl-1].Origin())
		names = append(names, name)
		if n < MaxAlternatives {
			there := e.Asked
			there.Suppl = suppl
			p.Links = append(p.Links, linkTo(e.Text, ViewText, name+" の"+there.Num.Label("条")+"を読めます", there))
		}
	}
	if more := len(e.Suppls) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("ほか %d 本", more))
	}
	p.addf("同じ番号の条が附則にあります: %s", strings.Join(names, "、"))
}
