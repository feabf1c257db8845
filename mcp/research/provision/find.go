// Package provision finds the provision that a caller cites, and gathers what a careful lawyer would
// want to know about it and its law.
package provision

import (
	"cmp"
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Citation is a provision, paragraph or item as a caller types it. Article may hold all of it
// (709条1項), and the other fields must then agree.
type Citation struct {
	Article   string
	Paragraph int
	Item      *string // nil when it was not given
	Suppl     int
}

// Part is one of the fields of a Citation.
type Part uint8

// The parts.
const (
	ArticlePart Part = iota
	ParagraphPart
	ItemPart
	SupplPart
)

// UnreadableError is a part of a citation that is no number or title.
type UnreadableError struct {
	Part  Part
	Typed string
	// Reached is what the rest of the citation leads to, for an unreadable item.
	Reached law.Found
}

func (e *UnreadableError) Error() string { return "unreadable citation: " + e.Typed }

// ConflictError is a part of a citation that differs from what its Article says.
type ConflictError struct{ Part Part }

func (e *ConflictError) Error() string { return "the parts of a citation disagree" }

// Find returns all that a citation names in a text. Its own errors are *UnreadableError, *ConflictError
// and *MissingError.
func Find(ctx context.Context, s *source.Session, text *source.Text, c Citation) (law.Matches, error) {
	address, err := c.address(text.Document)
	if err != nil {
		return nil, err
	}
	if c.Item == nil {
		return Locate(ctx, s, text, address)
	}
	item, subitem, unreadable := law.ParseItem(*c.Item)
	if unreadable == nil && (address.Item != "" && address.Item != item || address.Subitem != "" && subitem != "" && address.Subitem != subitem) {
		return nil, &ConflictError{ItemPart}
	}
	whole := address
	whole.Item, whole.Subitem = "", ""
	holders, err := Locate(ctx, s, text, whole)
	if err != nil {
		return nil, err
	}
	address.Item, address.Subitem = item, cmp.Or(subitem, address.Subitem)
	holder := holders.Best()
	switch {
	case address.Paragraph == 0 && len(holder.Provision.All("Paragraph")) > 1:
		// An item given apart needs its paragraph, as the TypeScript server has it.
		missing := &law.MissingError{Miss: law.SeveralParagraphs, Asked: address, Reached: holder, Candidates: holder.ParagraphsWith(item)}
		return nil, &MissingError{MissingError: missing, Text: text}
	case unreadable != nil:
		return nil, &UnreadableError{ItemPart, *c.Item, holder}
	}
	return Locate(ctx, s, text, address)
}

// address reads all of the citation but a separate item.
func (c Citation) address(doc *law.Document) (law.Address, error) {
	a, err := law.ParseAddress(c.Article)
	if err != nil {
		var suppl string
		if c.Suppl > 0 {
			suppl = law.Place{Kind: law.Paragraphs, Suppl: c.Suppl}.String()
		}
		a, err = doc.ReadAddress(suppl + c.Article)
	}
	switch {
	case errors.Is(err, law.ErrBadNum):
		return a, &UnreadableError{Part: ArticlePart, Typed: c.Article}
	case err != nil:
		return a, err
	case a.Suppl > 0 && c.Suppl > 0 && a.Suppl != c.Suppl:
		return a, &ConflictError{SupplPart}
	case a.Paragraph > 0 && c.Paragraph > 0 && a.Paragraph != c.Paragraph:
		return a, &ConflictError{ParagraphPart}
	}
	a.Suppl = cmp.Or(c.Suppl, a.Suppl)
	a.Paragraph = max(a.Paragraph, c.Paragraph)
	return a, nil
}
