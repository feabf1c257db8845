package tools

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// withWhereabouts adds to the error for a missing article of the 本則 what the mirror's other revisions
// say of that number: when it went and where to, and when it comes and from where.
func (r request) withWhereabouts(text *source.Text, place law.Place, missing *mcp.Error) error {
	l := text.Identity.Law
	if l == nil || len(l.Revisions) == 0 || place.Kind != law.Article || place.Suppl != 0 || text.Revision.EmptyMain {
		return missing
	}
	var line []*mirror.Revision
	for i := range l.Revisions {
		if revision := &l.Revisions[i]; revision.ID == text.Revision.ID || revision.Stored() && r.Mirror.Record.Announced(l, revision) {
			line = append(line, revision)
		}
	}
	own := slices.IndexFunc(line, func(other *mirror.Revision) bool { return other.ID == text.Revision.ID })
	if own < 0 { // a text from e-Gov that the mirror lacks
		line = slices.DeleteFunc(line, func(other *mirror.Revision) bool { return other.Date() == text.Revision.Date() })
		own, _ = slices.BinarySearchFunc(line, text.Revision.Date(), func(other *mirror.Revision, day law.Day) int {
			return strings.Compare(string(other.Date()), string(day))
		})
		line = slices.Insert(line, own, text.Revision)
	}
	w := whereabouts{r, text, line, own, place}
	var found []string
	for _, search := range []func() (string, []mcp.Action, error){w.went, w.comes} {
		sentence, actions, err := search()
		if err != nil {
			return err
		}
		if sentence != "" {
			found = append(found, sentence)
			missing.WithActions(actions...)
		}
	}
	return missing.WithHint(strings.Join(append(found, missing.Hint), "。"))
}

// whereabouts is a search for an article along a law's revisions, from line[own], which lacks it.
type whereabouts struct {
	request
	text  *source.Text
	line  []*mirror.Revision
	own   int
	place law.Place
}

func (w whereabouts) edition(i int) (edition, error) {
	if i == w.own {
		return edition{w.text.Revision, w.text.Document}, nil
	}
	return w.stored(w.line[i])
}

// nearest returns the first revision in one direction that has the article, or -1.
func (w whereabouts) nearest(direction int) (i int, t tracked, err error) {
	for i = w.own + direction; i >= 0 && i < len(w.line); i += direction {
		if t.edition, err = w.edition(i); err != nil {
			return -1, t, err
		}
		if t.Index = t.Find(w.place); t.Index < 0 {
			continue
		}
		if t.Provision, err = t.Document.Node(t.Index); err != nil {
			return -1, t, err
		}
		if t.Place, t.Node = w.place, t.Provision; !t.Deleted() {
			return i, t, nil
		}
	}
	return -1, t, nil
}

func (w whereabouts) went() (sentence string, actions []mcp.Action, err error) {
	last, t, err := w.nearest(-1)
	if last < 0 {
		return "", nil, err
	}
	var events []string
	for i := last + 1; i <= w.own && t.Index != diff.None; i++ {
		next, err := w.edition(i)
		if err != nil {
			return "", nil, err
		}
		result, err := compareEditions(t.edition, next)
		if err != nil {
			return "", nil, err
		}
		change, changed := result.Of(t.Index)
		if t.edition, t.Index = next, change.New; !changed {
			t.Index = next.Find(t.Place)
		}
		switch when := w.amendedOn(w.text.Identity.Law, w.line[i-1], w.line[i]); change.Kind {
		case diff.Deleted:
			events = append(events, when+"削除されました")
		case diff.Renumbered:
			t.Place = next.Provisions[t.Index].Place
			events = append(events, when+t.Place.Label()+"に移りました")
		default:
		}
	}
	if len(events) == 0 { // a number that the law had twice
		return "", nil, nil
	}
	if t.Index != diff.None {
		example := withDay(mcp.Example("law_name", w.text.Identity.Name).With("article", t.Place.String()), w.text)
		actions = append(actions, mcp.Suggest("get_law", "移った先の"+t.Place.Label()+"を読めます", example))
	}
	return w.place.Label() + "は、" + strings.Join(events, "。さらに "), append(actions, *readRevision(w.line[last], &w.place)), nil
}

func (w whereabouts) comes() (sentence string, actions []mcp.Action, err error) {
	first, t, err := w.nearest(+1)
	if first < 0 {
		return "", nil, err
	}
	before, err := w.edition(first - 1)
	if err != nil {
		return "", nil, err
	}
	result, err := compareEditions(before, t.edition)
	if err != nil {
		return "", nil, err
	}
	how := "新設される条です"
	for _, c := range result.Changes {
		if c.New == t.Index && c.Kind == diff.Renumbered {
			how = before.Provisions[c.Old].Label() + "から移る条です"
		}
	}
	sentence = w.place.Label() + "は、" + w.amendedOn(w.text.Identity.Law, w.line[first-1], w.line[first]) + how
	return sentence, []mcp.Action{*readRevision(w.line[first], &w.place)}, nil
}
