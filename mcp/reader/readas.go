package reader

import (
	"github.com/houki-egov/houki-egov-mcp/mcp/research/applied"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
)

// readAsView is the provisions that one applies, as they read there.
type readAsView struct {
	Coverage  string
	Notices   []notice
	Texts     []readAsText
	Unchanged []link
	// Left says what was not applied or not spelled out, a sentence each.
	Left []string
}

type readAsText struct {
	Source link
	Spans  []readas.Span
}

// readAs returns nil for a provision that applies nothing.
func (v *visit) readAs(text *source.Text, found law.Found) (*readAsView, error) {
	reading, err := applied.Read(v.ctx, v.Session, text, found)
	if err != nil || reading.IsEmpty() {
		return nil, err
	}
	view := &readAsView{Coverage: wording.ReadAsCoverage(reading), Notices: v.notices(wording.ReadAsNotices(reading)...)}
	for _, other := range reading.Laws {
		for _, n := range wording.LawNotices(provision.NotesOnLaw(v.Session, other)) {
			n.Message = other.Revision.Title + ": " + n.Message
			view.Notices = append(view.Notices, v.notices(n)...)
		}
	}
	several := len(found.Provision.All("Paragraph")) > 1
	cite := func(t *readas.Text) link {
		l := v.cite(text, t.Law.ID, t.Law.Title, t.Address)
		l.Text = l.Text[:len(l.Text)-len(t.Label())] + wording.ReadAsHeading(t, several)
		return l
	}
	for i := range reading.Texts {
		t := &reading.Texts[i]
		view.Texts = append(view.Texts, readAsText{cite(t), t.Spans})
	}
	for _, a := range reading.Unchanged {
		view.Unchanged = append(view.Unchanged, cite(&readas.Text{Applied: a}))
	}
	for _, u := range reading.Unapplied {
		view.Left = append(view.Left, "未反映: "+law.Clip(u.Scope.Raw(), echoedChars)+"「"+u.From+"」→「"+u.To+"」（"+wording.UnappliedReason(u.Reason)+"）")
	}
	for _, u := range reading.Unlisted {
		view.Left = append(view.Left, "列挙なし: "+law.Clip(u.Raw(), echoedChars)+"（"+wording.UnlistedReason(u.Reason)+"）")
	}
	return view, nil
}
