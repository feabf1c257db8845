package tools

import (
	"cmp"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

type referenceEntry struct {
	Kind    string `json:"kind"`
	Raw     string `json:"raw"`
	LawName string `json:"law_name,omitempty"`
	LawNum  string `json:"law_num,omitempty"`
	LawID   string `json:"law_id,omitempty"`
	position
	SupplIndex  int      `json:"suppl_index,omitempty"`
	Appendix    string   `json:"appendix,omitempty"`
	Division    string   `json:"division,omitempty"`
	Through     position `json:"through,omitzero"`
	ArticleFrom string   `json:"article_from,omitempty"`
	// Resolved is left out of an internal reference that is, as the TypeScript server leaves it out.
	Resolved *bool  `json:"resolved,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Exists is false when the cited law, on that day, lacks the provision. It is absent when unknown.
	Exists *bool `json:"exists,omitempty"`
}

type position struct {
	Article   string `json:"article,omitempty"`
	Paragraph int    `json:"paragraph,omitempty"`
	Item      string `json:"item,omitempty"`
}

func positionOf(p law.Address) position {
	return position{p.Num.String(), p.Paragraph, p.Item.String()}
}

// linker turns the references of one provision into entries and the calls that read them.
type linker struct {
	request
	text    *source.Text
	from    law.Place
	cited   map[string]citedLaw
	actions []mcp.Action
}

type citedLaw struct {
	source.Listed
	name string        // what a call must say to get this law
	doc  *law.Document // nil when it is not at hand
}

// callName returns a law's title, or its id where the title would lead elsewhere.
func (r request) callName(id, title string, at law.Day) string {
	if found, err := r.ResolveLocally(title, at); r.Mirror != nil && (err != nil || found.ID != id) {
		return id
	}
	return title
}

// ownName returns the law_name that leads to the same text again.
func (r request) ownName(text *source.Text) string {
	if text.Identity.Revision != "" {
		return string(text.Identity.Revision)
	}
	if text.Identity.Via == source.ViaID {
		return text.Identity.ID
	}
	if text.Identity.Name == text.Revision.Title {
		return text.Identity.Name
	}
	return r.callName(text.Identity.ID, text.Revision.Title, text.At)
}

func (l *linker) law(target *ref.Law) (cited citedLaw, err error) {
	cited, ok := l.cited[target.ID]
	switch {
	case ok:
	case target.ID == l.text.Identity.ID:
		cited = citedLaw{l.text.Identity.Listed, l.ownName(l.text), l.text.Document}
	default:
		cited.Listed, cited.doc, err = l.Cited(target, l.text.Day())
		cited.name = l.callName(cited.ID, cited.Title, l.text.Day())
	}
	l.cited[target.ID] = cited
	return cited, err
}

// unresolved keeps the numbers only beside a name or 附則: alone they would pass for this law's.
func unresolved(r *ref.Reference, reason string) referenceEntry {
	e := referenceEntry{Kind: r.Form.String(), Raw: r.Raw(), Resolved: new(false), Reason: reason}
	if r.Form == ref.External || r.Form == ref.Suppl {
		e.LawName, e.position, e.ArticleFrom = r.Name, positionOf(r.Address), r.ArticleFrom
		if r.Doubt == ref.UnknownLaw && r.Law.Num != "" {
			e.LawName, e.LawNum = cmp.Or(r.Law.Title, r.Name), r.Law.Num
		}
	}
	return e
}

func (l *linker) entry(r *ref.Reference) (referenceEntry, error) {
	if !r.Certain() {
		return unresolved(r, r.Doubt.String()), nil
	}
	cited, err := l.law(r.Law)
	if err != nil {
		return referenceEntry{}, err
	}
	e := referenceEntry{
		Kind: r.Form.String(), Raw: r.Raw(), position: positionOf(r.Address), Division: r.Division,
		Through: positionOf(r.Through), ArticleFrom: r.ArticleFrom,
	}
	if r.Form != ref.Internal {
		e.LawName, e.LawNum, e.LawID, e.Resolved = cited.Title, cited.Num, cited.ID, new(true)
	}
	example := mcp.Example("law_name", cited.name)
	switch {
	case r.Title != "":
		e.Appendix = r.Title
		if r.Suppl == 0 {
			l.suggest(r, example.With("article", e.Appendix))
		}
		return e, nil
	case !r.Numbered():
		if r.Form == ref.External {
			l.actions = append(l.actions, mcp.Suggest("get_toc", "引かれている法令の目次を見られます", l.dated(r, example)))
		}
		return e, nil
	}
	place, exists, err := findTarget(cited.doc, r.Target)
	if e.SupplIndex = place.Suppl; exists != nil && !*exists {
		if r.Form == ref.Internal {
			return unresolved(r, "no_such_provision"), err
		}
		e.Exists = exists
		return e, err
	}
	if r.Form != ref.Internal {
		e.Exists = exists
	}
	within := r.Law.ID == l.text.Identity.ID && place == l.from
	if (r.Suppl == 0 || exists != nil) && (r.Form != ref.Relative || !within) {
		example = example.With("article", place.String())
		if e.Paragraph > 0 {
			example = example.With("paragraph", e.Paragraph)
		}
		if e.Item != "" {
			example = example.With("item", e.Item)
		}
		l.suggest(r, example)
	}
	return e, err
}

func (l *linker) suggest(r *ref.Reference, example mcp.Args) {
	reason := "引かれている条文を読めます"
	if r.Law.ID == l.text.Identity.ID {
		reason = "この法令の中で引かれている条文を読めます"
	}
	l.actions = append(l.actions, mcp.Suggest("get_law", reason, l.dated(r, example)))
}

// dated adds the day to a call that reads a reference. A revision id, as the text's own name, takes none.
func (l *linker) dated(r *ref.Reference, example mcp.Args) mcp.Args {
	if r.Law.ID == l.text.Identity.ID {
		return withDay(example, l.text)
	}
	return onDay(example, l.text.Day())
}

// findTarget returns a target's place, and whether it exists. That is nil when there is no document
// to look in, or it has only an excerpt of the 附則.
func findTarget(doc *law.Document, t ref.Target) (place law.Place, exists *bool, err error) {
	if place = (law.Place{Num: t.Num}); t.Num == "" {
		place.Kind = law.Paragraphs
	}
	if doc == nil {
		return place, nil, nil
	}
	all, err := doc.Locate(t.Address)
	if missing, ok := errors.AsType[*law.MissingError](err); ok {
		if missing.Reached.Provision == nil && t.Suppl != 0 {
			return place, nil, nil
		}
		place.Suppl = missing.Reached.Suppl
		return place, new(missing.Miss == law.SeveralParagraphs), nil
	} else if err != nil {
		return place, nil, err
	}
	place.Suppl = all[0].Suppl
	return place, new(true), nil
}
