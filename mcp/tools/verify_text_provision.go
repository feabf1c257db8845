package tools

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// maxSiblings is how far back in a list the owner of a quotation after it is looked for.
const maxSiblings = 10

// noticed is what the notices on a citation depend on.
type noticed struct {
	text *source.Text
	at   law.Found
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
	if v.Article = c.Num.String(); named.text == nil {
		v.finding = *named.verdict
		return d.allowForRunIn(ctx, c, v)
	}
	text := named.text
	v.LawID, v.Paragraph, v.Item = text.Identity.ID, c.Paragraph, c.Item.String()
	all, verdict, err := d.place(text, c)
	if err != nil {
		return v, err
	}
	at, exists := all.Best(), verdict == nil
	if exists {
		if at, verdict, err = d.bestOf(text, c, all); err != nil {
			return v, err
		}
	}
	if at.Provision != nil {
		v.Article, v.SupplIndex, v.Caption = law.Place{Kind: at.Place.Kind, Num: at.Place.Num}.String(), at.Place.Suppl, law.Caption(at.Provision)
		v.Paragraph = max(v.Paragraph, at.Paragraph)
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
func (d *draftVerifier) place(text *source.Text, c prose.Citation) (all law.Matches, verdict *finding, err error) {
	all = law.Matches{{}}
	a := addressArgs{Article: c.Num.String(), Paragraph: c.Paragraph, Item: mcp.Numeral{Text: c.Item.String(), Given: c.Item != ""}}
	switch {
	case c.Impossible:
		return all, failed(statusNotFound, mcp.Errorf(mcp.CodeInvalidArticleNum, "ありえない条・項・号の番号です")), nil
	case c.Division != "":
		return all, findDivision(text, c.Division), nil
	case c.Title != "":
		a.Article = c.Title
	case !c.Numbered():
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
	if all, err = d.locateAll(text, name, a); err != nil && a.Paragraph == 0 && a.Item.Given && all[0].Provision != nil {
		// People leave out the 第1項 of an article whose other paragraphs have no such item.
		if holders := slices.Compact(paragraphsWith(all[0].Provision, c.Item)); len(holders) <= 1 {
			a.Paragraph = append(holders, 1)[0]
			all, err = d.locateAll(text, name, a)
		}
	}
	if err == nil {
		return all, nil, nil
	}
	if verdict, err = misplaced(err); verdict != nil && c.Title == law.OnlyAppendix && len(verdict.Actions) > 0 && verdict.Actions[0].Action == "get_law" {
		verdict.Status, verdict.Code = statusAmbiguous, ""
	}
	return all, verdict, err
}

// findSuppl returns the position of the 附則 that a citation means, or 0 for the 本則.
func findSuppl(text *source.Text, c prose.Citation) (int, *finding) {
	title, num := text.Revision.Title, c.Num
	suppl := 1 + slices.IndexFunc(text.Suppls, func(s law.Suppl) bool {
		return s.AmendLawNum == c.SupplNumber || c.SupplNumber != "" && law.LawNumKey(s.AmendLawNum) == law.LawNumKey(c.SupplNumber)
	})
	has := func(suppl int, num law.Num) bool { return text.Find(law.Place{Suppl: suppl, Num: num}) >= 0 }
	switch {
	case !c.InSuppl():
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

// findDivision checks 第3編第5章, whose outer divisions may be left out.
func findDivision(text *source.Text, written string) *finding {
	if len(text.FindDivisions(law.ScanDivisions(written))) > 0 {
		return &finding{Status: statusFound}
	}
	return failed(statusNotFound, mcp.Errorf(mcp.CodeRangeNotFound, "%s に%sはありません", text.Revision.Title, written).WithActions(tocAction(text, text.Revision.Title)))
}
