package tools

import (
	"context"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func (r request) pendingNotices(text *source.Text, at law.Found) ([]notice, error) {
	forecast, err := history.Pending(context.Background(), r.Session, text, at)
	return r.notices(wording.Pending(at, forecast, !r.Core)...), err
}

func (r request) livePendingNotices(ctx context.Context, text *source.Text, at law.Found) []notice {
	forecast, err := history.PendingLive(ctx, r.Session, text, at)
	forecast.Unknown = forecast.Unknown || err != nil
	return r.notices(wording.Pending(at, forecast, !r.Core)...)
}

// withWhereabouts adds to the error for a missing article of the 本則 what other revisions say of its number.
func (r request) withWhereabouts(text *source.Text, place law.Place, missing *mcp.Error) error {
	if place.Kind != law.Article || place.Suppl != 0 || text.Revision.EmptyMain {
		return missing
	}
	address := law.Address{Place: place}
	vacancy, err := history.Held(r.Session, text).Vacancy(context.Background(), address)
	if err != nil {
		return err
	}
	sentences, links := wording.Vacancy(text, address, vacancy)
	return missing.WithHint(strings.Join(append(sentences, missing.Hint), "。")).WithActions(r.actions(links)...)
}
