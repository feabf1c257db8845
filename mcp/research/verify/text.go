package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// Days are the days that a text is checked for.
type Days struct {
	// At is the day on which it should be right, or "" for today.
	At law.Day
	// WrittenOn is the day on which it was right, or "". Its citations are read in the law of that day
	// and followed to At.
	WrittenOn law.Day
}

// ErrWrittenLater is a WrittenOn that is after At.
var ErrWrittenLater = errors.New("written after the day that is asked about")

// Report is the citations of a text, in its order.
type Report[R any] struct {
	Citations []Checked[R]
	// Internal counts what is not listed: the text's own headings, its 前条, 第2項 and 別表, and the
	// citations inside a caption or wording that was checked.
	Internal int
	// From is the least local origin of the texts that were read.
	From source.Provenance
}

// Checked is one citation with its result. Citations that say the same share one Result.
type Checked[R any] struct {
	Raw    string
	Offset int // of Raw, in characters
	Result *R
}

const (
	// openLaws is how many texts are kept in memory: a guess tries several, each on two days.
	openLaws = 12
	// maxSiblings is how far back in a list the owner of a quotation after it is looked for.
	maxSiblings = 10
)

// draft checks the citations of one text. No word of it is sent anywhere.
type draft struct {
	*shelf
	Days
	identities map[identityKey]identified
	daysBefore map[amendmentKey]law.Day
	names      prose.Names
	// searches counts the names that no law had, and mirrorOnly is what source said of the last.
	searches   int
	mirrorOnly bool
	// spelled has the articles that the text cites beyond doubt.
	spelled map[citedArticle]bool
}

type citedArticle struct {
	lawID string
	law.Place
}

// Text finds the citations of a text and checks each. A Verdict holds its law in memory, so keep turns
// each into what the caller needs of it, such as sentences, and the Verdict is then let go.
func Text[R any](ctx context.Context, s *source.Session, text string, days Days, keep func(Verdict) R) (Report[R], error) {
	if days.WrittenOn > s.When(days.At).Day {
		return Report[R]{}, ErrWrittenLater
	}
	d := &draft{
		shelf: newShelf(s, openLaws), Days: days,
		identities: map[identityKey]identified{}, daysBefore: map[amendmentKey]law.Day{}, spelled: map[citedArticle]bool{},
	}
	scanned, err := d.scan(ctx, text)
	if err != nil {
		return Report[R]{}, err
	}
	results := make([]*result[R], len(scanned.Citations))
	repeats := map[repeatKey]*result[R]{}
	for _, i := range checkingOrder(scanned.Citations) {
		if err := ctx.Err(); err != nil {
			return Report[R]{}, err
		}
		c := scanned.Citations[i]
		key := keyOf(c)
		if repeats[key] == nil {
			v, err := d.judge(ctx, c, scanned.Citations[max(0, i-min(c.Siblings, maxSiblings)):i])
			if err != nil {
				return Report[R]{}, err
			}
			repeats[key] = &result[R]{keep(v), v.Captioned}
		}
		results[i] = repeats[key]
	}
	return report(scanned, results, d.from), nil
}

// scan finds the citations. Where a title begins can only be told from a list of titles, so if some
// are unknown it reads again with e-Gov's whole list.
func (d *draft) scan(ctx context.Context, text string) (scanned prose.Result, err error) {
	if d.names, err = d.session.Names(); err != nil {
		return scanned, err
	}
	hasWords := func(article prose.Claim, words string) bool { return d.hasWords(ctx, article, words) }
	scanned = prose.ScanWithExcerpts(text, d.names, hasWords)
	unknown := func(c prose.Citation) bool { return (c.Kind == prose.Statute || c.Kind == prose.Perhaps) && !c.Known }
	if !slices.ContainsFunc(scanned.Citations, unknown) {
		return scanned, nil
	}
	day := cmp.Or(d.WrittenOn, d.At)
	if day != "" {
		day = max(day, mirror.HistoryBegins)
	}
	all, err := d.session.AllNames(ctx, day)
	if err != nil || len(all) == len(d.names) {
		return scanned, err
	}
	d.names = all
	return prose.ScanWithExcerpts(text, all, hasWords), nil
}

// hasWords reports whether an article has some words on the day of writing. A failure to read the article
// is reported when the citation of it is checked.
func (d *draft) hasWords(ctx context.Context, article prose.Claim, words string) bool {
	if ctx.Err() != nil || !article.Known {
		return false
	}
	v, err := d.check(ctx, article, cmp.Or(d.WrittenOn, d.At))
	return err == nil && v.Status == Found && d.wording(v.Text, v.Found.Provision).Missing(words) == ""
}

type result[R any] struct {
	kept      R
	captioned bool
}

// repeatKey is equal for citations that get the same verdict.
type repeatKey struct {
	prose.Claim
	confidence prose.Confidence
	// offset sets apart those whose verdict depends on what stands around them.
	offset int
}

func keyOf(c prose.Citation) repeatKey {
	key := repeatKey{Claim: c.Claim, confidence: c.Confidence}
	if c.Quote != "" && c.Siblings > 0 || len(c.Others) > 1 {
		key.offset = c.Offset
	}
	return key
}

// checkingOrder puts the citations of one law together, so that it is loaded once. Those that are
// spelled out come first, because they decide what shorthand and guesses mean.
func checkingOrder(citations []prose.Citation) []int {
	order := make([]int, len(citations))
	for i := range order {
		order[i] = i
	}
	rank := func(c *prose.Citation) (int, string) {
		switch {
		case c.Confidence != prose.Stated:
			return 2, ""
		case c.Shorthand:
			return 1, c.Name
		}
		return 0, c.Name
	}
	slices.SortStableFunc(order, func(a, b int) int {
		rankA, nameA := rank(&citations[a])
		rankB, nameB := rank(&citations[b])
		return cmp.Or(cmp.Compare(rankA, rankB), cmp.Compare(nameA, nameB))
	})
	return order
}

func report[R any](scanned prose.Result, results []*result[R], from source.Provenance) Report[R] {
	r := Report[R]{Internal: scanned.Internal, From: from}
	inCaption := false
	for i, c := range scanned.Citations {
		if c.Nested && inCaption {
			r.Internal++
			continue
		}
		if !c.Nested {
			inCaption = results[i].captioned
		}
		r.Citations = append(r.Citations, Checked[R]{c.Raw, c.Offset, &results[i].kept})
	}
	return r
}

// judge gives the verdict on a citation. siblings are the members of its list before it.
func (d *draft) judge(ctx context.Context, c prose.Citation, siblings []prose.Citation) (v Verdict, err error) {
	if d.WrittenOn != "" && c.Kind != prose.Former {
		v, err = d.readThenFollow(ctx, c, siblings)
	} else {
		v, err = d.read(ctx, c, siblings, d.At)
	}
	if v.Text == nil || c.Kind == prose.Former || err != nil {
		return v, err
	}
	if v, err = d.withReassignments(ctx, v); err != nil {
		return v, err
	}
	return withNotes(ctx, d.session, v)
}

// read checks a citation in the law of one day.
func (d *draft) read(ctx context.Context, c prose.Citation, siblings []prose.Citation, day law.Day) (Verdict, error) {
	v, err := d.check(ctx, c.Claim, day)
	for i := 0; err == nil && v.Status == QuoteMismatch && i < len(siblings); i++ {
		sibling := siblings[i].Claim
		sibling.Quote, sibling.Bracket = c.Quote, ""
		var other Verdict
		other, err = d.check(ctx, sibling, day)
		if other.Status == Found {
			c.Quote = ""
			v, err = d.check(ctx, c.Claim, day)
		}
	}
	if err == nil && c.Confidence != prose.Stated {
		v, err = d.weigh(ctx, c, v, day)
	}
	if v.Status == Found && (c.Confidence == prose.Stated && !c.Shorthand || v.Captioned) {
		d.spelled[citedArticle{v.Text.Identity.ID, v.Found.Place}] = true
	}
	return v, err
}

// check takes a claim at its word.
func (d *draft) check(ctx context.Context, claim prose.Claim, day law.Day) (Verdict, error) {
	if claim.Kind == prose.Former && claim.Before != "" && claim.Known {
		return d.checkFormer(ctx, claim)
	}
	v, err := d.lawOf(ctx, claim, day)
	switch {
	case err != nil:
		return v, err
	case v.Text == nil:
		return d.allowForRunIn(ctx, v, day)
	}
	if v, err = d.checkProvision(ctx, v); err != nil {
		return v, err
	}
	return d.allowForJoinedDigits(v), nil
}
