package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// Entry is a citation that is given field by field. It needs a LawName or a LawID.
type Entry struct {
	LawName, LawID string
	provision.Citation
}

// List checks that each entry exists on a day, which is "" for today, and says where the texts came
// from. A deleted provision exists, and its Notes say that it is deleted. Failing to get a law fails all.
func List(ctx context.Context, s *source.Session, entries []Entry, day law.Day) ([]Verdict, source.Provenance, error) {
	l := list{newShelf(s, len(entries)), day}
	verdicts := make([]Verdict, len(entries))
	for i, entry := range entries {
		v, err := l.check(ctx, entry)
		if err != nil {
			return nil, l.from, err
		}
		verdicts[i] = v
	}
	return verdicts, l.from, nil
}

type list struct {
	*shelf
	day law.Day
}

func (l list) check(ctx context.Context, entry Entry) (Verdict, error) {
	v, err := l.lawOf(ctx, entry)
	if v.Text == nil || err != nil {
		return v, err
	}
	all, err := provision.Find(ctx, l.session, v.Text, entry.Citation)
	if err == nil {
		v.Status, v.Found = Found, all.Best()
	} else if v, err = v.missed(err); err != nil {
		return v, err
	}
	return withNotes(ctx, l.session, v)
}

// missed returns the verdict for an error of package provision. Any other it returns as it is.
func (v Verdict) missed(err error) (Verdict, error) {
	if e, ok := errors.AsType[*provision.UnreadableError](err); ok {
		v.Found = e.Reached
		return v.failed(NotFound, Missing, err), nil
	}
	if e, ok := errors.AsType[*provision.MissingError](err); ok {
		v.Found = e.Reached
		if now := e.Vacancy.Now; now != nil {
			v.Correction = &law.Address{Place: now.Place, Paragraph: e.Asked.Paragraph, Item: e.Asked.Item, Subitem: e.Asked.Subitem}
		}
		if e.Miss == law.SeveralParagraphs || e.Miss == law.SeveralAppendices {
			return v.failed(Ambiguous, Missing, err), nil
		}
		return v.failed(NotFound, Missing, err), nil
	}
	if errors.As(err, new(*provision.ConflictError)) {
		return v.failed(Ambiguous, Missing, err), nil
	}
	return v, err
}

// withNotes adds what get_law would say about the law, and about the provision if it is there.
func withNotes(ctx context.Context, s *source.Session, v Verdict) (Verdict, error) {
	found := v.Found
	if v.Trail != nil {
		found = v.Trail.End
	}
	if v.Err != nil && v.Ground != NoTextThen || found.Node == nil {
		v.Notes = &provision.Notes{Law: provision.NotesOnLaw(s, v.Text)}
		return v, nil
	}
	notes, err := provision.NotesOn(ctx, s, v.Text, found)
	v.Notes = &notes
	return v, err
}

// lawOf returns a verdict that has the entry's law as its Text, or else a status.
func (l list) lawOf(ctx context.Context, entry Entry) (Verdict, error) {
	v := Verdict{Claim: prose.Claim{Source: prose.Source{Name: entry.LawName, Number: entry.LawID}}}
	if id := law.Narrow(entry.LawID); id != "" && !law.IsID(id[:min(len(id), 15)]) && !law.LooksLikeLawNum(entry.LawID) {
		return v.with(NotFound, BadID), nil
	}
	id, err := l.session.Resolve(ctx, cmp.Or(entry.LawID, entry.LawName), l.day)
	if err != nil {
		return l.unresolved(v, err)
	}
	if id.Via == source.ViaTopic {
		v.Laws = []source.Listed{id.Listed}
		return v.with(Ambiguous, Topic), nil
	}
	text, err := l.load(ctx, id, l.day)
	if err != nil {
		return l.unresolved(v, err)
	}
	if entry.LawID == "" {
		v.Text = text
		return v, nil
	}
	text.Identity.Via = source.ViaID
	return l.agreeing(ctx, v, text)
}

// unresolved returns the verdict for an error that is about the law's name or id.
func (l list) unresolved(v Verdict, err error) (Verdict, error) {
	e, named := errors.AsType[*source.NameError](err)
	switch {
	case named && unlisted(l.session, e):
		v.Laws = e.Candidates
		return v.failed(Ambiguous, UnlistedName, err), nil
	case named && e.Total > 0:
		v.Laws = e.Candidates
		return v.failed(Ambiguous, PartialName, err), nil
	case named:
		v.Laws = e.Similar
		return v.failed(NotFound, UnknownName, err), nil
	case errors.As(err, new(*source.OutOfScopeError)):
		return v.failed(NotFound, OutOfScope, err), nil
	case isAbsence(err):
		return v.failed(NotFound, NoSuchLaw, err), nil
	}
	return v, err
}

// unlisted reports whether a name is unknown only as far as the mirror goes, because e-Gov was meant
// to be asked and could not be. That is no ground for saying that there is no such law.
func unlisted(s *source.Session, e *source.NameError) bool {
	return e.MirrorOnly && !s.Offline()
}

// agreeing gives a verdict the text that an id led to, unless the entry's name is another law's.
func (l list) agreeing(ctx context.Context, v Verdict, text *source.Text) (Verdict, error) {
	if v.Claim.Name == "" || bears(text.Identity.Header, v.Claim.Name) {
		v.Text = text
		return v, nil
	}
	other, err := l.session.Resolve(ctx, v.Claim.Name, l.day)
	if err == nil && other.ID == text.Identity.ID {
		v.Text = text
		return v, nil
	}
	v.Laws = []source.Listed{text.Identity.Listed}
	if err == nil {
		v.Laws = append(v.Laws, other.Listed)
	} else if _, err := l.unresolved(v, err); err != nil {
		return v, err
	}
	return v.with(Ambiguous, OtherName), nil
}

// bears reports whether a name is a law's title or one of e-Gov's abbreviations of it.
func bears(h law.Header, name string) bool {
	key := law.NameKey(source.CleanName(name))
	return slices.ContainsFunc(append(h.Abbreviations(), h.Title, law.InnerTitle(h.Title)), func(own string) bool { return law.NameKey(own) == key })
}
