package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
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
