package dump

import (
	"cmp"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Provision is the line of a provision in force.
type Provision struct {
	ID            string         `json:"id"`
	LawID         string         `json:"law_id"`
	LawTitle      string         `json:"law_title"`
	LawType       law.Type       `json:"law_type"`
	LawRevisionID law.RevisionID `json:"law_revision_id"`
	EnforcedOn    law.Day        `json:"enforced_on"`
	Article       string         `json:"article"`
	Caption       string         `json:"caption"`
	Path          []string       `json:"path"`
	Text          string         `json:"text"`
	Cites         []Cite         `json:"cites"`
	Caveats       []Caveat       `json:"caveats,omitempty"`
}

// Cite is a law, division or provision that a provision cites.
type Cite struct {
	LawID     string `json:"law_id"`
	Division  string `json:"division,omitempty"`
	Article   string `json:"article,omitempty"`
	Paragraph int    `json:"paragraph,omitempty"`
	// The Through fields are the other end of a range.
	ThroughDivision  string `json:"through_division,omitempty"`
	ThroughArticle   string `json:"through_article,omitempty"`
	ThroughParagraph int    `json:"through_paragraph,omitempty"`
}

// Caveat is a reason for which a line may not be the text in force, or is not as e-Gov published it.
type Caveat string

// The caveats.
const (
	ProvisionalDate Caveat = "provisional_date" // the revision's date is a deadline that e-Gov has not confirmed
	MaybeSuperseded Caveat = "maybe_superseded" // a later revision is overdue, or cannot be read
	Composed        Caveat = "composed"         // e-Gov's revision is behind, and this provision is from another
	Unsettled       Caveat = "unsettled"        // the revision's own amendment may or may not change this wording
)

func (d *dumper) addProvisions(c *chunk, selection mirror.Selection, t *text) error {
	r := t.revision
	composition, err := d.Composition(r.ID)
	if err != nil {
		return err
	}
	resolver := ref.NewResolver(t.Document, &ref.Law{ID: c.lawID, Num: r.Num, Title: r.Title}, d.catalog)
	for i, p := range t.Provisions {
		analysis, err := resolver.Provision(i)
		if err != nil {
			return err
		}
		node, err := t.Node(i)
		if err != nil {
			return err
		}
		err = c.add(Provision{
			ID: t.ids[i], LawID: c.lawID, LawTitle: r.Title, LawType: r.Type, LawRevisionID: r.ID, EnforcedOn: r.Date(),
			Article: p.String(), Caption: law.Caption(node), Path: headings(t.Outline, p), Text: law.Markdown(node),
			Cites: t.cites(analysis, p.Place), Caveats: caveats(selection, composition, i),
		})
		if err != nil {
			return err
		}
		c.provisions++
	}
	return nil
}

// headings returns the titles above a provision, from the outermost.
func headings(outline *law.Outline, p law.Provision) []string {
	path := []string{}
	if p.InSuppl() {
		path = append(path, outline.SupplTitle(p.Suppl))
	}
	return append(path, outline.DivisionTitles(p.Division)...)
}

// cites returns each certain target once, in text order. References within the provision are left out.
func (t *text) cites(analysis *ref.Analysis, from law.Place) []Cite {
	lawID := t.revision.ID.LawID()
	all, seen := []Cite{}, map[Cite]bool{}
	for i := range analysis.References {
		r := &analysis.References[i]
		if !r.Certain() || r.Law == nil || r.Law.ID == "" {
			continue
		}
		cite := t.citeOf(r)
		within := cite.Article == from.String() && (cite.ThroughArticle == "" || cite.ThroughArticle == cite.Article)
		if cite == (Cite{LawID: lawID}) || cite.LawID == lawID && within || seen[cite] {
			continue
		}
		seen[cite] = true
		if end := (Cite{LawID: cite.LawID, Division: cite.ThroughDivision, Article: cite.ThroughArticle, Paragraph: cite.ThroughParagraph}); end.Division+end.Article != "" {
			seen[end] = true // the end of a range is also a reference of its own
		}
		all = append(all, cite)
	}
	return all
}

// citeOf names a target in this law as that provision's own line does.
func (t *text) citeOf(r *ref.Reference) Cite {
	start, end := r.Address, r.Through
	if start.Suppl == law.OwnSuppl && r.Law.ID == t.revision.ID.LawID() {
		start.Suppl = cmp.Or(t.OwnSuppl(), law.OwnSuppl)
	}
	cite := Cite{LawID: r.Law.ID, Division: string(r.Divisions.First), Article: start.Article(), Paragraph: start.Paragraph}
	if r.Divisions.Last != r.Divisions.First {
		cite.ThroughDivision = string(r.Divisions.Last)
	}
	if r.IsRange() && (end.Num != start.Num || end.Paragraph != start.Paragraph) {
		end.Suppl = start.Suppl
		cite.ThroughArticle, cite.ThroughParagraph = end.Article(), end.Paragraph
	}
	return cite
}

func caveats(selection mirror.Selection, composition *mirror.Composition, i int) (all []Caveat) {
	if selection.Basis == mirror.Provisional {
		all = append(all, ProvisionalDate)
	}
	if selection.Overdue != nil || selection.Unreadable != nil {
		all = append(all, MaybeSuperseded)
	}
	if composition != nil && composition.Sources[i].Revision != composition.Revision {
		all = append(all, Composed)
	}
	if composition.UnsettledAt(i) != nil {
		all = append(all, Unsettled)
	}
	return all
}
