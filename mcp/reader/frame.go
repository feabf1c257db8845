package reader

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// frame is what every page has around its content.
type frame struct {
	Title string
	// Day is the day on screen, and At the same if it was asked for.
	Day, At  law.Day
	DataDate law.Day
	// Query is the text of the search box. The home page has the box in its content.
	Query  string
	IsHome bool
	// The date control submits Kept to Action or, if Form is set, belongs to the form of that id.
	Action, Form string
	Kept         []field
	// NotToday says that a day or a revision was asked for.
	NotToday              bool
	Home, Changes, Verify string
	// Edition is nil on a page that is not of one text.
	Edition *edition
	Warning string
	Notices []notice
}

type field struct{ Name, Value string }

// edition says which text of a law is on screen.
type edition struct {
	Law        link
	ID, Num    string
	Revision   law.RevisionID
	EnforcedOn law.Day
	Basis      string
	Amendment  string
	// Named says that the revision was asked for by its id, and so not by a day.
	Named         bool
	Origin        string
	Compare, EGov string
}

type notice struct {
	Message string
	// Opening stands for a long Message until it is unfolded. It is "" for one that is shown whole.
	Opening string
	// Grave says that the text is not simply the law in force.
	Grave bool
	See   link
}

// openingChars is how much is shown of a notice that quotes a transitional rule, which would push the text
// off a small screen. A penalty's offenders are cut there too.
const openingChars = 80

var graveKinds = []wording.Kind{
	wording.KindDeleted, wording.KindRepealed, wording.KindNotListed, wording.KindNotYetInForce, wording.KindSuperseded,
	wording.KindProvisionalDate, wording.KindRevisionBehind, wording.KindNumberReassigned,
}

// passing are the parameters that another day does not keep: the day itself, and positions in a list.
var passing = []string{"at", "occasion_date", "start", "was", "preview"}

func (v *visit) frame(title string) frame {
	f := frame{
		Title: title, Day: cmp.Or(v.at, v.Today), At: v.at, NotToday: v.at != "", Action: "/" + strings.TrimLeft(v.request.URL.EscapedPath(), "/"),
		Home: v.url("/"), Changes: v.url("/changes"), Verify: v.url("/verify"), Warning: wording.Outdated(v.Session),
	}
	if v.Mirror != nil {
		f.DataDate = v.Mirror.Record.DataDate()
	}
	for _, name := range slices.Sorted(maps.Keys(v.query)) {
		if !slices.Contains(passing, name) && v.query.Get(name) != "" {
			f.Kept = append(f.Kept, field{name, v.query.Get(name)})
		}
	}
	return f
}

var originNames = map[source.Origin]string{source.FromLive: "e-Gov から取得", source.FromCache: "e-Gov から取得した控え"}

// textFrame is the frame of a page of one text. below is the page's path under the law's.
func (v *visit) textFrame(title string, text *source.Text, below string) frame {
	f, r, id := v.frame(title), text.Revision, text.Identity.ID
	f.Edition = &edition{
		Law: link{r.Title, v.own(text).law()}, ID: id, Num: r.Num, Revision: r.ID, EnforcedOn: r.Date(), Basis: wording.BasisNames[text.Basis],
		Amendment: history.AmendingTitle(r), Named: text.Identity.Revision != "", Origin: originNames[text.Origin],
		Compare: v.to(id).page("/compare"), EGov: site.RevisionURL(string(r.ID)),
	}
	f.Action = v.to(id).path() + below // a day replaces a named revision
	if f.Edition.Named {
		f.Day, f.NotToday = r.Date(), true
	}
	return f
}

func (v *visit) notices(all ...wording.Notice) (notices []notice) {
	for _, n := range all {
		shown := notice{Message: n.Message, Grave: slices.Contains(graveKinds, n.Kind)}
		if n.Kind == wording.KindTransitional && utf8.RuneCountInString(n.Message) > 2*openingChars {
			shown.Opening = law.Clip(n.Message, openingChars)
		}
		if n.See != nil {
			shown.See = v.follow(*n.See)
		}
		notices = append(notices, shown)
	}
	return notices
}

// open loads the law that the path names: by id, name or revision id, or as e-Gov writes a revision
// (/law/ID/20250401_AMENDING-ID). A named revision is read whatever the visit's day.
func (v *visit) open() (*source.Text, error) {
	name := v.request.PathValue("law")
	if revision := v.request.PathValue("revision"); revision != "" {
		name += "_" + revision
		if _, ok := law.ParseRevisionID(name); !ok {
			return nil, errNoPage
		}
	}
	at := v.at
	if strings.Contains(name, "_") {
		at = ""
	}
	id, err := v.ResolvePrivately(v.ctx, name, at)
	if err != nil {
		return nil, err
	}
	return v.Load(v.ctx, id, at)
}
