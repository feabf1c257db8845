package provision

import (
	"context"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/transitional"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Condition is the reason, if any, that a text is not simply the law in force.
type Condition uint8

// The conditions.
const (
	InForce       Condition = iota
	Repealed                // or expired, or lapsed
	NotListed               // it has left e-Gov's list of laws in force
	RevisionAhead           // this revision takes effect after the day
	MainAhead               // the law is promulgated, and its 本則 takes effect after the day
	Superseded              // the revision was named by its id, and a later one has replaced it
)

// LawNotes is what there is to say about a text as a whole. Its Selection has the rest.
type LawNotes struct {
	Text      *source.Text
	Day       law.Day // the one that was asked about
	Condition Condition
	// StartsWith is set for MainAhead: the revision with which the 本則 takes effect.
	StartsWith *mirror.Revision
	// OtherTitle is the earlier or later title by which the law was asked for, or "".
	OtherTitle string
	// DateUnconfirmed says that the revision counts as in force only because its provisional date has passed.
	DateUnconfirmed bool
	// Fetched is when e-Gov gave the text, if that is an expired answer which stands in for a new one.
	Fetched time.Time
}

// NotesOnLaw returns what there is to say about a text as a whole.
func NotesOnLaw(s *source.Session, text *source.Text) LawNotes {
	n := LawNotes{Text: text, Day: s.When(text.At).Day, StartsWith: startsWith(text), OtherTitle: text.FormerTitle()}
	n.DateUnconfirmed = text.Overdue == nil && text.Basis == mirror.Provisional && text.Revision.Date() <= min(n.Day, s.Today)
	if text.StaleFor > 0 {
		n.Fetched = s.Time.Add(-text.StaleFor)
	}
	switch {
	case text.Standing == mirror.Repealed:
		n.Condition = Repealed
	case text.Standing == mirror.NotListed:
		n.Condition = NotListed
	case text.Revision.Date() > n.Day:
		n.Condition = RevisionAhead
	case n.StartsWith != nil:
		n.Condition = MainAhead
	case text.Superseded:
		n.Condition = Superseded
	}
	return n
}

// startsWith returns the revision with which a 本則 that is still empty takes effect, or nil.
func startsWith(text *source.Text) *mirror.Revision {
	if text.Standing != mirror.NotYetInForce || !text.Revision.EmptyMain {
		return nil
	}
	if len(text.Pending) == 0 {
		return text.Revision
	}
	first := slices.IndexFunc(text.Pending, func(r *mirror.Revision) bool { return !r.EmptyMain })
	return text.Pending[max(first, 0)]
}

// Notes is what there is to say about one provision, paragraph or item.
type Notes struct {
	Law   LawNotes
	Found law.Found
	// Merged is the range of deleted articles (534:535) that it lies in, or "".
	Merged law.Num
	// Repeated says that others have the same number.
	Repeated bool
	Forecast history.Forecast
	// Transitional is every rule in the 附則 on it, and Leading the first few with their words.
	Transitional []transitional.Rule
	Leading      []transitional.Reading
	// Rewording is the provisions that change its words in some setting.
	Rewording cites.Rewording
	// Ahead is set if a pending revision is behind, and may or may not change it.
	Ahead source.OpenAhead
}

// NotesOn returns what the text and the mirror say about what was found. It makes no request.
func NotesOn(ctx context.Context, s *source.Session, text *source.Text, found law.Found) (n Notes, err error) {
	n = Notes{Law: NotesOnLaw(s, text), Found: found}
	if own := text.Provisions[found.Index]; own.Num != found.Num {
		n.Merged = own.Num
	}
	// Loose paragraphs that a table interrupts are several provisions, yet one 本則.
	n.Repeated = found.Namesakes > 0 && (found.Kind != law.Paragraphs || found.Node != found.Provision)
	if n.Ahead, err = s.OpenAhead(text, found.Index); err != nil {
		return n, err
	}
	if n.Forecast, err = history.Pending(ctx, s, text, found); err != nil {
		return n, err
	}
	if n.Rewording, err = cites.RewordedBy(s, text, found); err != nil {
		return n, err
	}
	if err := n.addTransitional(ctx, s); err != nil {
		return n, err
	}
	n.Rewording.By = slices.DeleteFunc(n.Rewording.By, n.isTransitional)
	return n, nil
}

// isTransitional reports whether a provision is among the transitional rules, which have their own notice.
func (n *Notes) isTransitional(by cites.Applier) bool {
	return by.Revision.ID == n.Law.Text.Revision.ID && slices.ContainsFunc(n.Transitional, func(rule transitional.Rule) bool { return rule.Place == by.From })
}

// leadingRules is how many transitional rules a notice names.
const leadingRules = 3

func (n *Notes) addTransitional(ctx context.Context, s *source.Session) (err error) {
	text := n.Law.Text
	if n.Transitional, err = transitional.Of(ctx, s, text, n.Found); err != nil {
		return err
	}
	for _, rule := range n.Transitional[:min(len(n.Transitional), leadingRules)] {
		reading := transitional.Reading{Rule: rule}
		if rule.Lasting { // its words and its end are in the notice
			if reading, err = transitional.Read(ctx, s, text, rule); err != nil {
				return err
			}
		}
		n.Leading = append(n.Leading, reading)
	}
	return nil
}

// NotesWithEGov is NotesOn that also asks e-Gov, briefly, for the pending amendments of a text that
// the mirror does not hold.
func NotesWithEGov(ctx context.Context, s *source.Session, text *source.Text, found law.Found) (Notes, error) {
	n, err := NotesOn(ctx, s, text, found)
	if err == nil && len(n.Forecast.Steps) == 0 {
		n.Forecast, err = history.PendingLive(ctx, s, text, found)
	}
	if err == nil {
		n.Ahead, err = s.OpenAhead(text, found.Index)
	}
	return n, err
}
