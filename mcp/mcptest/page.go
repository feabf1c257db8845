package mcptest

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/reader"
)

// Site returns the rig's HTTP server, with the reader mounted as --http mounts it.
func (r *Rig) Site(token string) http.Handler {
	return r.Server.Handler(mcp.HTTPOptions{Token: token, Pages: reader.New(r.Source, r.Server.Queue(), slog.Default())})
}

// Page is an answer of the reader, as a browser without script has it.
type Page struct {
	URL *url.URL
	*httptest.ResponseRecorder
	root *html.Node
}

// Send makes one request of a site.
func Send(tb testing.TB, site http.Handler, request *http.Request) Page {
	tb.Helper()
	page := Page{URL: request.URL, ResponseRecorder: httptest.NewRecorder()}
	site.ServeHTTP(page.ResponseRecorder, request)
	var err error
	if page.root, err = html.Parse(strings.NewReader(page.Body.String())); err != nil {
		tb.Fatal(err)
	}
	return page
}

// Open gets a path of a site. It follows no redirection.
func Open(tb testing.TB, site http.Handler, path string) Page {
	tb.Helper()
	path, _, _ = strings.Cut(path, "#")
	return Send(tb, site, httptest.NewRequestWithContext(tb.Context(), http.MethodGet, "http://localhost"+path, nil))
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// Select returns the elements that have a tag, an #id or a .class.
func (p Page) Select(selector string) (found []*html.Node) {
	for n := range p.root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		classes := strings.Fields(attribute(n, "class"))
		if n.Data == selector || "#"+attribute(n, "id") == selector || selector[0] == '.' && slices.Contains(classes, selector[1:]) {
			found = append(found, n)
		}
	}
	return found
}

// Text returns the words of the selected elements, without ruby readings, joined by |.
func (p Page) Text(selector string) string {
	var texts []string
	for _, n := range p.Select(selector) {
		texts = append(texts, words(n, func(n *html.Node) bool { return n.Data == "rt" }))
	}
	return strings.Join(texts, "|")
}

func words(n *html.Node, skip func(*html.Node) bool) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var out strings.Builder
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode || !skip(c) {
			out.WriteString(words(c, skip))
		}
	}
	return out.String()
}

// Links returns where the page's links lead within the site, each once.
func (p Page) Links() (links []string) {
	seen := map[string]bool{}
	for _, a := range p.Select("a") {
		href := attribute(a, "href")
		if strings.HasPrefix(href, "#") {
			href = p.URL.RequestURI() + href
		}
		if strings.HasPrefix(href, "/") && !seen[href] {
			seen[href], links = true, append(links, href)
		}
	}
	return links
}

// Href returns where the first link with those words leads, or "".
func (p Page) Href(text string) string {
	for _, a := range p.Select("a") {
		if strings.Contains(words(a, func(*html.Node) bool { return false }), text) {
			return attribute(a, "href")
		}
	}
	return ""
}

// Broken says why a link that leads to the page is broken, or is "".
func (p Page) Broken(link string) string {
	if p.Code != http.StatusOK {
		return http.StatusText(p.Code) + ": " + p.Text("h1")
	}
	if _, id, ok := strings.Cut(link, "#"); ok && len(p.Select("#"+id)) != 1 {
		return "no one element has the id " + id
	}
	return ""
}

// layout is what a provision's Markdown has beside its words.
var layout = regexp.MustCompile(`(?m)\*\*第[^*]*項[^*]*\*\*|［図: [^］]*］|</?su[bp]>|<br>|^ *(- )+|^ *\|( --- \|)+$|\\?\||[\s　]`)

// Wordings returns the words of an article's page and those of get_law's Markdown of the same provision, in
// a form in which they must be equal. Each writes its heading and the numbers of its paragraphs in its own
// way, so those are left out.
func (p Page) Wordings(markdown string) (page, tool string) {
	for _, provision := range p.Select("#provision") {
		page += words(provision, func(n *html.Node) bool {
			class, _, _ := strings.Cut(attribute(n, "class"), " ")
			isNumber := class == "num" && classAbove(n, 2) == "paragraph" && classAbove(n, 4) == "statute"
			isHeading := class == "title" || class == "caption" && classAbove(n, 2) == "statute"
			return n.Data == "rt" || class == "figure" || isNumber || isHeading
		})
	}
	_, tool, _ = strings.Cut(markdown, "\n\n")
	tool, _, _ = strings.Cut(tool[:max(strings.LastIndex(tool, "---\n"), 0)], "> **注意**")
	return layout.ReplaceAllString(page, ""), layout.ReplaceAllString(tool, "")
}

func classAbove(n *html.Node, levels int) string {
	for ; levels > 0 && n.Parent != nil; levels-- {
		n = n.Parent
	}
	return attribute(n, "class")
}

// Next returns where the page's first link to a next page leads, or "".
func (p Page) Next() string {
	for _, a := range p.Select("a") {
		if attribute(a, "rel") == "next" {
			return attribute(a, "href")
		}
	}
	return ""
}
