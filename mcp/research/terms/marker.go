package terms

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Marker finds the defined terms of many provisions of one text, reading each definition once. It is good
// until its session ends.
type Marker struct {
	reader *reader
	text   *source.Text
}

// NewMarker returns a marker for a text.
func NewMarker(ctx context.Context, s *source.Session, text *source.Text) *Marker {
	return &Marker{newReader(ctx, s, text.Day()), text}
}

// Uses is Used for a whole provision, without the definitions' Delegates.
func (m *Marker) Uses(at law.Found) ([]Use, error) {
	p, err := m.reader.place(m.text, at)
	if err != nil {
		return nil, err
	}
	return p.uses(func(string) bool { return true })
}
