package tools

import (
	"context"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// rangeNotices names the provisions of a page about which get_law has more to say, so that reading a
// chapter hides nothing that reading its articles would show. It needs the mirror: from e-Gov, each
// provision would cost a pass over the whole law.
func (r request) rangeNotices(text *source.Text, page []law.Found) (notices []notice, err error) {
	if text.Origin != source.FromMirror {
		return nil, nil
	}
	for _, topic := range []struct {
		kind    wording.Kind
		message string
		notices func(*source.Text, law.Found) ([]notice, error)
	}{
		{wording.KindPending, "この範囲の次の規定には公布済みの改正があります: ", func(text *source.Text, at law.Found) ([]notice, error) {
			forecast, err := history.Pending(context.Background(), r.Session, text, at)
			return r.notices(wording.Pending(at, forecast, true)...), err
		}},
		{wording.KindTransitional, "この範囲の次の条の適用について、附則に経過措置・特例があります: ", r.transitionalNotices},
	} {
		var labels []string
		var next *mcp.Action
		for _, at := range page {
			found, err := topic.notices(text, at)
			if err != nil {
				return nil, err
			}
			if len(found) == 0 {
				continue
			}
			if labels = append(labels, at.Label()); next == nil {
				next = new(mcp.Suggest("get_law", "条ごとに内容を確かめられます", withDay(mcp.Example("law_name", cites.OwnName(r.Session, text)).With("article", at.Place.String()), text)))
			}
		}
		if next != nil {
			notices = append(notices, notice{topic.kind, topic.message + strings.Join(labels, "、"), next})
		}
	}
	return notices, nil
}
