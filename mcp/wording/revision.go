package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// TakesEffect words a revision's enforcement date, with its condition if it is not fixed.
func TakesEffect(r *mirror.Revision) string {
	if r.Provisional() {
		return fmt.Sprintf("%s（暫定の日付。施行日は「%s」）", r.Date(), r.Note)
	}
	return string(r.Date())
}

// ReadRevision links to a revision, or to one address in it.
func ReadRevision(r *mirror.Revision, address law.Address) *Link {
	return &Link{Label: string(r.Date()) + " 施行の版を読めます", Law: string(r.ID), Address: address}
}

// AmendedOn opens a sentence about what happened in a span: 2026-04-01 施行の改正で、. Where other
// revisions may have come between its two, it gives the period.
func AmendedOn(span history.Span) string {
	date := TakesEffect(span.After)
	if span.InDoubt && !span.After.Provisional() {
		date += "（暫定の日付。同じ改正法令の別の版に置き換えられた可能性があります）"
	}
	if !span.Direct {
		return string(span.Before.Date()) + " から " + date + " までの間の改正で、"
	}
	return date + " 施行の改正で、"
}

// ListSome joins the first few names, and counts the others.
func ListSome(names []string) string {
	const shown = 20
	if len(names) > shown {
		return fmt.Sprintf("%s、ほか %d 件", strings.Join(names[:shown], "、"), len(names)-shown)
	}
	return strings.Join(names, "、")
}

var standingNotices = map[mirror.Standing]Notice{
	mirror.Repealed:      {Kind: KindRepealed, Message: "この法令は廃止・失効しています。current_revision_id は最後の版です"},
	mirror.NotYetInForce: {Kind: KindNotYetInForce, Message: "この法令の本則はまだ施行されていません"},
	mirror.NotListed:     {Kind: KindNotListed, Message: "この法令は e-Gov の現行法令の一覧から外れています。廃止・失効した可能性があります"},
}

// RevisionsNotices keeps a law's current revision from passing for law in force when it is not, and its
// history from passing for whole.
func RevisionsNotices(s *source.Session, h *source.History) []Notice {
	var notices []Notice
	if notice, ok := standingNotices[history.Standing(h, s.Today)]; ok {
		notices = append(notices, notice)
	}
	if h.Partial {
		return append(notices, PartialHistory(s, h)...)
	}
	if h.StaleFor > 0 {
		notices = append(notices, Stale(s.Time.Add(-h.StaleFor)))
	}
	return notices
}

// PartialHistory says that a history has only the revisions at hand, if that is so.
func PartialHistory(s *source.Session, h *source.History) []Notice {
	if !h.Partial {
		return nil
	}
	return []Notice{noticef(KindPartialHistory, nil,
		"e-Gov の改正履歴を取得できないため、手元（ミラーは %s 時点）にある %d 版だけに基づいています。過去の改正のすべてではありません",
		s.Mirror.Record.DataDate(), len(h.Revisions))}
}
