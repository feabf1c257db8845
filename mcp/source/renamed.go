package source

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// FormerTitle returns the earlier title that the caller's name stands for, or "" if the name is the
// present one. A short name belongs to a former title if its kanji run through that one alone, as
// those of 下請法 do.
func (t *Text) FormerTitle() string {
	id := t.Identity
	if id.Via != ViaFormerTitle && id.Via != ViaDictionary && id.Via != ViaAbbreviation {
		return ""
	}
	name := CleanName(id.Name)
	if name == t.Revision.Title || abbreviates(name, t.Revision.Title) && id.Via != ViaFormerTitle {
		return ""
	}
	former := slices.Concat(t.Revision.FormerTitles, titlesOf(id.Law))
	if entry, ok := abbrev.ByID(id.ID); ok { // all that the live API leaves to go by
		former = append(former, entry.Former...)
	}
	for _, title := range former {
		if title != t.Revision.Title && abbreviates(name, title) {
			return title
		}
	}
	if id.Via == ViaFormerTitle {
		return name
	}
	return ""
}

// titlesOf returns the titles that a law has had or will have. l may be nil.
func titlesOf(l *mirror.Law) (titles []string) {
	for i := 0; l != nil && i < len(l.Revisions); i++ {
		titles = append(append(titles, l.Revisions[i].Title), l.Revisions[i].FormerTitles...)
	}
	return slices.Compact(titles)
}

// abbreviates reports whether the kanji of short occur in title, in order.
func abbreviates(short, title string) bool {
	title = law.Fold(title)
	for _, r := range law.Fold(short) {
		if !law.IsKanji(r) {
			continue
		}
		_, rest, found := strings.Cut(title, string(r))
		title = rest
		if !found {
			return false
		}
	}
	return true
}
