package tools

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// callMeta is the meta of a response that is not about one law.
type callMeta struct {
	RetrievedAt string        `json:"retrieved_at"`
	At          *law.Day      `json:"at"`
	Source      source.Origin `json:"source,omitempty"`
	// CacheAgeSeconds is set when e-Gov was out of reach and an expired answer was used.
	CacheAgeSeconds int `json:"cache_age_seconds,omitempty"`
}

// lawMeta is the meta of a response about one law.
type lawMeta struct {
	LawID  string `json:"law_id"`
	Title  string `json:"title"`
	LawNum string `json:"law_num"`
	URL    string `json:"url"`
	callMeta
	RevisionID law.RevisionID `json:"law_revision_id,omitempty"`
	EnforcedOn law.Day        `json:"enforced_on,omitempty"`
	Basis      mirror.Basis   `json:"basis,omitempty"`
}

// orNull returns nil for the zero value, which JSON then writes as null.
func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

func (r request) callMeta(at law.Day, from source.Provenance) callMeta {
	return callMeta{RetrievedAt: mirror.Timestamp(r.Time), At: orNull(at), Source: from.Origin, CacheAgeSeconds: int(from.StaleFor.Seconds())}
}

// identityMeta is the meta of a law whose text was not loaded.
func (r request) identityMeta(id source.Identity, at law.Day, from source.Provenance) lawMeta {
	return lawMeta{LawID: id.ID, Title: id.Title, LawNum: id.Num, URL: site.LawURL(id.ID), callMeta: r.callMeta(at, from)}
}

func (r request) meta(text *source.Text) lawMeta {
	m := r.identityMeta(text.Identity, text.At, text.Provenance)
	m.RevisionID, m.EnforcedOn, m.Basis = text.Revision.ID, text.Revision.Date(), text.Basis
	return m
}

// freshness says how far the mirror reaches. Without one, all its fields are null.
type freshness struct {
	LastSyncDate  *law.Day          `json:"last_sync_date"`
	LastFullDLAt  *string           `json:"last_full_dl_at"`
	Staleness     *mirror.Staleness `json:"staleness"`
	DaysSinceSync *int              `json:"days_since_sync"`
	DBPath        *string           `json:"db_path"`
	Warning       string            `json:"warning,omitempty"`
}

// freshness returns nil when there is no mirror.
func (r request) freshness() *freshness {
	if r.Mirror == nil {
		return nil
	}
	record := r.Mirror.Record
	days, staleness := record.Age(r.Time)
	return &freshness{
		LastSyncDate: orNull(record.DataDate()), LastFullDLAt: orNull(record.LastFullDLAt),
		Staleness: &staleness, DaysSinceSync: &days, DBPath: orNull(wording.Path(string(r.Dir))), Warning: wording.Outdated(r.Session),
	}

}

// standing is what a response that carries or judges law text says about how far to trust it.
type standing struct {
	Freshness *freshness `json:"freshness,omitempty"`
	Notices   []notice   `json:"notices,omitempty"`
}

// revisionLine says for people which revision a response is of.
func (m lawMeta) revisionLine() string {
	return "版: " + string(m.RevisionID) + "（" + string(m.EnforcedOn) + " 施行" + wording.BasisNames[m.Basis] + "）"
}

// pageNote says which of a list's entries, counted in that unit, a page has. It is "" for the whole list.
func pageNote(page mcp.Page, total int, unit string) string {
	if page.From == 0 && page.To == total {
		return ""
	}
	note := fmt.Sprintf("全 %d %sのうち %d〜%d %s目です。", total, unit, page.From+1, page.To, unit)
	if page.NextCursor != "" {
		note += fmt.Sprintf("続きは cursor: %q で読めます。", page.NextCursor)
	}
	return note
}

// page puts a Markdown document together: its heading lines, the body, the notices and the footer.
// note, if any, opens the footer.
func (r request) page(heading, body, note string, m lawMeta, notices []notice) string {
	var out strings.Builder
	out.Grow(len(heading) + len(body) + 1024)
	out.WriteString(heading + "\n\n")
	if body != "" {
		out.WriteString(body)
		out.WriteString("\n\n")
	}
	for _, n := range notices {
		out.WriteString("> **注意** " + n.Message + "\n\n")
	}
	out.WriteString("---\n")
	if note != "" {
		out.WriteString(note + "\n")
	}
	out.WriteString("出典：e-Gov法令検索（デジタル庁）\nURL: " + m.URL + "\n")
	if m.At != nil {
		out.WriteString("時点: " + string(*m.At) + "\n")
	}
	out.WriteString("取得日時: " + m.RetrievedAt)
	if m.RevisionID != "" {
		out.WriteString("\n" + m.revisionLine())
	}
	if m.Source == source.FromMirror && !r.Fresh() {
		out.WriteString("\nデータの日付: " + string(r.Mirror.Record.DataDate()) + "（これより後に公布された改正は含みません）")
	}
	return out.String()
}
