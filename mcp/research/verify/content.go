package verify

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// bestOf checks a claim against each of the provisions that share its number. It returns the verdict
// on the first that it is true of, or else on the best.
func (d *draft) bestOf(v Verdict, all law.Matches) (best Verdict, err error) {
	for _, found := range all {
		v.Found = found
		own, err := d.checkContent(v)
		if err != nil || own.Status == Found {
			return own, err
		}
		if found == all.Best() {
			best = own
		}
	}
	return best, nil
}

// checkContent checks what a claim says of a provision that exists.
func (d *draft) checkContent(v Verdict) (Verdict, error) {
	switch {
	case v.Found.Deleted():
		return v.with(Deleted, Struck), nil
	case !v.Claim.Part.IsIn(v.Found.Node):
		return v.with(NotFound, NoPart), nil
	}
	v, err := d.checkCaption(v.with(Found, NoGround))
	if err != nil || v.Status != Found || v.Claim.Quote == "" {
		return v, err
	}
	return d.checkQuote(v), nil
}

func (d *draft) checkQuote(v Verdict) Verdict {
	found, quote := v.Found, v.Claim.Quote
	v.Words = d.wording(v.Text, quotable(found)).Missing(quote)
	switch {
	case v.Words == "", prose.Describes(quote, law.Caption(found.Provision)):
		v.Words, v.Quoted = "", true
		return v
	case d.wording(v.Text, found.Provision).Missing(quote) == "":
		return v.with(QuoteMismatch, WordsNearby)
	}
	return v.with(QuoteMismatch, OtherWords)
}

// quotable returns what a quotation may come from. An item is quoted with its 柱書.
func quotable(found law.Found) *law.Node {
	for _, paragraph := range found.Provision.All("Paragraph") {
		inside := false
		paragraph.Walk(func(n *law.Node) bool {
			inside = inside || n == found.Node
			return !inside
		})
		if inside {
			return paragraph
		}
	}
	return found.Provision
}

func (d *draft) checkCaption(v Verdict) (Verdict, error) {
	found, bracket := v.Found, v.Claim.Bracket
	v.Captioned = prose.Describes(bracket, law.Caption(found.Provision))
	if bracket == "" || found.Kind != law.Article || v.Captioned {
		return v, nil
	}
	caption, err := governingCaption(v.Text, found.Index)
	if caption == "" || err != nil {
		return v, err // editors supply their own captions for the laws that have none
	}
	captions, err := d.captionsOf(v.Text)
	if err != nil {
		return v, err
	}
	headings := slices.Concat([]string{caption}, v.Text.DivisionTitles(v.Text.Provisions[found.Index].Division))
	wrong, owner := captions.Contradicts(v.Claim, headings, d.wording(v.Text, found.Provision))
	if !wrong {
		v.Captioned = prose.Describes(bracket, caption)
		return v, nil
	}
	if owner != "" {
		v.Correction = &law.Address{Place: law.Place{Num: owner}}
	}
	v.Words, v.Captioned = caption, true
	return v.with(CaptionMismatch, OtherCaption), nil
}

// governingCaption returns the ith provision's caption or, if it has none, the one that it shares
// with the articles before it (共通見出し).
func governingCaption(text *source.Text, i int) (string, error) {
	own := text.Provisions[i]
	for n := i; n >= 0 && text.Provisions[n].Division == own.Division && text.Provisions[n].Suppl == own.Suppl; n-- {
		head, err := text.Head(n)
		if err != nil {
			return "", err
		}
		if caption := law.Caption(head); caption != "" {
			return caption, nil
		}
	}
	return "", nil
}

func (sh *shelf) captionsOf(text *source.Text) (*prose.Captions, error) {
	v := sh.volumeOf(text)
	if v.captions != nil {
		return v.captions, nil
	}
	captions := &prose.Captions{}
	for i, p := range text.Provisions {
		if !p.IsMainArticle() {
			continue
		}
		head, err := text.Head(i)
		if err != nil {
			return nil, err
		}
		captions.Add(p.Num, law.Caption(head))
	}
	v.captions = captions
	return captions, nil
}
