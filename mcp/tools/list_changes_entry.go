package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type listedChange struct {
	Kind         history.EntryKind `json:"kind"`
	LawID        string            `json:"law_id"`
	Title        string            `json:"title"`
	RevisionID   *law.RevisionID   `json:"law_revision_id"`
	EnforcedOn   law.Day           `json:"enforced_on"`
	Provisional  bool              `json:"provisional"`
	Condition    string            `json:"enforcement_comment,omitempty"`
	Amendment    *string           `json:"amendment_law_title"`
	AmendmentNum string            `json:"amendment_law_num,omitempty"`
	Promulgated  law.Day           `json:"promulgated_on,omitempty"`
	Previous     law.RevisionID    `json:"previous_revision_id,omitempty"`
	// Articles are those of the 本則, and the appendices, under their old and new numbers.
	Articles      []string `json:"articles"`
	SupplArticles []string `json:"suppl_articles,omitempty"`
	// Captions name the provisions with their captions, by kind of change.
	Captions map[diff.Kind][]string `json:"captions,omitempty"`
	// Notices name the provisions of which it cannot be told whether they change.
	Notices []notice `json:"notices,omitempty"`
	// Continued marks the second and later parts of an entry that is too long for one page.
	Continued bool `json:"continued,omitempty"`
}

// entryPartChars is about how many characters of numbers and captions one part of an entry has.
const entryPartChars = 14_000

// listedChanges returns an entry of a calendar, in several parts if it changes very many provisions.
func listedChanges(e history.Entry, provisions []history.Provision, known bool) []listedChange {
	head := listedChange{
		Kind: e.Kind, LawID: e.Law.ID, Title: e.Law.Title, EnforcedOn: e.Day, Provisional: e.Provisional,
		Condition: wording.EntryCondition(e), Promulgated: e.Promulgated(), Previous: e.Previous,
	}
	if e.Revision != nil {
		head.RevisionID, head.Amendment = &e.Revision.ID, orNull(history.AmendingTitle(e.Revision))
	}
	if head.Amendment != nil {
		head.AmendmentNum = e.By().Num
	}
	if known {
		head.Articles = []string{}
	}
	parts := []listedChange{head}
	head.Continued = true
	chars := 0
	for _, p := range provisions {
		caption := wording.ChangedProvision(p)
		size := mcp.Chars([]string{caption, p.Old.Article(), p.New.Article()})
		if chars > 0 && chars+size > entryPartChars {
			parts, chars = append(parts, head), 0
		}
		parts[len(parts)-1].add(p, caption)
		chars += size
	}
	return parts
}

func (c *listedChange) add(p history.Provision, caption string) {
	if p.Kind == diff.Renumbered {
		c.addNumber(p.Old)
	}
	c.addNumber(p.Subject())
	if p.Subject().Suppl > 0 && p.Subject().Kind == law.Paragraphs && p.Kind == diff.Added {
		return // every amendment brings its own 附則
	}
	if c.Captions == nil {
		c.Captions = map[diff.Kind][]string{}
	}
	c.Captions[p.Kind] = append(c.Captions[p.Kind], caption)
}

func (c *listedChange) addNumber(a law.Address) {
	list := &c.Articles
	if a.Suppl > 0 {
		list = &c.SupplArticles
	}
	if !slices.Contains(*list, a.Article()) {
		*list = append(*list, a.Article())
	}
}

// Text lays the answer out for the command line.
func (response listChangesResponse) Text() string {
	var out strings.Builder
	for _, c := range response.Changes {
		fmt.Fprintf(&out, "%s %s %s", c.EnforcedOn, wording.EntryKindName(c.Kind), c.Title)
		if c.Amendment != nil {
			fmt.Fprintf(&out, " ← %s（%s）", *c.Amendment, c.AmendmentNum)
		}
		if c.Provisional {
			out.WriteString("\n  暫定の日付 " + c.Condition)
		}
		for _, kind := range []diff.Kind{diff.Added, diff.Deleted, diff.Renumbered, diff.Modified} {
			if names := c.Captions[kind]; names != nil {
				out.WriteString("\n  " + wording.ChangeKindName(kind) + ": " + strings.Join(names, "、"))
			}
		}
		if c.Articles == nil && c.Kind == history.Amended {
			out.WriteString("\n  " + wording.UnknownProvisions)
		}
		out.WriteString("\n" + pageFooter(c.Notices, ""))
	}
	fmt.Fprintf(&out, "全 %d 件。%s\n", response.Total, response.Note)
	if response.Saved != nil {
		out.WriteString("保存先: " + response.Saved.Path + "\n")
	}
	return out.String() + pageFooter(response.Notices, response.NextCursor)
}
