package tools

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// maxSiblings is how far back in a list the owner of a quotation after it is looked for.
const maxSiblings = 10

// noticed is what the notices on a citation depend on.
type noticed struct {
	text *source.Text
	at   located
}

// judge gives the verdict on a citation. siblings are the members of its list before it.
func (d *draftVerifier) judge(ctx context.Context, c prose.Citation, siblings []prose.Citation) (draftVerdict, error) {
	c = c.Placeless()
	verdict, err := once(d.verdicts, c, func() (draftVerdict, error) {
		verdict, err := d.check(ctx, c)
		if c.Confidence != prose.Stated {
			verdict = hedge(c, verdict)
		}
		return verdict, err
	})
	for i := 0; err == nil && verdict.Status == statusQuoteMismatch && i < len(siblings); i++ {
		sibling := siblings[i]
		sibling.Quote, sibling.Bracket = c.Quote, ""
		var other draftVerdict
		if other, err = d.judge(ctx, sibling, nil); other.Status == statusFound {
			c.Quote = ""
			return d.judge(ctx, c, nil)
		}
	}
	return verdict, err
}

// hedge weakens the verdict on a citation whose law is only a guess. Such a one is never not_found
// or deleted, and where the text may mean its own article, only a matching caption or quotation makes
// it found.
func hedge(c prose.Citation, v draftVerdict) draftVerdict {
	confirmed := v.Status == statusFound && (v.Quoted || prose.Describes(c.Bracket, v.Caption))
	switch {
	case c.Confidence == prose.Unlikely && !confirmed:
		return draftVerdict{finding: *findingf(statusNotChecked, "%s", uncheckedKinds[prose.Document])}
	case v.Status == statusNotFound, v.Status == statusDeleted:
		return draftVerdict{finding: *findingf(statusAmbiguous, "法令名がありません。直前の法令のことなら、%s", v.Reason)}
	}
	v.Inferred = v.LawID != ""
	return v
}

func (d *draftVerifier) check(ctx context.Context, c prose.Citation) (v draftVerdict, err error) {
	named, err := d.lawOf(ctx, c.Source)
	if err != nil {
		return v, err
	}
	if v.Article = c.Article.String(); named.text == nil {
		v.finding = *named.verdict
		return v, nil
	}
	text := named.text
	v.LawID, v.Paragraph, v.Item = text.Identity.ID, c.Paragraph.Head(), c.Item.String()
	at, verdict, err := d.place(text, c)
	if err != nil {
		return v, err
	}
	if at.provision != nil {
		v.Article, v.SupplIndex, v.Caption = law.Place{Kind: at.place.Kind, Num: at.place.Num}.String(), at.place.Suppl, law.Caption(at.provision)
		v.Paragraph = max(v.Paragraph, at.paragraph)
	}
	if verdict != nil {
		v.finding, v.Notices = *verdict, d.lawNotices(text)
		return v, nil
	}
	if v.Notices, err = once(d.notices, noticed{text, at}, func() ([]notice, error) { return d.provisionNotices(text, at) }); err != nil {
		return v, err
	}
	if verdict, err = d.content(text, c, at); err != nil {
		return v, err
	}
	v.finding, v.Quoted = *verdict, c.Quote != "" && verdict.Status == statusFound
	return v, nil
}

// place finds the provision. It returns a verdict if that ends the check.
func (d *draftVerifier) place(text *source.Text, c prose.Citation) (at located, verdict *finding, err error) {
	a := address{Article: c.Article.String(), Paragraph: c.Paragraph.Head(), Item: Numeral{Text: c.Item.String(), Given: c.Item != 0}}
	switch {
	case c.Impossible:
		return at, failed(statusNotFound, Errorf(CodeInvalidArticleNum, "ありえない条・項・号の番号です")), nil
	case c.Division != "":
		return at, findDivision(text, c.Division), nil
	case c.Appendix == ref.Unnumbered:
		a.Article = "別表"
	case c.Appendix != 0:
		a.Article = "別表第" + c.Appendix.String()
	case c.Position == ref.Position{}:
		return at, &finding{Status: statusFound}, nil
	}
	if a.SupplIndex, verdict = findSuppl(text, c); verdict != nil {
		return at, verdict, nil
	}
	if a.Article == "" {
		loose := law.Place{Kind: law.Paragraphs, Suppl: a.SupplIndex}
		if a.Article = loose.String(); text.Find(loose) < 0 {
			return at, findingf(statusAmbiguous, "%s のどの条の項・号かが書かれていません", text.Revision.Title), nil
		}
	}
	name := text.Revision.Title
	if at, err = d.locate(text, name, a); err != nil && a.Paragraph == 0 && a.Item.Given && at.provision != nil {
		// People leave out the 第1項 of an article whose other paragraphs have no such item.
		if holders := paragraphsWith(at.provision, c.Item.Num()); len(holders) <= 1 {
			a.Paragraph = append(holders, 1)[0]
			at, err = d.locate(text, name, a)
		}
	}
	if err == nil {
		return at, nil, nil
	}
	if verdict, err = misplaced(err); verdict != nil && c.Appendix == ref.Unnumbered && len(verdict.Actions) > 0 && verdict.Actions[0].Action == "get_law" {
		verdict.Status, verdict.Code = statusAmbiguous, ""
	}
	return at, verdict, err
}

// findSuppl returns the position of the 附則 that a citation means, or 0 for the 本則.
func findSuppl(text *source.Text, c prose.Citation) (int, *finding) {
	title, num := text.Revision.Title, c.Article.Num()
	suppl := 1 + slices.IndexFunc(text.Suppls, func(s law.Suppl) bool {
		return s.AmendLawNum == c.SupplNumber || c.SupplNumber != "" && law.LawNumKey(s.AmendLawNum) == law.LawNumKey(c.SupplNumber)
	})
	has := func(suppl int, num law.Num) bool { return text.Find(law.Place{Suppl: suppl, Num: num}) >= 0 }
	switch {
	case !c.Suppl && num != "" && suppl > 0 && !has(0, num) && has(suppl, num) && numberedOn(text.Outline, suppl):
		return suppl, nil // such an article is cited without the word 附則
	case !c.Suppl:
		return 0, nil
	case suppl == 0 && c.SupplNumber != "":
		return 0, findingf(statusNotChecked, "%s に、%sの附則は収録されていません", title, c.SupplNumber)
	case suppl > 0 && (num == "" || has(suppl, num)):
		return suppl, nil
	}
	if others := text.SupplsWith(num); c.SupplNumber == "" && len(others) > 0 {
		return 0, findingf(statusAmbiguous, "%s の制定時の附則に%sはありません。改正法の附則 %d 本にあります（最新は %s）", title, num.Label("条"), len(others), text.SupplTitle(others[len(others)-1]))
	}
	if suppl == 0 || text.Suppls[suppl-1].Extract {
		return 0, findingf(statusNotChecked, "%s のこの附則は一部（抄）しか収録されておらず、その中に%sはありません", title, num.Label("条"))
	}
	return suppl, nil
}

// numberedOn reports whether a 附則 numbers its articles on from the 本則, as those of old laws do.
func numberedOn(o *law.Outline, suppl int) bool {
	var lastMain law.Num
	for _, p := range o.Provisions {
		if p.Kind == law.Article && p.Suppl == 0 {
			lastMain = p.Num
		} else if p.Kind == law.Article && p.Suppl == suppl {
			first, _ := ref.Bounds(p.Num)
			_, last := ref.Bounds(lastMain)
			return last != 0 && first > last && first.Head() <= last.Head()+1
		}
	}
	return false
}

var (
	divisionLink = regexp.MustCompile(`第?[^編章節款目]+([編章節款目])(?:の[0-9一二三四五六七八九十]+)*`)
	divisionTags = map[string]string{"編": "Part", "章": "Chapter", "節": "Section", "款": "Subsection", "目": "Division"}
)

// findDivision checks 第3編第5章, whose outer divisions may be left out.
func findDivision(text *source.Text, written string) *finding {
	links := divisionLink.FindAllStringSubmatch(written, -1)
	for i, division := range text.Divisions {
		path := text.Ancestors(i)
		missing := slices.ContainsFunc(links, func(link []string) bool {
			num, _ := law.ParseNum(link[0], link[1]) // no division has an unreadable number
			return !slices.ContainsFunc(path, func(d law.Division) bool {
				return d.Tag == divisionTags[link[1]] && (d.Num == num || d.Num.Covers(num))
			})
		})
		if !missing && division.Suppl == 0 {
			return &finding{Status: statusFound}
		}
	}
	return failed(statusNotFound, Errorf(CodeRangeNotFound, "%s に%sはありません", text.Revision.Title, written).WithActions(tocAction(text, text.Revision.Title)))
}

func (d *draftVerifier) wording(n *law.Node) prose.Wording {
	w, _ := once(d.wordings, n, func() (prose.Wording, error) { return prose.NewWording(law.Caption(n) + "\n" + law.Body(n)), nil })
	return w
}

// content checks what a citation says of a provision that exists.
func (d *draftVerifier) content(text *source.Text, c prose.Citation, at located) (*finding, error) {
	where := text.Revision.Title + " " + at.label()
	read := Action{"get_law", "条文を読めます", withDay(Example("law_name", text.Revision.Title).With("article", at.place.String()), text)}
	missing := func(part string) (*finding, error) {
		return failed(statusNotFound, Errorf(CodeArticleNotFound, "%sに%sはありません", where, part).WithActions(read)), nil
	}
	switch {
	case at.deleted():
		return findingf(statusDeleted, "%sは削除されています", where), nil
	case c.Subitem != "" && !slices.ContainsFunc(at.node.All("Subitem1"), func(n *law.Node) bool { return strings.Contains(n.Child("Subitem1Title").Text(), c.Subitem) }):
		return missing(c.Subitem)
	case c.Proviso && d.wording(at.node).Missing("ただし") != "" && d.wording(at.node).Missing("但") != "":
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
	verdict.Actions = []Action{read}
	return verdict, nil
}

func (d *draftVerifier) checkQuote(where, quote string, at located) *finding {
	scope := at.provision
	if p := scope.Numbered("Paragraph", ref.Whole(at.paragraph).Num()); p != nil {
		scope = p // an item is quoted with its 柱書
	}
	missing := d.wording(scope).Missing(quote)
	switch {
	case missing == "", prose.Describes(quote, law.Caption(at.provision)):
		return nil
	case d.wording(at.provision).Missing(quote) == "":
		return findingf(statusQuoteMismatch, "「%s」は %sではなく、同じ条の別の項にあります", clipped(missing), where)
	}
	return findingf(statusQuoteMismatch, "%sに「%s」という文言はありません", where, clipped(missing))
}

func clipped(words string) string {
	const limit = 60
	if runes := []rune(words); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return words
}

func (d *draftVerifier) checkCaption(text *source.Text, bracket string, at located) (*finding, error) {
	if bracket == "" || at.place.Kind != law.Article || prose.Describes(bracket, law.Caption(at.provision)) {
		return nil, nil
	}
	caption, err := governingCaption(text, at.index)
	if caption == "" || err != nil {
		return nil, err // editors supply their own captions for the laws that have none
	}
	headings := caption
	for _, division := range text.Ancestors(text.Provisions[at.index].Division) {
		headings += division.Title
	}
	captions, err := once(d.captions, text.Document, func() (*prose.Captions, error) { return captionsOf(text.Document) })
	if err != nil {
		return nil, err
	}
	wrong, owner := captions.Contradicts(bracket, headings, d.wording(at.provision))
	if !wrong {
		return nil, nil
	}
	verdict := findingf(statusCaptionMismatch, "%s %sの見出しは%sで、（%s）ではありません", text.Revision.Title, at.place.Label(), caption, bracket)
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
