package reader

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

const lawsOnAPage = 300

// fields are the dictionary's domains, in the order shown.
var fields = []field{
	{"civil", "民事"}, {"commercial", "会社・商事"}, {"labor", "労働・社会保険"}, {"tax", "税"}, {"accounting", "会計"}, {"administrative", "行政・その他"},
}

type homeView struct {
	frame
	// NoLaws says why no law is listed.
	NoLaws string
	Total  int
	Types  []shelf
	Fields []shelf
}

// shelf is the laws of one type or field.
type shelf struct {
	link
	Total int
	Laws  []lawEntry
}

type lawEntry struct {
	link
	Num string
}

type listView struct {
	frame
	Shelf  shelf
	Paging paging
}

type option struct {
	Value, Name string
	Selected    bool
}

func typeOptions(selected law.Type) (options []option) {
	for _, t := range law.Types() {
		options = append(options, option{string(t), t.Name(), t == selected})
	}
	return options
}

// lawType returns a parameter that is a type of law, or "".
func (v *visit) lawType(name string) (law.Type, error) {
	t := law.Type(v.param(name))
	if t != "" && !slices.Contains(law.Types(), t) {
		return "", badInput("法令の種別「"+law.Clip(string(t), echoedChars)+"」はありません", "種別は一覧から選んでください。")
	}
	return t, nil
}

// homePage is the search box with the laws by type and field. With q= it searches, and with type= or field=
// it lists.
func homePage(v *visit) (response, error) {
	switch {
	case v.param("q") != "":
		return searchPage(v)
	case v.param("type") != "" || v.param("field") != "":
		return listPage(v)
	}
	page := homeView{frame: v.frame("法令を探す")}
	page.IsHome = true
	switch {
	case v.Mirror == nil:
		page.NoLaws = wording.NoMirror(v.Session).String()
	case !query.Provable(v.Session, v.at, nil):
		page.NoLaws = "この時点の法令の一覧は、ミラーからは作れません。" + wording.SearchableDays(v.Session)
	default:
		laws, err := v.lawsInForce()
		if err != nil {
			return response{}, err
		}
		page.fill(v, laws)
	}
	return v.show("home", page)
}

func (page *homeView) fill(v *visit, laws []*mirror.Revision) {
	page.Total = len(laws)
	for _, t := range law.Types() {
		if total := len(ofType(laws, t)); total > 0 {
			page.Types = append(page.Types, shelf{link: link{t.Name(), v.url("/", "type", string(t))}, Total: total})
		}
	}
	for _, f := range fields {
		all := inField(laws, f.Name)
		if len(all) > 0 {
			page.Fields = append(page.Fields, shelf{link{f.Value, v.url("/", "field", f.Name)}, len(all), v.lawEntries(all[:min(len(all), listedAtFirst)])})
		}
	}
}

func listPage(v *visit) (response, error) {
	lawType, err := v.lawType("type")
	if err := cmp.Or(err, v.needMirror()); err != nil {
		return response{}, err
	}
	laws, err := v.lawsInForce()
	if err != nil {
		return response{}, err
	}
	title := lawType.Name()
	if i := slices.IndexFunc(fields, func(f field) bool { return f.Name == v.param("field") }); i >= 0 {
		title, laws = fields[i].Value+"の主な法令", inField(laws, fields[i].Name)
	} else if laws = ofType(laws, lawType); lawType == "" {
		return response{}, errNoPage
	} else {
		slices.SortStableFunc(laws, func(a, b *mirror.Revision) int { return cmp.Compare(cmp.Or(a.Kana, a.Title), cmp.Or(b.Kana, b.Title)) })
		title += "（五十音順）"
	}
	from, to, paging := v.paging(len(laws), lawsOnAPage)
	return v.show("list", listView{v.frame(title), shelf{Total: len(laws), Laws: v.lawEntries(laws[from:to])}, paging})
}

// lawsInForce returns the revision of each law that a search on the visit's day covers, in order of id.
func (v *visit) lawsInForce() (inForce []*mirror.Revision, err error) {
	laws, err := v.Mirror.Laws()
	for _, l := range laws {
		if selection := v.Mirror.Record.Select(l, v.When(v.at)); selection.Searchable {
			inForce = append(inForce, selection.Revision)
		}
	}
	return inForce, err
}

func ofType(laws []*mirror.Revision, t law.Type) []*mirror.Revision {
	return slices.DeleteFunc(slices.Clone(laws), func(r *mirror.Revision) bool { return !r.Type.Is(t) })
}

// inField returns the laws that the dictionary gives to a domain: its Acts first, in the dictionary's order.
func inField(laws []*mirror.Revision, domain string) []*mirror.Revision {
	var acts, others []*mirror.Revision
	for _, e := range abbrev.All() {
		if e.Domain != domain {
			continue
		}
		i, found := slices.BinarySearchFunc(laws, e.LawID, func(r *mirror.Revision, id string) int { return cmp.Compare(r.ID.LawID(), id) })
		switch {
		case !found:
		case laws[i].Type.Is(law.Act) || laws[i].Type.Is(law.Constitution):
			acts = append(acts, laws[i])
		default:
			others = append(others, laws[i])
		}
	}
	return append(acts, others...)
}

func (v *visit) lawEntries(laws []*mirror.Revision) (entries []lawEntry) {
	for _, r := range laws {
		entries = append(entries, lawEntry{link{cmp.Or(law.InnerTitle(r.Title), r.Title), v.to(r.ID.LawID()).law()}, r.Num})
	}
	return entries
}
