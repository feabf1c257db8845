package reader

import (
	"cmp"
	"html"
	"html/template"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

const (
	hitsOnAPage   = 20
	titlesShown   = 6
	maxQueryChars = 2000
	// maxStart bounds the hits that one page confirms only to skip them.
	maxStart = 10_000
)

// The values of mode=, which overrides the guess at what was typed.
const (
	asWords    = "words"
	asQuestion = "question"
)

type searchView struct {
	frame
	// Within is the one law that is searched, and Everywhere leads to the same search of all.
	Within     link
	Everywhere string
	Modes      []option // whose values are URLs
	Laws       []lawEntry
	IsQuestion bool
	Total      int
	Exact      bool
	Hits       []hitView
	Paging     paging
	Notes      []string
}

type hitView struct {
	link
	Caption, Path, Tag string
	Snippet            template.HTML
}

// searchPage answers the one box. A citation, a law's name or an e-Gov address opens what it names. Anything
// else is searched for as words and, if no provision has them, as a question.
func searchPage(v *visit) (response, error) {
	typed := v.param("q")
	if utf8.RuneCountInString(typed) > maxQueryChars {
		return response{}, badInput("検索する文が長すぎます", "2,000 字までにしてください。文章の中の引用は「引用を確かめる」で調べられます。")
	}
	page := searchView{frame: v.frame(law.Clip(typed, echoedChars) + " の検索結果")}
	page.Query = typed
	k, err := query.ReadKeyword(v.Session, typed, v.at)
	if err != nil {
		return response{}, err
	}
	scope, err := v.scope(&page)
	if err != nil {
		return response{}, err
	}
	if direct := v.destination(typed, k, scope); direct != "" && v.param("mode") == "" {
		return redirect(direct)
	}
	if scope != nil {
		k.Scope = scope
	} else if v.count("start") == 0 {
		page.Laws = v.titles(typed)
	}
	if err := v.needMirror(query.IDs(k.Scope)...); err != nil {
		p := v.problemOf(err)
		for _, l := range page.Laws {
			p.Links = append(p.Links, l.link)
		}
		return response{}, p
	}
	if err := page.search(v, k, scope); err != nil {
		return response{}, err
	}
	return v.show("search", page)
}

// scope returns the law that law= limits the search to, or nil.
func (v *visit) scope(page *searchView) ([]query.Law, error) {
	name := v.param("law")
	if name == "" {
		return nil, nil
	}
	id, err := v.ResolvePrivately(v.ctx, name, v.at)
	page.Within, page.Everywhere = link{id.Title, v.to(id.ID).law()}, v.again("law", "", "start", "")
	return []query.Law{{Typed: name, Title: id.Title, ID: id.ID}}, err
}

// destination returns the page that the typed text names, or "".
func (v *visit) destination(typed string, k query.Keyword, scope []query.Law) string {
	if pasted, ok := strings.CutPrefix(typed, site.Origin+"/law/"); ok {
		if u, err := url.Parse("/law/" + pasted); err == nil {
			return u.String()
		}
	}
	if address, err := law.ParseAddress(typed); err == nil && scope != nil && (address.Numbered() || address.Title != "") {
		return v.to(scope[0].ID).article(address)
	}
	if len(k.Citations) == 1 && len(k.Words) == 0 && k.Citations[0].Law.ID != "" {
		return v.to(k.Citations[0].Law.ID).article(k.Citations[0].Address)
	}
	if id, err := v.ResolveLocally(typed, v.at); err == nil && id.Via != source.ViaTopic && scope == nil {
		return v.to(cmp.Or(string(id.Revision), id.ID)).law()
	}
	return ""
}

// titles returns the first laws that have the typed text in their names. The search goes on without them.
func (v *visit) titles(typed string) (laws []lawEntry) {
	found, err := v.SearchTitles(v.ctx, source.TitleQuery{Keyword: typed, Limit: titlesShown, Private: true})
	if err != nil {
		return nil
	}
	for _, l := range found.Laws {
		laws = append(laws, lawEntry{link{l.Title, v.to(l.ID).law()}, l.Num})
	}
	return laws
}

func (page *searchView) search(v *visit, k query.Keyword, scope []query.Law) error {
	if err := v.takeTurn(0); err != nil {
		return err
	}
	mode := v.param("mode")
	if mode != asQuestion {
		if err := page.searchWords(v, k); err != nil {
			return err
		}
	}
	if mode == asQuestion || mode != asWords && page.Total == 0 {
		answers, err := query.Find(v.ctx, v.Session, page.Query, scope, query.Options{At: v.at, Limit: hitsOnAPage})
		if err != nil {
			return err
		}
		page.IsQuestion, page.Hits, page.Notices = true, v.hits(answers.Hits), v.notices(wording.Coverage(answers.Coverage, v.at)...)
		page.Notes = nil
		if len(answers.Hits) == 0 {
			page.Notes = []string{wording.NoClue}
		}
	}
	page.Modes = []option{
		{v.again("mode", asWords, "start", ""), "語句をそのまま含む条文", !page.IsQuestion},
		{v.again("mode", asQuestion, "start", ""), "内容が近い条文", page.IsQuestion},
	}
	return nil
}

func (page *searchView) searchWords(v *visit, k query.Keyword) error {
	if v.count("start") > maxStart {
		return badInput("これより先の結果は表示できません", "語句や法令名を足して、絞り込んでください。")
	}
	found, err := query.Search(v.ctx, v.Session, k, query.Options{At: v.at, Offset: v.count("start"), Limit: hitsOnAPage})
	if err != nil {
		return err
	}
	page.Total, page.Exact, page.Hits = found.Total, found.Exact, v.hits(found.Hits)
	_, _, page.Paging = v.paging(found.Total, hitsOnAPage)
	page.Notices, page.Notes = v.notices(wording.Coverage(found.Coverage, v.at)...), []string{wording.Operators(k.Operators)}
	if found.Expanded != nil {
		page.Notes = append(page.Notes, "「"+strings.Join(found.Expanded, " ")+"」でも探しました。")
	}
	return nil
}

func (v *visit) hits(found []query.Hit) (hits []hitView) {
	for _, h := range found {
		shown := hitView{link: link{h.Selection.Revision.Title, v.to(h.LawID).law()}, Caption: h.Caption, Path: h.Path, Tag: hitTag(h), Snippet: snippet(h.Snippet)}
		if h.Place != nil {
			shown.link = link{shown.Text + " " + h.Place.Label(), v.to(h.LawID).article(law.Address{Place: *h.Place})}
		}
		hits = append(hits, shown)
	}
	return hits
}

// hitTag flags a hit whose text is not simply the law in force. Its page says more.
func hitTag(h query.Hit) string {
	switch s := h.Selection; {
	case h.Deleted:
		return "削除"
	case s.Standing != mirror.InForce:
		return "施行中でない可能性"
	case s.Unreadable != nil || s.Overdue != nil || s.Basis == mirror.Provisional:
		return "版が未確定"
	}
	return ""
}

// snippet turns the index's text, in which <b> marks a match and &lt; stands for <, into HTML.
func snippet(marked string) template.HTML {
	return template.HTML(strings.NewReplacer("&lt;b&gt;", "<mark>", "&lt;/b&gt;", "</mark>", "&amp;lt;", "&lt;").Replace(html.EscapeString(marked)))
}
