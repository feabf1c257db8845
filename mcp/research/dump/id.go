package dump

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// provisionIDs returns an id for each provision of a text. Positions such as 附則(3) and 別表(2) shift
// when e-Gov weeds out an old 附則 or an amendment inserts a table, so an id is made of printed names:
//
//	LAW/57の2   LAW/別表第一   LAW/附則/3   LAW/附則:令和五年六月一日法律第九号/2
func provisionIDs(lawID string, doc *law.Document) ([]string, error) {
	parts := []string{lawID} // the id of the 本則, and then of each 附則
	supplNames := names{}
	for _, suppl := range doc.Suppls {
		name := "附則"
		if suppl.AmendLawNum != "" {
			name += ":" + strings.Join(strings.Fields(suppl.AmendLawNum), "")
		}
		parts = append(parts, supplNames.unique(lawID+"/"+name))
	}
	ids, taken := make([]string, len(doc.Provisions)), names{}
	for i, p := range doc.Provisions {
		name, err := printedName(doc, i)
		if err != nil {
			return nil, err
		}
		ids[i] = taken.unique(strings.TrimSuffix(parts[p.Suppl]+"/"+name, "/"))
	}
	return ids, nil
}

// printedName returns a provision's name within the 本則 or its 附則. It is "" for the paragraphs of a
// 附則 that has no articles.
func printedName(doc *law.Document, i int) (string, error) {
	place := doc.Provisions[i].Place
	switch {
	case place.Kind == law.Appendix:
		head, err := doc.Head(i)
		if err != nil {
			return "", err
		}
		return appendixName(law.Caption(head)), nil
	case place.Kind == law.Paragraphs && place.InSuppl():
		return "", nil
	}
	place.Suppl = 0
	return cmp.Or(place.String(), "条"), nil
}

// relatedArticles is the （第二条関係） of an appendix, which changes whenever articles are renumbered.
var relatedArticles = regexp.MustCompile(`[（(〔][^（(〔]*関係[）)〕]`)

// appendixName returns the first word of an appendix's title. It keeps the bracket of 別表六（一）, which
// tells a form from its siblings.
func appendixName(caption string) string {
	words := strings.Fields(relatedArticles.ReplaceAllString(caption, ""))
	if len(words) == 0 {
		return "別表"
	}
	return words[0]
}

// names counts how often each name has been given.
type names map[string]int

// unique returns a name as it is the first time, and then with ~2, ~3 and so on.
func (n names) unique(name string) string {
	n[name]++
	if n[name] == 1 {
		return name
	}
	return n.unique(name + "~" + strconv.Itoa(n[name]))
}
