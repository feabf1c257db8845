package tools

import (
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// notice is a wording.Notice in a response.
type notice struct {
	Kind       wording.Kind `json:"kind"`
	Message    string       `json:"message"`
	NextAction *mcp.Action  `json:"next_action,omitempty"`
}

func (r request) notices(worded ...wording.Notice) []notice {
	var notices []notice
	for _, n := range worded {
		notices = append(notices, notice{n.Kind, n.Message, r.action(n.See)})
	}
	return notices
}

// lawNotices returns what there is to say about a law as a whole.
func (r request) lawNotices(text *source.Text) []notice {
	return r.notices(wording.LawNotices(provision.NotesOnLaw(r.Session, text))...)
}

// staleNotices gives the age of an expired answer that stands in for e-Gov's.
func (r request) staleNotices(from source.Provenance) []notice {
	if from.StaleFor == 0 {
		return nil
	}
	return r.notices(wording.Stale(r.Time.Add(-from.StaleFor)))
}
