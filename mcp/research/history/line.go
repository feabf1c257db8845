package history

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Line is the revisions of a law whose texts are at hand, in order, around one text. What its methods
// are given to follow was found in that text. It is good until its session ends.
type Line struct {
	session   *source.Session
	text      *source.Text
	revisions []*mirror.Revision // oldest first
	documents map[law.RevisionID]*law.Document
	listed    []law.RevisionID // e-Gov's own history, oldest first, if it was asked for
}

// Span is the time from one revision of a line to the next.
type Span struct {
	Before, After *mirror.Revision
	// Direct says that no revision came between the two. Otherwise After's date is only a limit.
	Direct bool
	// InDoubt says that After may have been replaced by another revision of the same amending law.
	InDoubt bool
}

func newLine(s *source.Session, text *source.Text) *Line {
	return &Line{session: s, text: text, documents: map[law.RevisionID]*law.Document{text.Revision.ID: text.Document}}
}

// Held returns the line of a text and the revisions of its law that the mirror holds.
func Held(s *source.Session, text *source.Text) *Line {
	l := newLine(s, text)
	if record := text.Identity.Law; record != nil {
		for i := range record.Revisions {
			revision := &record.Revisions[i]
			if revision.ID == text.Revision.ID || revision.Stored() && s.Mirror.Record.Announced(record, revision) {
				l.revisions = append(l.revisions, revision)
			}
		}
	}
	l.include(text)
	return l
}

// include adds a text that the line may lack, such as one from e-Gov, on top of the others of its day.
func (l *Line) include(text *source.Text) {
	l.documents[text.Revision.ID] = text.Document
	if l.index(text.Revision.ID) >= 0 {
		return
	}
	at := len(l.revisions)
	for at > 0 && l.revisions[at-1].Date() > text.Revision.Date() {
		at--
	}
	l.revisions = slices.Insert(l.revisions, at, text.Revision)
}

func (l *Line) index(id law.RevisionID) int {
	return slices.IndexFunc(l.revisions, func(r *mirror.Revision) bool { return r.ID == id })
}

// own returns the index of the line's own text.
func (l *Line) own() int { return l.index(l.text.Revision.ID) }

func (l *Line) last() int { return len(l.revisions) - 1 }

func (l *Line) document(i int) (*law.Document, error) {
	revision := l.revisions[i]
	if doc, ok := l.documents[revision.ID]; ok {
		return doc, nil
	}
	doc, err := stored(l.session, revision)
	if err == nil {
		l.documents[revision.ID] = doc
	}
	return doc, err
}

// span returns the span that ends with the ith revision.
func (l *Line) span(i int) Span {
	span := Span{Before: l.revisions[i-1], After: l.revisions[i]}
	if at := slices.Index(l.listed, span.After.ID); at > 0 {
		span.Direct = l.listed[at-1] == span.Before.ID
		return span
	}
	record := l.text.Identity.Law
	if record == nil || record.Revision(span.After.ID) == nil {
		return span
	}
	after := record.Revision(span.After.ID)
	before := l.session.Mirror.Record.Before(record, after)
	span.Direct = before != nil && before.ID == span.Before.ID
	span.InDoubt = record.InDoubt(after)
	return span
}
