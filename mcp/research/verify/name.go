package verify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

type identityKey struct {
	prose.Source
	day law.Day
}

// identified is the law that a source stands for, unless its verdict has a status.
type identified struct {
	id      source.Identity
	verdict Verdict
}

// lawOf returns a verdict that has a claim's law as its Text, or else a status.
func (d *draft) lawOf(ctx context.Context, claim prose.Claim, day law.Day) (Verdict, error) {
	known, err := d.identify(ctx, claim.Source, day)
	v := known.verdict
	v.Claim = claim
	if v.Status != "" || err != nil {
		return v, err
	}
	text, err := d.load(ctx, known.id, day)
	if err != nil {
		return d.unloaded(v, err, day)
	}
	if claim.Number != "" && law.LawNumKey(claim.Number) != law.LawNumKey(text.Revision.Num) {
		v.Laws = []source.Listed{text.Identity.Listed}
		return v.with(Ambiguous, OtherNumber), nil
	}
	v.Text = text
	return v, nil
}

// unloaded returns the verdict on a law that could not be had on a day. With a mirror, a failure of
// e-Gov costs only that law's citations their verdict; without one it fails the call.
func (d *draft) unloaded(v Verdict, err error, day law.Day) (Verdict, error) {
	e, fromEGov := source.FailureOf(err)
	switch {
	case errors.Is(err, errTooManyLaws):
		return v.with(NotChecked, TooManyLaws), nil
	case isAbsence(err):
		return v.failed(NotFound, NoSuchLaw, err), nil
	case fromEGov && e.Reason == source.DayTooEarly && day != d.At, fromEGov && e.Reason != source.DayTooEarly && d.session.Mirror != nil:
		return v.failed(NotChecked, Unavailable, err), nil
	}
	return v, err
}

func (d *draft) identify(ctx context.Context, s prose.Source, day law.Day) (identified, error) {
	switch s.Kind {
	case prose.Statute, prose.Perhaps:
	case prose.Unnamed:
		return identified{verdict: Verdict{Status: Ambiguous, Ground: NoStatute}}, nil
	default:
		return identified{verdict: Verdict{Status: NotChecked, Ground: NoStatute}}, nil
	}
	key := identityKey{s, day}
	known, ok := d.identities[key]
	if ok {
		return known, nil
	}
	known, err := d.resolveSource(ctx, s, day)
	if err != nil {
		known.verdict, err = d.unresolved(ctx, s, err, day)
	}
	d.identities[key] = known
	return known, err
}

// maxSearches is how many unknown names one text gets candidates for. Each search reads every title.
const maxSearches = 100

// resolve finds the law of a name without sending the name anywhere.
func (d *draft) resolve(ctx context.Context, name string, day law.Day) (source.Identity, error) {
	if d.searches >= maxSearches && !d.names.Has(name) {
		id, err := d.session.ResolveLocally(name, day)
		if e, ok := errors.AsType[*source.NameError](err); ok {
			e.MirrorOnly = d.mirrorOnly
		}
		return id, err
	}
	id, err := d.session.ResolvePrivately(ctx, name, day)
	if e, ok := errors.AsType[*source.NameError](err); ok && !e.Shared {
		d.searches, d.mirrorOnly = d.searches+1, e.MirrorOnly
	}
	return id, err
}

// resolveSource goes by the law number if one is written and known, and else by the name.
func (d *draft) resolveSource(ctx context.Context, s prose.Source, day law.Day) (identified, error) {
	if s.Number != "" {
		if id, err := d.resolve(ctx, s.Name+"（"+s.Number+"）", day); err == nil {
			return identified{id: id}, nil
		}
		if id, err := d.resolve(ctx, s.Number, day); err == nil {
			// Where an unknown title begins is a guess, so one may be the tail of the other.
			title, name := law.NameKey(id.Title), law.NameKey(s.Name)
			if !s.Known && (strings.HasSuffix(title, name) || strings.HasSuffix(name, title)) {
				return identified{id: id}, nil
			}
			return identified{verdict: Verdict{Status: Ambiguous, Ground: OtherName, Laws: []source.Listed{id.Listed}}}, nil
		}
	}
	id, err := d.resolve(ctx, s.Name, day)
	if err == nil && isTopic(s.Name, id) {
		return identified{verdict: Verdict{Status: Ambiguous, Ground: Topic, Laws: []source.Listed{id.Listed}}}, nil
	}
	return identified{id: id}, err
}

// isTopic reports whether a name is only a subject of its law. 労基32条 leaves out the 法 of a name,
// and インボイス30条 does not.
func isTopic(name string, id source.Identity) bool {
	entry, _, ok := abbrev.Lookup(name + "法")
	return id.Via == source.ViaTopic && (!ok || entry.Title != id.Title && entry.LawID != id.ID)
}

// unresolved returns the verdict on a source whose name gave an error.
func (d *draft) unresolved(ctx context.Context, s prose.Source, err error, day law.Day) (Verdict, error) {
	e, ok := errors.AsType[*source.NameError](err)
	if errors.As(err, new(*source.OutOfScopeError)) {
		return Verdict{}.failed(NotChecked, OutOfScope, err), nil
	} else if !ok {
		return d.unloaded(Verdict{}, err, day)
	}
	v := Verdict{Err: err, Laws: slices.Concat(e.Candidates, e.Similar)}
	if s.Tail != "" {
		if tail, err := d.resolve(ctx, s.Tail, day); err == nil {
			v.Laws = slices.Concat([]source.Listed{tail.Listed}, slices.DeleteFunc(slices.Clone(v.Laws), func(l source.Listed) bool { return l.ID == tail.ID }))
		}
	}
	shortened := slices.ContainsFunc(e.Candidates, func(l source.Listed) bool { return strings.HasSuffix(l.Title, s.Name) })
	switch {
	case e.Shared:
		return v.with(Ambiguous, SharedName), nil
	case s.Kind == prose.Perhaps:
		return Verdict{Status: NotChecked, Ground: LocalName}, nil
	case s.Phrase:
		return v.with(Ambiguous, LongerTitle), nil
	case unlisted(d.session, e):
		return v.with(NotChecked, UnlistedName), nil
	case shortened && s.Tail == "": // 執行法 for 民事執行法
		return v.with(Ambiguous, PartialName), nil
	}
	return v.with(NotFound, UnknownName), nil
}

// allowForRunIn revises the verdict on an unknown name that may be a noun run into a known one
// (解雇労働契約法). It is ambiguous if that law has the provision. Where titles are often made so
// (失業保険法), the provision has to speak of the noun too.
func (d *draft) allowForRunIn(ctx context.Context, v Verdict, day law.Day) (Verdict, error) {
	word, titular := v.Claim.RunIn()
	if word == "" || v.Ground != UnknownName {
		return v, nil
	}
	short := v.Claim
	short.Source = prose.Source{Kind: prose.Statute, Name: short.Tail, Number: short.Number, Known: true}
	tail, err := d.check(ctx, short, day)
	if err != nil || tail.Status == NotFound || tail.Text == nil && tail.Status != NotChecked {
		return v, err
	}
	noun := []rune(word)
	if titular && (tail.Found.Provision == nil || d.wording(tail.Text, tail.Found.Provision).Missing(string(noun[len(noun)-2:])) != "") {
		return v, nil
	}
	v.Words = word
	return v.with(Ambiguous, RunInName), nil
}
