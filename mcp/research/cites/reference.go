// Package cites follows the links between provisions: what one cites and delegates, which provisions cite,
// implement or apply it, and which laws belong together.
package cites

import (
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Reference is a citation with what is known of its target. Unless it is Certain, the rest is zero.
type Reference struct {
	*ref.Reference
	Cited *Law
	// Place is the target's provision, with its 附則 settled.
	Place     law.Place
	Existence Existence
	// Last is the last article of the divisions that it names, and Place the first. It is "" for any other.
	Last law.Num
}

// Existence says whether the cited law, on that day, has the provision.
type Existence uint8

// The answers. It is unknown when the law's text, or that part of its 附則, is not at hand.
const (
	Unknown Existence = iota
	Exists
	Missing
)

// Law is a law that a reference leads to.
type Law struct {
	source.Listed
	Name string  // what to ask for to get this law
	At   law.Day // the day on which to read it
	doc  *law.Document
}

// Outgoing returns what a provision or paragraph cites, in text order, and what it delegates.
func Outgoing(ctx context.Context, s *source.Session, text *source.Text, found law.Found) ([]Reference, []Delegation, error) {
	var references []Reference
	var uses []ref.Delegation
	laws := map[string]*Law{text.Identity.ID: {text.Identity.Listed, OwnName(s, text), text.At, text.Document}}
	for i, p := range text.Provisions {
		if p.Place != text.Provisions[found.Index].Place {
			continue
		}
		analysis, err := s.References(ctx, text, i, found.Paragraph)
		for j := 0; err == nil && j < len(analysis.References); j++ {
			references = append(references, Reference{Reference: &analysis.References[j]})
			err = references[len(references)-1].follow(s, laws, text.Day())
		}
		if err != nil {
			return nil, nil, err
		}
		uses = append(uses, analysis.Delegations...)
	}
	delegations, err := followDelegations(ctx, s, text, found, uses)
	return references, delegations, err
}

// follow looks for the reference's target. laws holds those that have been opened, by id.
func (r *Reference) follow(s *source.Session, laws map[string]*Law, day law.Day) error {
	if !r.Certain() {
		return nil
	}
	if laws[r.Law.ID] == nil {
		listed, doc, err := s.Cited(r.Law, day)
		if err != nil {
			return err
		}
		laws[r.Law.ID] = &Law{listed, nameOf(s, listed.ID, listed.Title, day), day, doc}
	}
	r.Cited, r.Place = laws[r.Law.ID], law.Place{Num: r.Num}
	if r.Num == "" {
		r.Place.Kind = law.Paragraphs
	}
	if r.Cited.doc != nil && r.Division != "" {
		if first, last, ok := r.Divisions.In(r.Cited.doc.Outline); ok {
			r.Place, r.Last, r.Existence = r.Cited.doc.Provisions[first].Place, r.Cited.doc.Provisions[last].Num, Exists
		}
	}
	if r.Cited.doc == nil || r.Title != "" || !r.Numbered() {
		return nil
	}
	all, err := r.Cited.doc.Locate(r.Address)
	missing, isMissing := errors.AsType[*law.MissingError](err)
	switch {
	case err == nil:
		r.Place.Suppl, r.Existence = all[0].Suppl, Exists
	case !isMissing:
		return err
	case missing.Miss == law.SeveralParagraphs:
		r.Place.Suppl, r.Existence = missing.Reached.Suppl, Exists
	case missing.Reached.Provision != nil || r.Suppl == 0:
		r.Place.Suppl, r.Existence = missing.Reached.Suppl, Missing
	}
	return nil
}

// nameOf returns a law's title, or its id where the title would lead elsewhere.
func nameOf(s *source.Session, id, title string, at law.Day) string {
	found, err := s.ResolveLocally(title, at)
	if s.Mirror != nil && (err != nil || found.ID != id) {
		return id
	}
	return title
}

// OwnName returns the name that leads to the same text again.
func OwnName(s *source.Session, text *source.Text) string {
	switch id := text.Identity; {
	case id.Revision != "":
		return string(id.Revision)
	case id.Via == source.ViaID:
		return id.ID
	case id.Name == text.Revision.Title:
		return id.Name
	}
	return nameOf(s, text.Identity.ID, text.Revision.Title, text.At)
}
