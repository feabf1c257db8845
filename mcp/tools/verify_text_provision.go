package tools

import (
	"context"
	"regexp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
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
		return d.allowForRunIn(ctx, c, v)
	}
	text := named.text
	v.LawID, v.Paragraph, v.Item = text.Identity.ID, c.Paragraph.Head(), c.Item.String()
	all, verdict, err := d.place(text, c)
	if err != nil {
		return v, err
	}
	at, exists := foremost(all), verdict == nil
	if exists {
		if at, verdict, err = d.bestOf(text, c, all); err != nil {
			return v, err
		}
	}
	if at.provision != nil {
		v.Article, v.SupplIndex, v.Caption = law.Place{Kind: at.place.Kind, Num: at.place.Num}.String(), at.place.Suppl, law.Caption(at.provision)
		v.Paragraph = max(v.Paragraph, at.paragraph)
	}
	if v.finding = *verdict; !exists {
		v.Notices = d.lawNotices(text)
		return v, nil
	}
	v.Quoted = c.Quote != "" && verdict.Status == statusFound
	v.Notices, err = once(d.notices, noticed{text, at}, func() ([]notice, error) { return d.provisionNotices(text, at) })
	return v, err
}

// place finds everything that has the cited number, which is at least an empty place. It returns a
// verdict if that ends the check.
func (d *draftVerifier) place(text *source.Text, c prose.Citation) (all []located, verdict *finding, err error) {
	all = []located{{}}
	a := address{Article: c.Article.String(), Paragraph: c.Paragraph.Head(), Item: mcp.Numeral{Text: c.Item.String(), Given: c.Item != 0}}
	switch {
	case c.Impossible:
		return all, failed(statusNotFound, mcp.Errorf(mcp.CodeInvalidArticleNum, "ありえない条・項・号の番号です")), nil
	case c.Division != "":
		return all, findDivision(text, c.Division), nil
	case c.Appendix == ref.Unnumbered:
		a.Article = "別表"
	case c.Appendix != 0:
		a.Article = "別表第" + c.Appendix.String()
	case c.Position == ref.Position{}:
		return all, &finding{Status: statusFound}, nil
	}
	if a.SupplIndex, verdict = findSuppl(text, c); verdict != nil {
		return all, verdict, nil
	}
	if a.Article == "" {
		loose := law.Place{Kind: law.Paragraphs, Suppl: a.SupplIndex}
		if a.Article = loose.String(); text.Find(loose) < 0 {
			return all, findingf(statusAmbiguous, "%s のどの条の項・号かが書かれていません", text.Revision.Title), nil
		}
	}
	name := text.Revision.Title
	if all, err = d.locateAll(text, name, a); err != nil && a.Paragraph == 0 && a.Item.Given && all[0].provision != nil {
		// People leave out the 第1項 of an article whose other paragraphs have no such item.
		if holders := slices.Compact(paragraphsWith(all[0].provision, c.Item.Num())); len(holders) <= 1 {
			a.Paragraph = append(holders, 1)[0]
			all, err = d.locateAll(text, name, a)
		}
	}
	if err == nil {
		return all, nil, nil
	}
	if verdict, err = misplaced(err); verdict != nil && c.Appendix == ref.Unnumbered && len(verdict.Actions) > 0 && verdict.Actions[0].Action == "get_law" {
		verdict.Status, verdict.Code = statusAmbiguous, ""
	}
	return all, verdict, err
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

var divisionLink = regexp.MustCompile(`第?[^編章節款目]+([編章節款目])(?:の[0-9一二三四五六七八九十]+)*`)

// findDivision checks 第3編第5章, whose outer divisions may be left out.
func findDivision(text *source.Text, written string) *finding {
	links := divisionLink.FindAllStringSubmatch(written, -1)
	for i, division := range text.Divisions {
		path := text.Ancestors(i)
		missing := slices.ContainsFunc(links, func(link []string) bool {
			num, _ := law.ParseNum(link[0], link[1]) // no division has an unreadable number
			tag := law.DivisionTags[slices.Index(law.DivisionUnits, link[1])]
			return !slices.ContainsFunc(path, func(d law.Division) bool {
				return d.Tag == tag && (d.Num == num || d.Num.Covers(num))
			})
		})
		if !missing && division.Suppl == 0 {
			return &finding{Status: statusFound}
		}
	}
	return failed(statusNotFound, mcp.Errorf(mcp.CodeRangeNotFound, "%s に%sはありません", text.Revision.Title, written).WithActions(tocAction(text, text.Revision.Title)))
}
