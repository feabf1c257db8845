package verify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// checkProvision gives a status to a verdict that has its Text.
func (d *draft) checkProvision(ctx context.Context, v Verdict) (Verdict, error) {
	claim := v.Claim
	switch {
	case claim.Impossible:
		return v.with(NotFound, BadNumber), nil
	case claim.Unreadable:
		return v.with(Ambiguous, BadNumber), nil
	case claim.Division != "" && len(v.Text.FindDivisions(law.ScanDivisions(claim.Division))) == 0:
		return v.with(NotFound, NoDivision), nil
	case claim.Title == "" && !claim.Numbered():
		return v.with(Found, NoGround), nil
	}
	address, ground := addressIn(v.Text.Outline, claim)
	switch ground {
	case SupplNotHeld:
		return v.with(NotChecked, ground), nil
	case NoArticle:
		return v.with(Ambiguous, ground), nil
	default:
	}
	all, err := provision.Locate(ctx, d.session, v.Text, address)
	for _, label := range claim.MoreSubitems {
		address.Subitem = string(label)
		if err == nil {
			_, err = provision.Locate(ctx, d.session, v.Text, address)
		}
	}
	if err != nil {
		return v.missedInText(err)
	}
	return d.bestOf(v, all)
}

// addressIn settles which 附則 and which article a claim means.
func addressIn(o *law.Outline, claim prose.Claim) (law.Address, Ground) {
	address := claim.Address
	if claim.SupplNumber != "" {
		address.Suppl = supplOf(o, claim.SupplNumber)
		if address.Suppl == 0 {
			return address, SupplNotHeld
		}
	}
	within := law.Place{Kind: law.Paragraphs, Suppl: address.Suppl}
	if address.Suppl == law.OwnSuppl {
		within.Suppl = o.OwnSuppl()
	}
	hasLoose := o.Find(within) >= 0
	switch {
	case claim.Step != 0:
		return stepFrom(o, address, law.Place{Suppl: within.Suppl, Num: address.Num}, claim.Step)
	case claim.Shorthand && address.InSuppl() && within.Suppl != 0 && hasLoose && address.Paragraph == 0: // 附則3 is its 第3項
		address.Paragraph, address.Num = address.Num.Head(), ""
	case address.Title == "" && address.Num == "" && !hasLoose:
		return address, NoArticle
	}
	return address, NoGround
}

// supplOf returns the position of an amending law's 附則, or 0.
func supplOf(o *law.Outline, number string) int {
	key := law.LawNumKey(number)
	return 1 + slices.IndexFunc(o.Suppls, func(s law.Suppl) bool { return s.AmendLawNum != "" && law.LawNumKey(s.AmendLawNum) == key })
}

// stepFrom gives an address the article that is so many after another one: 前条 of 第32条の2 is 第32条.
func stepFrom(o *law.Outline, address law.Address, from law.Place, step int) (law.Address, Ground) {
	i := o.Find(from)
	to := i + step
	if i < 0 || to < 0 || to >= len(o.Provisions) || o.Provisions[to].Kind != law.Article || o.Provisions[to].Suppl != o.Provisions[i].Suppl {
		return address, NoArticle
	}
	address.Place = o.Provisions[to].Place
	return address, NoGround
}

// missedInText is missed with the allowances that running text needs.
func (v Verdict) missedInText(err error) (Verdict, error) {
	e, ok := errors.AsType[*provision.MissingError](err)
	if !ok {
		return v, err
	}
	v, err = v.missed(err)
	switch {
	case e.Miss == law.NotInOwnSuppl && len(e.Suppls) > 0, e.Miss == law.NoAppendix && e.Asked.Title == law.OnlyAppendix && len(e.Candidates) > 0:
		v.Status = Ambiguous // an amending law's 附則, or one of several 別表, may be meant
	case v.Status == NotFound && e.Excerpt, e.Miss == law.NotInOwnSuppl && e.Text.OwnSuppl() == 0:
		v.Status = NotChecked
	case e.Reached.Kind == law.Appendix && e.Miss == law.NoItem && e.Asked.Subitem == "" && hasRow(e.Reached.Provision, e.Asked.Item):
		v.Err = nil
		return v.with(Found, NoGround), err
	case e.Reached.Kind == law.Appendix && e.Reached.Provision.Child("Item") == nil, e.Reached.Kind == law.Appendix && e.Reached.Provision.Child("TableStruct") != nil:
		v.Err = nil
		return v.with(NotChecked, RowNotRead), err
	}
	return v, err
}

// hasRow reports whether a line of an appendix begins with an item's number.
func hasRow(appendix *law.Node, item law.Num) bool {
	for line := range strings.Lines(law.Body(appendix)) {
		label, _, _ := strings.Cut(line, "　")
		if num, err := law.ParseNum(label, "号"); err == nil && num == item {
			return true
		}
	}
	return false
}

// allowForJoinedDigits doubts shorthand that may have lost the circle round its paragraph, as 消法30①
// does when it is copied from a page where ① is a picture. 消法301 is then no article, and 消法61 is
// the wrong one if the text elsewhere spells out 第6条 and not 第61条.
func (d *draft) allowForJoinedDigits(v Verdict) Verdict {
	parted, ok := partDigits(v.Claim)
	if !ok || v.Claim.Uncircled && v.Status != NotFound {
		return v
	}
	spelled := func(place law.Place) bool { return d.spelled[citedArticle{v.Text.Identity.ID, place}] }
	if v.Status != NotFound && (!spelled(parted.Place) || spelled(v.Claim.Place)) {
		return v
	}
	if all, err := v.Text.Locate(parted); err != nil || all.Best().Deleted() {
		return v
	}
	return Verdict{Claim: v.Claim, Text: v.Text, Correction: &parted, Status: Ambiguous, Ground: JoinedDigits}
}

// partDigits returns what a claim cites if the last digit of its shorthand is a paragraph of its own.
func partDigits(claim prose.Claim) (parted law.Address, ok bool) {
	parted = claim.Address
	if claim.Uncircled {
		parted.Paragraph %= 10
		return parted, claim.Paragraph > 10 && claim.Paragraph/10 < parted.Paragraph
	}
	num := string(claim.Num)
	cut := len(num) - 1
	if !claim.Shorthand || claim.Paragraph != 0 || claim.InSuppl() || cut < 1 || num[cut] == '0' || num[cut-1] == '_' {
		return parted, false
	}
	parted.Num, parted.Paragraph = law.Num(num[:cut]), int(num[cut]-'0')
	return parted, true
}
