package reader_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	act     = "/law/" + egovtest.SampleAct
	applier = "/law/506AC0000000950"
)

// world is the sample world with a law that applies the sample Act, and that has markup in its words.
func world() *egovtest.World {
	w := egovtest.Sample()
	w.Add(egovtest.Revision{LawID: "506AC0000000950", Title: "海上照明法", Enforced: "2024-10-01", Text: `（定義）
第一条 この法律において「集魚灯」とは、漁船（総トン数二十トン未満のもの（無動力のものを除く。）に限る。）に備える照明をいう。
（準用）
第二条 星空保全法（平成二十七年法律第九百一号）第四条第一項及び第十二条の規定は、集魚灯について準用する。この場合において、同項中「都道府県知事」とあるのは、「海上保安庁長官」と読み替えるものとする。
第三条 標識には、<script>alert(1)</script>と表示する。`})
	return w
}

func offline(t *testing.T) (*mcptest.Rig, http.Handler) {
	t.Helper()
	rig := mcptest.Mirrored(t, world(), mcptest.Offline)
	return rig, rig.Site("")
}

// has maps a selector to words that its elements must have or, after !, must not.
type has map[string]string

func check(t *testing.T, page mcptest.Page, status int, want has) {
	t.Helper()
	if page.Code != status {
		t.Errorf("%s: status %d, want %d: %s", page.URL, page.Code, status, page.Text("main"))
	}
	for selector, words := range want {
		words, absent := strings.CutPrefix(words, "!")
		if got := page.Text(selector); strings.Contains(got, words) == absent {
			t.Errorf("%s: %s is %q, want %q", page.URL, selector, got, want[selector])
		}
	}
}

func TestPages(t *testing.T) {
	_, site := offline(t)
	for _, c := range []struct {
		path   string
		status int
		want   has
	}{
		{"/", 200, has{".when": "データの日付 2026-03-09", ".types": "政令 1"}},
		{"/?type=CabinetOrder", 200, has{".laws": "星空保全法施行令", "main": "!海上照明法"}},
		{"/?q=相殺", 200, has{".hits": "星空保全法 第12条", "mark": "相殺"}},
		{"/?q=照明&law=506AC0000000950", 200, has{".hits": "!星空保全法 第"}},
		{"/?q=屋外照明を設置するのに許可は要りますか", 200, has{".hits": "星空保全法 第4条"}},
		{"/?q=%3Cb%3E%22x", 200, has{"h1": `<b>"x`}},
		{act, 200, has{"h1": "星空保全法", ".when": "2024-04-01 施行の版", ".contents": "第一節　指定及び許可", ".relatives": "星空保全法施行令", ".term": "屋外照明"}},
		{"/law/星空法", 200, has{"h1": "星空保全法"}},
		{act + "/20260401_507AC0000000913", 200, has{".when": "版を指定して表示", ".text": "二十日以内", ".grave": "2026-04-01"}},
		{act + "?occasion_date=20260401", 200, has{".when": "2026-04-01 時点", ".text": "二十日以内"}},
		{act + "/article/4", 200, has{
			"#provision": "三十日以内", ".notice": "2026-04-01", "#penalties": "五十万円以下の罰金", "#definitions": "保全区域", "#delegations": "星空保全法施行規則",
			"#applied_by": "海上照明法 第2条", "#citing": "星空保全法施行令 第3条", "#timeline": "2026-04-01",
		}},
		{act + "/article/4?at=2026-04-01", 200, has{"#provision": "二十日以内", ".when": "2026-04-01 時点"}},
		{act + "/article/15?at=2026-04-01&was=" + egovtest.SampleActCurrent, 200, has{".grave": "この時点では第16条です"}},
		{act + "/article/4?at=2026-04-01&was=" + egovtest.SampleActCurrent, 200, has{"main": "!同じ規定ではありません"}},
		{act + "/article/17?was=" + egovtest.SampleActPending, 404, has{".grave": "この時点では第16条です"}},
		{act + "/article/13", 200, has{"#transitional": "「三年間」とする"}},
		{act + "/article/1", 200, has{"#penalties": "探し"}},
		{act + "/article/8", 200, has{".grave": "削除"}},
		{act + "/article/別表第一?rows=投光器", 200, has{"td": "五千円", "#provision": "!道路灯"}},
		{act + "/article/4?preview=1", 200, has{"#p2": "三十日以内", "header": "!法令リーダー"}},
		{applier + "/article/1", 200, has{".b1": "（総トン数二十トン未満のもの（無動力のものを除く。）に限る。）", ".b2": "（無動力のものを除く。）"}},
		{applier + "/article/2", 200, has{"ins": "海上保安庁長官", ".words": "海上保安庁長官の許可", "#read_as": "星空保全法 第12条", ".b1": "（平成二十七年法律第九百一号）"}},
		{applier + "/article/3", 200, has{"#provision": "<script>alert(1)</script>", "script": "!alert"}},
		{act + "/compare", 200, has{"ins": "二十日", "del": "三十日", "#revisions": "2027-12-09"}},
		{act + "/compare?to=2026-04-01&article=別表第一", 200, has{"ins": "八千円", ".comparison": "!二十日"}},
		{act + "/compare?from=2026-03-10&at=2028-01-01", 200, has{"ins": "又は撤去"}},
		{applier + "/compare", 200, has{".grave": "比べる"}},
		{"/changes", 200, has{".day": "星空保全法", ".changed": "設置の許可"}},
		{"/changes?at=2026-05-01", 200, has{".day": "!星空保全法"}},
		{"/changes?law_names=星空法%0D%0A無い法&from=2026-01-01&to=2028-01-01", 200, has{".day": "2027-12-09", ".notice": "無い法"}},

		{"/nowhere", 404, has{"main": "探してください"}},
		{act + "/nowhere", 404, has{"h1": "このページはありません"}},
		{"/law/星空保全", 404, has{"li": "離島星空保全法"}},
		{"/law/999AC0000000001", 404, has{"main": "法令 ID を確かめ"}},
		{act + "/article/99", 404, has{"h1": "第99条", ".when": "2024-04-01 施行の版"}},
		{act + "/article/x", 400, has{"main": "57の2"}},
		{act + "?at=2026-02-30", 400, has{"h1": "2026-02-30"}},
		{act + "?at=2018-01-01", 503, has{"main": "--prefetch " + egovtest.SampleAct, ".statute": "!この法律"}},
		{"/?q=相殺&at=2018-01-01", 404, has{"main": "検索できる時点は"}},
		{act + "/compare?from=2026-04-01&to=2026-03-10", 400, has{".grave": "より後"}},
		{act + "/compare?from=yesterday", 400, has{"h1": "比べる版"}},
		{"/changes?from=2027-01-01&to=2026-01-01", 400, has{"h1": "初日"}},
	} {
		check(t, mcptest.Open(t, site, c.path), c.status, c.want)
	}
}

func TestWhatIsNamedOpensAtOnce(t *testing.T) {
	_, site := offline(t)
	for path, want := range map[string]string{
		"/?q=星空法":                                      act,
		"/?q=星空保全法第四条の二":                               act + "/article/4の2",
		"/?q=星空法４条２項&at=2026-04-01":                    act + "/article/4?at=2026-04-01#p2",
		"/?q=5&law=" + egovtest.SampleAct:              act + "/article/5",
		"/?q=https://laws.e-gov.go.jp" + act:           act,
		act + "/article/2条1項2号":                        act + "/article/2#p1-i2",
		"/document?lawid=" + egovtest.SampleActPending: "/law/" + egovtest.SampleActPending,
	} {
		if got, _ := url.PathUnescape(mcptest.Open(t, site, path).Header().Get("Location")); got != want {
			t.Errorf("%s leads to %q, want %q", path, got, want)
		}
	}
}

func TestEveryLinkWorksAndKeepsTheDay(t *testing.T) {
	_, site := offline(t)
	links := []string{"/?at=2026-04-01", "/changes?at=2026-04-01"}
	pages, seen := map[string]mcptest.Page{}, map[string]bool{}
	for i := 0; i < len(links); i++ {
		path, _, _ := strings.Cut(links[i], "#")
		page, opened := pages[path]
		if !opened {
			page = mcptest.Open(t, site, path)
			pages[path] = page
		}
		if why := page.Broken(links[i]); why != "" {
			t.Errorf("%s: %s", links[i], why)
		}
		if opened || page.URL.Query().Get("at") != "2026-04-01" {
			continue
		}
		for _, link := range page.Links() {
			// What a named revision cites is read on that revision's day.
			if !strings.Contains(link, "at=2026-04-01") && !strings.Contains(page.URL.Path, "_") {
				t.Errorf("%s loses the day in %s", path, link)
			}
			if !seen[link] {
				seen[link], links = true, append(links, link)
			}
		}
	}
	if len(pages) < 100 {
		t.Errorf("only %d pages were reached", len(pages))
	}
}

func TestALinkReachesAnItemThatIsMergedWithOthers(t *testing.T) {
	w := egovtest.Sample()
	r := egovtest.Revision{LawID: "506AC0000000951", Title: "灯船法", Enforced: "2024-10-01", Text: "第一条 灯船は、次のとおりとする。\n一 甲\n二 削除"}
	r.XML = []byte(strings.NewReplacer(`<Item Num="2">`, `<Item Num="2:4">`, `>二<`, `>二から四まで<`).Replace(string(r.Bytes())))
	w.Add(r)
	page := mcptest.Open(t, mcptest.Mirrored(t, w, mcptest.Offline).Site(""), "/law/506AC0000000951/article/1")
	for id, exists := range map[string]bool{"p1-i2": true, "p1-i3": true, "p1-i4": true, "p1-i5": false} {
		if why := page.Broken("#" + id); (why == "") != exists {
			t.Errorf("%s: exists is not %v: %s", id, exists, why)
		}
	}
}

func TestAnArticleHasTheWordsOfGetLaw(t *testing.T) {
	rig, site := offline(t)
	for _, article := range []string{"2", "4", "5", "11", "16", "附則(2)", "別表第一", "別記第一"} {
		markdown := rig.Call(t, "get_law", mcptest.Args{"law_name": egovtest.SampleAct, "article": article}).Check(nil).Get("markdown")
		if page, tool := mcptest.Open(t, site, act+"/article/"+article).Wordings(markdown); page != tool {
			t.Errorf("%s:\npage    %s\nget_law %s", article, page, tool)
		}
	}
}

func TestPagesOfALongLawOrTableAddUp(t *testing.T) {
	const articles, rows = 900, 4000
	var text strings.Builder
	for n := 1; n <= articles; n++ {
		if n%100 == 1 {
			fmt.Fprintf(&text, "第%s章 章名\n", law.Kanji(n/100+1))
		}
		fmt.Fprintf(&text, "第%s条 灯火は、%s消す。\n", law.Kanji(n), strings.Repeat("速やかに、", 40))
	}
	text.WriteString("別表第一\n|区分|品名|\n")
	for n := range rows {
		if n%1000 == 0 {
			fmt.Fprintf(&text, "|%s{r1000}", law.Kanji(n/1000+1))
		}
		fmt.Fprintf(&text, "|品目%d。%s|\n", n, strings.Repeat("その他", 15))
	}
	long := egovtest.Revision{LawID: "506AC0000000951", Title: "長大法", Enforced: "2024-10-01", Text: text.String()}
	site := mcptest.Mirrored(t, egovtest.New(egovtest.SampleToday, long), mcptest.Offline).Site("")

	for _, c := range []struct {
		path, selector string
		want           func(n int) string
		count          int
	}{
		{"/law/" + long.LawID, ".title", func(n int) string { return "第" + law.Kanji(n+1) + "条" }, articles},
		{"/law/" + long.LawID + "/article/別表第一", "td", func(n int) string { return fmt.Sprintf("品目%d。%s", n, strings.Repeat("その他", 15)) }, rows},
	} {
		read, pages := 0, 0
		for path := c.path; path != ""; pages++ {
			page := mcptest.Open(t, site, path)
			for words := range strings.SplitSeq(page.Text(c.selector), "|") {
				if words == c.want(read) {
					read++
				} else if len(words) > len("区分") {
					t.Fatalf("%s has %q where %q is due", path, words, c.want(read))
				}
			}
			if cells := page.Text("td"); c.selector == "td" && !strings.HasPrefix(cells, "区分|品名|") || strings.HasPrefix(cells, "区分|品名|品目") {
				t.Errorf("%s lacks the table's head or the cell that spans into it: %.30s", path, cells)
			}
			path = page.Next()
		}
		if read != c.count || pages < 3 {
			t.Errorf("%s: read %d of %d on %d pages", c.path, read, c.count, pages)
		}
		check(t, mcptest.Open(t, site, c.path+"?all=1"), 200, has{c.selector: c.want(c.count - 1)})
	}
}

func TestWithoutAMirror(t *testing.T) {
	cutOff := mcptest.Live(t, world(), mcptest.Offline).Site("")
	for path, status := range map[string]int{"/": 200, "/?q=相殺": 503, "/changes": 503, act: 503, act + "/article/4": 503} {
		check(t, mcptest.Open(t, cutOff, path), status, has{"main": "houki-egov-mcp --bulk-download-everything"})
	}
	live := mcptest.Live(t, world()).Site("")
	check(t, mcptest.Open(t, live, act), 200, has{".text": "三十日以内", "footer": "e-Gov から取得"})
	check(t, mcptest.Open(t, live, act+"/article/4?at=2018-01-01"), 200, has{".when": "2016-04-01 施行の版"})
	figure := mcptest.Open(t, live, act+"/figure?src="+egovtest.SampleJPG)
	if figure.Header().Get("Content-Type") != "image/jpeg" || !strings.Contains(figure.Body.String(), "sign") {
		t.Errorf("the figure is %v %q", figure.Header(), figure.Body)
	}
	check(t, mcptest.Open(t, live, act+"/figure?src=other.jpg"), 404, nil)
}

func TestTheCalendarAsAWorkbook(t *testing.T) {
	_, site := offline(t)
	book := mcptest.Open(t, site, mcptest.Open(t, site, "/changes?law_names=星空法&to=2028-01-01").Href(".xlsx"))
	file, err := excelize.OpenReader(book.Body)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := file.GetRows(file.GetSheetName(0))
	if err != nil || len(rows) != 3 || !strings.Contains(fmt.Sprint(rows[2]), "夜間環境") {
		t.Errorf("rows %v, %v", rows, err)
	}
}

func TestGuards(t *testing.T) {
	rig, open := offline(t)
	locked := rig.Site("secret")
	basic := func(password string) string {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+password))
	}
	for _, c := range []struct {
		name                string
		site                http.Handler
		method, url         string
		header, headerValue string
		status              int
	}{
		{"loopback", open, "GET", "http://127.0.0.1:8080/", "", "", 200},
		{"another Host", open, "GET", "http://rebound.example/", "", "", 403},
		{"another Origin", open, "POST", "http://localhost/verify", "Origin", "https://other.example", 403},
		{"/mcp is no page", open, "GET", "http://localhost/mcp", "", "", 405},
		{"no token", locked, "GET", "http://law.example" + act, "", "", 401},
		{"no token for an asset", locked, "GET", "http://law.example/assets/reader.css", "", "", 401},
		{"a wrong password", locked, "GET", "http://law.example/", "Authorization", basic("other"), 401},
		{"the password", locked, "GET", "http://law.example/", "Authorization", basic("secret"), 200},
		{"the bearer token", locked, "GET", "http://law.example/", "Authorization", "Bearer secret", 200},
		{"the password opens only pages", locked, "POST", "http://law.example/mcp", "Authorization", basic("secret"), 401},
	} {
		request := httptest.NewRequest(c.method, c.url, nil)
		request.Header.Set(c.header, c.headerValue)
		page := mcptest.Send(t, c.site, request)
		if page.Code != c.status {
			t.Errorf("%s: status %d, want %d", c.name, page.Code, c.status)
		}
		if policy := page.Header().Get("Content-Security-Policy"); c.status == 200 && (!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe")) {
			t.Errorf("%s: policy %q", c.name, policy)
		}
		if challenge := page.Header().Get("WWW-Authenticate"); c.status == 401 && c.method == "GET" && !strings.HasPrefix(challenge, "Basic ") {
			t.Errorf("%s: challenge %q", c.name, challenge)
		}
	}
}
