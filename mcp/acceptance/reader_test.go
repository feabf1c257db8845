package acceptance

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

// The crawl takes a few links at random from each page, so that it spreads over many laws.
func TestNoLinkOfTheReaderIsBroken(t *testing.T) {
	const linksToFollow, linksFromAPage = 2000, 6
	rig := reference(t)
	site, random := rig.Site(""), rand.New(rand.NewPCG(1, 2))
	ahead := []string{"/", "/changes", "/?q=届出", "/?type=MinisterialOrdinance", "/law/417AC0000000086/article/419", "/law/363AC0000000108/article/2", "/law/322AC0000000049/article/36"}
	seen, laws, compared := map[string]bool{}, map[string]bool{}, 0
	for followed := 0; followed < linksToFollow; followed++ {
		if len(ahead) == 0 {
			t.Fatalf("only %d links were found", followed)
		}
		i := random.IntN(len(ahead))
		link := ahead[i]
		ahead = append(ahead[:i], ahead[i+1:]...)
		page := mcptest.Open(t, site, link)
		if why := page.Broken(link); why != "" {
			t.Errorf("%s: %s", link, why)
			continue
		}
		if steps := strings.Split(page.URL.Path, "/"); len(steps) == 5 && steps[3] == "article" {
			laws[steps[2]] = true
			compared += compareWithGetLaw(t, rig, page, args{"law_name": steps[2], "article": steps[4]})
		}
		links, taken := page.Links(), 0
		for _, j := range random.Perm(len(links)) {
			if next := links[j]; taken < linksFromAPage && !seen[next] && !strings.Contains(next, "all=1") {
				seen[next], ahead, taken = true, append(ahead, next), taken+1
			}
		}
	}
	t.Logf("followed %d links, and compared %d articles of %d laws", linksToFollow, compared, len(laws))
	if compared < 800 {
		t.Errorf("only %d articles were compared", compared)
	}
}

// compareWithGetLaw returns 1, or 0 for a provision of which either shows only a part.
func compareWithGetLaw(t *testing.T, rig *mcptest.Rig, page mcptest.Page, call args) int {
	t.Helper()
	if at := page.URL.Query().Get("at"); at != "" && !strings.Contains(page.URL.Path, "_") {
		call["at"] = at
	}
	answer := rig.Call(t, "get_law", call).Check(nil)
	if answer.Get("next_cursor") != mcptest.Absent || page.URL.Query().Has("start") {
		return 0
	}
	shown, given := page.Wordings(answer.Get("markdown"))
	if shown != given {
		same := 0
		for a, b := []rune(shown), []rune(given); same < min(len(a), len(b)) && a[same] == b[same]; {
			same++
		}
		from := max(same-10, 0)
		t.Errorf("%v:\npage    %.60s\nget_law %.60s", call, string([]rune(shown)[from:]), string([]rune(given)[from:]))
	}
	if revision := answer.Get("meta.law_revision_id"); !strings.Contains(page.Text("footer"), revision) {
		t.Errorf("%v: the page is not of %s", call, revision)
	}
	return 1
}

// callOverHTTP reports whether a tool's call succeeds.
func callOverHTTP(site http.Handler, tool string, call []byte) bool {
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + string(call) + `}}`
	request, response := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	site.ServeHTTP(response, request)
	return bytes.Contains(response.Body.Bytes(), []byte(`law_revision_id`))
}

// BenchmarkArticle asks one HTTP server for the same articles as a page and through explain_article. The
// page may take twice as long.
func BenchmarkArticle(b *testing.B) {
	rig := reference(b)
	articles := [][2]string{
		{"129AC0000000089", "709"}, {"129AC0000000089", "415"}, {"322AC0000000049", "36"}, {"322AC0000000049", "39"}, {"417AC0000000086", "2"},
		{"417AC0000000086", "419"}, {"417AC0000000086", "831"}, {"337AC0000000066", "70"}, {"363AC0000000108", "30"}, {"415AC0000000057", "27"},
	}
	site := rig.Site("")
	for name, show := range map[string]func(lawID, article string) bool{
		"explain_article": func(lawID, article string) bool {
			call, _ := json.Marshal(args{"law_name": lawID, "article": article})
			return callOverHTTP(site, "explain_article", call)
		},
		"page": func(lawID, article string) bool {
			response := httptest.NewRecorder()
			site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/law/"+lawID+"/article/"+url.PathEscape(article), nil))
			return response.Code == http.StatusOK
		},
	} {
		showAll := func(b *testing.B) {
			for _, a := range articles {
				if !show(a[0], a[1]) {
					b.Fatalf("%s failed on %v", name, a)
				}
			}
		}
		b.Run(name, func(b *testing.B) {
			showAll(b)
			b.ReportAllocs()
			for b.Loop() {
				showAll(b)
			}
		})
	}
}
