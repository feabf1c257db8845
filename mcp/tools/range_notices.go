package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// rangeNotices names the provisions of a page about which get_law has more to say, so that reading a
// chapter hides nothing that reading its articles would show.
func (r *rangeReader) rangeNotices(ctx context.Context, blocks []rangeBlock) ([]notice, error) {
	if r.notes == nil {
		r.notes = map[int]provision.Notes{}
	}
	var page []provision.Notes
	for n, b := range blocks {
		if n > 0 && b.at.line > 0 {
			continue
		}
		notes, ok := r.notes[b.Index]
		if !ok {
			var err error
			if notes, err = provision.NotesOn(ctx, r.Session, r.text, b.Found); err != nil {
				return nil, err
			}
			r.notes[b.Index] = notes
		}
		page = append(page, notes)
	}
	return r.notices(wording.RangeNotices(page)...), nil
}
