package tools

import (
	"slices"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/applied"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
)

// provisionRef names a provision of any law. get_law takes it back.
type provisionRef struct {
	LawID string `json:"law_id"`
	addressFields
}

func refOf(by readas.Source) provisionRef { return provisionRef{by.Law.ID, fieldsOf(by.Address)} }

// appliedAt names an applied provision or paragraph.
type appliedAt struct {
	provisionRef
	// Under is the paragraph that applies it, where several of the article apply provisions.
	Under      string `json:"under,omitempty"`
	Partial    bool   `json:"partial,omitempty"`
	Limit      string `json:"limit,omitempty"`
	Incomplete bool   `json:"incomplete,omitempty"`

	label string
}

func (a appliedAt) describe(titles map[string]string) string {
	return titles[a.LawID] + " " + a.label
}

type appliedEntry struct {
	appliedAt
	Caption bool   `json:"caption,omitempty"`
	Case    string `json:"case,omitempty"`
	// Continued marks the later pieces of a text that is too long for one answer.
	Continued    bool               `json:"continued,omitempty"`
	Text         string             `json:"text"`
	Replacements []replacementEntry `json:"replacements"`
}

type replacementEntry struct {
	From string       `json:"from"`
	To   string       `json:"to"`
	By   provisionRef `json:"by"`
}

type unappliedEntry struct {
	replacementEntry
	In     string `json:"in,omitempty"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

type unlistedEntry struct {
	LawID  string `json:"law_id,omitempty"`
	Words  string `json:"words"`
	Reason string `json:"reason"`
}

type readAsEntries struct {
	applied   []appliedEntry
	unapplied []unappliedEntry
	unlisted  []unlistedEntry
	unchanged []appliedAt
}

// The most characters of an entry's text, and of the words of one replacement, so that any entry fits.
const (
	longestReadAs = 6000
	longestQuoted = 2500
)

func readAsEntriesOf(r *applied.Reading, wholeArticle bool) (all readAsEntries) {
	saysUnder := wholeArticle && len(r.Sources()) > 1
	for i := range r.Texts {
		t := &r.Texts[i]
		head := appliedEntry{appliedAt: appliedAtOf(&t.Applied, saysUnder), Caption: t.IsCaption, Case: law.Clip(t.Case, longestQuoted)}
		head.label = wording.ReadAsHeading(t, saysUnder)
		all.applied = append(all.applied, piecesOf(head, t.Spans)...)
	}
	for _, u := range r.Unapplied {
		in := law.Clip(u.Scope.Raw(), longestQuoted)
		all.unapplied = append(all.unapplied, unappliedEntry{replacementOf(u.Replacement), in, u.Reason.String(), wording.UnappliedReason(u.Reason)})
	}
	for _, u := range r.Unlisted {
		all.unlisted = append(all.unlisted, unlistedEntry{u.LawID(), law.Clip(u.Raw(), longestQuoted), wording.UnlistedReason(u.Reason)})
	}
	for i := range r.Unchanged {
		all.unchanged = append(all.unchanged, appliedAtOf(&r.Unchanged[i], saysUnder))
	}
	return all
}

func appliedAtOf(a *readas.Applied, saysUnder bool) appliedAt {
	at := appliedAt{provisionRef: provisionRef{a.Law.ID, fieldsOf(a.Address)}, Partial: a.Partial, Limit: law.Clip(a.Limit, longestQuoted), Incomplete: a.Incomplete}
	at.label = wording.ReadAsHeading(&readas.Text{Applied: *a}, saysUnder)
	if saysUnder {
		at.Under = a.Under.PartLabel()
	}
	return at
}

func replacementOf(r *readas.Replacement) replacementEntry {
	return replacementEntry{law.Clip(r.From, longestQuoted), law.Clip(r.To, longestQuoted), refOf(r.By)}
}

// piecesOf returns a text as one entry or, if it is long, as several, each with its own replacements.
func piecesOf(head appliedEntry, spans []readas.Span) (pieces []appliedEntry) {
	head.Replacements = []replacementEntry{}
	piece, size := head, 0
	for _, span := range spans {
		for _, words := range mcp.Pieces(span.Words, longestQuoted) {
			if size > longestReadAs {
				pieces, piece, size = append(pieces, piece), head, 0
				piece.Continued = true
			}
			if span.Replacement != nil {
				words = "<ins>" + words + "</ins>"
				if entry := replacementOf(span.Replacement); !slices.Contains(piece.Replacements, entry) {
					piece.Replacements, size = append(piece.Replacements, entry), size+mcp.Chars(entry)
				}
			}
			piece.Text, size = piece.Text+words, size+utf8.RuneCountInString(words)
		}
	}
	return append(pieces, piece)
}
