package provision

import (
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// MissingError is a law.MissingError with what may have been meant instead.
type MissingError struct {
	*law.MissingError
	Text *source.Text
	// Suppls are the positions of the 附則 that have an article of that number.
	Suppls []int
	// Appendices are the first of the Candidates, when those are appendices.
	Appendices []law.Found
	// Loose says that the 本則 or 附則 has paragraphs that stand outside any article.
	Loose bool
	// StartsWith is the revision with which a 本則 that is still empty takes effect, or nil.
	StartsWith *mirror.Revision
	// Vacancy is what the law's other revisions say of an article's number.
	Vacancy history.Vacancy
}

func (e *MissingError) Unwrap() error { return e.MissingError }

// maxAppendices is how many appendices a MissingError describes.
const maxAppendices = 20

// Locate is Document.Locate, whose own error is a *MissingError.
func Locate(ctx context.Context, s *source.Session, text *source.Text, address law.Address) (law.Matches, error) {
	found, err := text.Locate(address)
	miss, ok := errors.AsType[*law.MissingError](err)
	if !ok {
		return found, err
	}
	missing := &MissingError{MissingError: miss, Text: text}
	if err := missing.lookAround(ctx, s); err != nil {
		return nil, err
	}
	return nil, missing
}

func (e *MissingError) lookAround(ctx context.Context, s *source.Session) (err error) {
	text, asked := e.Text, e.Asked
	switch e.Miss {
	case law.NoAppendix, law.SeveralAppendices:
		for _, i := range e.Candidates[:min(len(e.Candidates), maxAppendices)] {
			head, err := text.Head(i)
			if err != nil {
				return err
			}
			e.Appendices = append(e.Appendices, law.Found{Address: law.Address{Place: text.Provisions[i].Place}, Index: i, Provision: head})
		}
	case law.NotInOwnSuppl:
		e.Suppls = text.SupplsWith(asked.Num)
	case law.NoProvision:
		e.Loose = text.Find(law.Place{Kind: law.Paragraphs, Suppl: asked.Suppl}) >= 0
		if asked.Suppl == 0 {
			e.StartsWith = startsWith(text)
		}
		if asked.IsMainArticle() {
			e.Suppls = text.SupplsWith(asked.Num)
			e.Vacancy, err = history.Held(s, text).Vacancy(ctx, law.Address{Place: asked.Place})
		}
	default:
	}
	return err
}
