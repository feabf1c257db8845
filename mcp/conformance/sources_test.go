package conformance

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type call struct {
	tool string
	args args
}

// currentLaw are calls that a fresh mirror answers alone.
var currentLaw = []call{
	{"search_law", args{"keyword": "星空保全法施行"}},
	{"get_law", of("article", "2")},
	{"get_law", of("article", "4")},
	{"get_law", of("article", "8")},
	{"get_law", of("article", "10")},
	{"get_law", of("article", "30", "suppl_index", 3, "format", "json")},
	{"get_law", of("article", "別記第一")},
	{"get_law", of("article", "99")},
	{"get_law", of("article", "15", "at", "2026-04-01")},
	{"get_law", args{"law_name": "伝書鳩通信事業法", "article": "1"}},
	{"get_toc", of("suppl", "full")},
	{"get_law_range", of("part", 1)},
	{"get_law_range", of("suppl_index", 2)},
	{"get_law_file", of("file_type", "xml", "save", true)},
	{"get_law_file", of("file_type", "docx")},
	{"verify_citations", citing(of("article", "1"), of("article", "8"), of("article", "99"))},
}

// earlierLaw are calls for which a mirror of today needs e-Gov.
var earlierLaw = []call{
	{"get_law", of("article", "13", "at", "2021-01-01")},
	{"get_toc", of("at", "2019-01-01")},
	{"get_law_range", of("part", 2, "at", "2018-01-01")},
	{"list_attachments", of("at", "2021-01-02")},
	{"get_attachment", of("src", egovtest.SampleJPG, "save", true, "at", "2021-01-03")},
	{"get_law_file", of("file_type", "docx", "save", true, "at", "2021-01-04")},
}

// substance is an answer without its provenance.
func substance(t *testing.T, r *mcptest.Rig, c call) map[string]any {
	t.Helper()
	answer := r.Call(t, c.tool, c.args)
	answer.JSON = strings.ReplaceAll(answer.JSON, strings.Trim(asJSON(t, r.Source.Files.Dir), `"`), "")
	answer.JSON = regexp.MustCompile(`"source":"(live|cache|mirror)"`).ReplaceAllString(answer.JSON, `"source":""`)
	var body map[string]any
	answer.Decode(&body)
	delete(body, "freshness")
	if c.tool == "search_law" {
		delete(body, "notices") // a mirror made from zips says that it may lack new laws
	}
	return body
}

func TestLiveSaysWhatTheMirrorSays(t *testing.T) {
	live, mirrored := mcptest.Live(t, world()), mcptest.Mirrored(t, world())
	others := []call{{"get_law_revisions", of()}, {"get_toc", of("with_amend_titles", true)}, {"list_attachments", of()}, {"get_attachment", of("save", true)}}
	for _, c := range append(append(others, currentLaw...), earlierLaw...) {
		if a, b := substance(t, live, c), substance(t, mirrored, c); !reflect.DeepEqual(a, b) || a["code"] != nil && a["code"] != "ARTICLE_NOT_FOUND" {
			t.Errorf("%v:\nlive   %.1500s\nmirror %.1500s", c, asJSON(t, a), asJSON(t, b))
		}
	}
}

// The mirror's citation graph adds to these two tools, so only what both sources know is compared.
func TestLiveFindsTheReferencesThatTheMirrorFinds(t *testing.T) {
	fromEither(t, "get_related_laws", c("by title", args{"law_name": "消法"}, want{"related.*.title": "消費税法施行令", "not_found.*.title": "消費税法施行規則"}))
	fromEither(t, "get_article_references", c("within and beyond the law", of("article", "11"), want{
		"references.*.law_id": egovtest.SampleAct + "," + egovtest.SampleKatakana, "references.*.article": "11,1",
	}))
}

func TestAFreshMirrorMakesNoRequest(t *testing.T) {
	r := mcptest.Mirrored(t, world())
	for _, c := range append([]call{
		{"search_fulltext", args{"keyword": "相殺"}}, {"resolve_abbreviation", args{"abbr": "星保法"}},
		{"get_related_laws", of()}, {"get_article_references", of("article", "11")},
	}, currentLaw...) {
		if code := r.Call(t, c.tool, c.args).Get("code"); code != absent && code != "ARTICLE_NOT_FOUND" {
			t.Errorf("%v: %s", c, code)
		}
	}
	requests(t, r, "", 0)
}

func TestAnEarlierDayIsAskedForOnce(t *testing.T) {
	for name, start := range map[string]func(testing.TB, *egovtest.World, ...mcptest.Option) *mcptest.Rig{"mirror": mcptest.Mirrored, "live": mcptest.Live} {
		t.Run(name, func(t *testing.T) {
			r := start(t, world())
			for _, c := range earlierLaw {
				r.Call(t, c.tool, c.args).Check(want{"meta.source": "live"})
			}
			r.EGov.ResetRequests()
			again := func() {
				for _, c := range earlierLaw {
					answer := r.Call(t, c.tool, c.args).Check(want{"meta.source": "cache", "notices.*.kind": "!~incomplete"})
					if answer.Get("meta.at") > "2020-04-01" && !strings.Contains(answer.JSON, egovtest.SampleActPast) {
						t.Errorf("%v is not of %s", c, egovtest.SampleActPast)
					}
				}
			}
			again()
			requests(t, r, "", 0)
			r.EGov.Close()
			r.EGov.SetToday("2026-09-01")
			again()
			r.Call(t, "get_law", args{"law_name": egovtest.SampleRenamed, "article": "1", "at": "2020-12-31"}).Check(want{"code": "SOURCE_UNAVAILABLE", "retryable": "true"})
		})
	}
}

func TestAnotherRevisionIsNotTakenForTheOneAskedFor(t *testing.T) {
	r := mcptest.Live(t, world())
	other := httptest.NewRecorder()
	r.EGov.ServeHTTP(other, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/2/law_data/"+current+"?law_full_text_format=xml", nil))
	r.EGov.Fail(egovtest.Fault{Match: egovtest.SampleActPast, Body: other.Body.String()})
	past := args{"law_name": egovtest.SampleActPast, "article": "13"}
	r.Call(t, "get_law", past).Check(want{"code": "SOURCE_API_ERROR", "detail.cause": "~" + current})
	r.EGov.Heal()
	r.Call(t, "get_law", past).Check(want{"markdown": "~三年間行使"})
}

func TestTodaysAnswerExpires(t *testing.T) {
	r := mcptest.Live(t, world())
	r.Call(t, "get_law", of("article", "4")).Check(want{"markdown": "~三十日以内"})
	r.EGov.SetToday("2026-04-01")
	r.Call(t, "get_law", of("article", "4")).Check(want{"markdown": "~二十日以内", "meta.source": "live"})
	r.EGov.Close()
	r.EGov.SetToday("2026-04-02")
	r.Call(t, "get_law", of("article", "4")).Check(want{"meta.source": "cache", "meta.cache_age_seconds": "86400", "notices.*.kind": "incomplete"})
}

func TestOffline(t *testing.T) {
	r := mcptest.Mirrored(t, world(), mcptest.Offline)
	r.Run(t, "get_law", []mcptest.Case{
		c("a day that the mirror cannot prove", of("article", "1", "at", "2021-01-01"), want{"code": "SOURCE_UNAVAILABLE", "retryable": "false", "hint": "~2024-04-01 〜"}),
		c("an unknown name", args{"law_name": "星空保全法施行"}, want{"code": "LAW_NOT_FOUND", "error": "~このミラーに", "next_actions.0.example.law_name": "星空保全法施行令"}),
	})
	r.Call(t, "get_attachment", of("src", egovtest.SampleJPG, "save", true)).Check(want{"code": "SOURCE_UNAVAILABLE", "hint": "~--prefetch"})
	for _, c := range []call{{"get_attachment", of("src", egovtest.SampleJPG)}, {"get_attachment", of()}, {"get_law_file", of("file_type", "docx")}, {"get_law_file", of("file_type", "xml", "at", "2021-01-01")}} {
		r.Call(t, c.tool, c.args).Check(want{"note": "~保存はできません"}).Check(want{"note": "!~save"})
	}
	r.Call(t, "list_attachments", of()).Check(want{"next_actions.0.action": "get_attachment", "next_actions.0.example.save": absent})
	r.Call(t, "get_law_file", of("file_type", "xml")).Check(want{"note": "~save: true"})
	requests(t, r, "", 0)
}

func prefetch(t *testing.T, r *mcptest.Rig, name string) (source.Prefetched, error) {
	t.Helper()
	session := r.Source.Begin()
	defer session.End()
	return session.Prefetch(t.Context(), name, nil)
}

// carry takes what a rig has pinned across an air gap.
func carry(t *testing.T, from, to *mcptest.Rig) {
	t.Helper()
	err := from.Cache.Export(time.Time{}, func(name string, content []byte) error {
		if !strings.HasPrefix(name, "pinned/") {
			return nil
		}
		return to.Cache.Import(name, bytes.NewReader(content))
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPrefetchedLawsWorkOffline(t *testing.T) {
	online := mcptest.Live(t, world())
	for name, revisions := range map[string]int{"星保法": 5, "夜間広告塔臨時措置法": 2} {
		if done, err := prefetch(t, online, name); err != nil || done.Revisions != revisions || len(done.Missing) > 0 {
			t.Fatalf("%s: %+v, %v", name, done, err)
		}
	}
	for name, r := range map[string]*mcptest.Rig{"mirror": mcptest.Mirrored(t, world(), mcptest.Offline), "no mirror": mcptest.Live(t, world(), mcptest.Offline)} {
		t.Run(name, func(t *testing.T) {
			carry(t, online, r)
			r.EGov.SetToday("2026-12-01")
			for day := mirror.HistoryBegins; day < "2027-06-01"; day = day.Add(61) {
				for _, at := range []law.Day{day, day[:4] + "-04-01", (day[:4] + "-04-01").Add(364)} {
					truth, _ := r.EGov.InForce(egovtest.SampleAct, at)
					if at < "2027-12-09" {
						r.Call(t, "get_law", of("article", "1", "at", at)).Check(want{"meta.law_revision_id": truth.ID()})
					}
				}
			}
			r.Call(t, "get_law", of("article", "13", "at", "2021-01-01")).Check(want{"markdown": "~三年間行使", "notices.*.kind": "!~incomplete"})
			r.Call(t, "get_law", of("article", "4")).Check(want{"markdown": "~二十日以内", "meta.basis": "scheduled"})
			r.Call(t, "get_law", args{"law_name": "夜間広告塔臨時措置法", "article": "1"}).Check(want{"notices.*.kind": "~repealed"})
			r.Call(t, "get_law_revisions", args{"law_name": "星空法"}).Check(want{"total": "5", "current_revision_id": egovtest.SampleActPending, "notices.*.kind": "incomplete"})
			r.Call(t, "list_attachments", of("at", "2018-01-01")).Check(want{"attachments.1.updated": "~2015", "notices": absent, "next_actions.0.example.save": "true"})
			r.Call(t, "get_attachment", of("at", "2018-01-01")).Check(want{"note": "~save: true"})
			r.Call(t, "get_attachment", of("src", egovtest.SamplePDF, "save", true, "at", "2018-01-01")).Check(want{"saved.bytes": "31"})
			r.Call(t, "get_law_file", of("file_type", "json", "save", true, "at", "2018-01-01")).Check(want{"saved.law_revision_id": egovtest.SampleActFirst})
			r.Call(t, "get_law_file", of("file_type", "xml", "save", true)).Check(want{"saved.law_revision_id": egovtest.SampleActPending})
			archive, err := zip.OpenReader(r.Call(t, "get_attachment", of("save", true)).Check(want{"kind": "zip"}).Get("saved.path"))
			if err != nil {
				t.Fatal(err)
			}
			if len(archive.File) != 2 || archive.File[0].Name != "pict/H27HO901-001.jpg" || archive.Close() != nil {
				t.Errorf("the zip has %v", archive.File)
			}
			r.EGov.SetToday("2028-01-01")
			r.Call(t, "get_law", of("article", "10")).Check(want{"notices.*.kind": "~provisional_date_passed"})
		})
	}
}

func TestAPrefetchedHistoryYieldsToANewerMirror(t *testing.T) {
	w := world()
	online := mcptest.Live(t, w)
	if _, err := prefetch(t, online, act); err != nil {
		t.Fatal(err)
	}
	last, _ := w.InForce(egovtest.SampleAct, "2026-04-01")
	missed := last.Amend(egovtest.Amendment{AmendID: "508AC0000000951"}, "2026-06-01")
	latest := last.Amend(egovtest.Amendment{AmendID: "508AC0000000952"}, "2026-08-01")
	w.Add(missed, latest)
	w.SetToday("2026-09-01")
	r := mcptest.Mirrored(t, w, mcptest.Offline)
	carry(t, online, r)
	r.Call(t, "get_law", of("article", "1", "at", "2026-07-01")).Check(want{"code": "SOURCE_UNAVAILABLE"})
	r.Call(t, "get_law", of("article", "1", "at", "2025-01-01")).Check(want{"meta.law_revision_id": current})
	r.Call(t, "get_law_revisions", of()).Check(want{"total": "6", "current_revision_id": latest.ID(), "notices.*.kind": "partial_history"})
}

func TestPrefetchResumes(t *testing.T) {
	r := mcptest.Live(t, figureWorld())
	r.EGov.Fail(egovtest.Fault{Match: egovtest.SampleActPast, Status: 503})
	if done, err := prefetch(t, r, act); err == nil || done.Revisions != 3 {
		t.Fatalf("%+v, %v", done, err)
	}
	r.EGov.Heal()
	r.EGov.ResetRequests()
	if done, err := prefetch(t, r, act); err != nil || done.Revisions != 5 || done.Attachments != 10 {
		t.Fatalf("%+v, %v", done, err)
	}
	requests(t, r, "", 6)
	if done, err := prefetch(t, r, figureAct); err != nil || done.Attachments != 2 || len(done.Missing) != 5 {
		t.Errorf("files that e-Gov lacks: %+v, %v", done, err)
	}
}

func TestPrefetchingAgainTakesInCorrections(t *testing.T) {
	r := mcptest.Live(t, world())
	for _, corrected := range []bool{false, true} {
		if corrected {
			r.EGov.SetToday("2026-03-11")
			r.EGov.Replace(egovtest.SampleActPast, func(revision *egovtest.Revision) {
				revision.Text, revision.Attachments = "第一条 訂正後の文。", map[string][]byte{egovtest.SampleJPG: []byte("new")}
			})
			r.EGov.SetToday("2026-03-12")
		}
		if _, err := prefetch(t, r, act); err != nil {
			t.Fatal(err)
		}
	}
	r.EGov.Close()
	r.Call(t, "get_law", of("article", "1", "at", "2021-01-01")).Check(want{"markdown": "~訂正後"})
	r.Call(t, "get_attachment", of("src", egovtest.SampleJPG, "save", true, "at", "2021-01-01")).Check(want{"saved.bytes": "3"})
}

func TestTheMirrorDoesNotWaitOutATimeOut(t *testing.T) {
	t.Parallel()
	r := mcptest.Mirrored(t, world(), func(o *egov.Options, _ *source.Config) { o.Timeout = time.Hour })
	r.EGov.Fail(egovtest.Fault{Hang: true})
	r.Call(t, "get_law_revisions", of()).Check(want{"notices.*.kind": "partial_history"})
	r.Call(t, "list_attachments", of()).Check(want{"count": "2"})
	requests(t, r, "", 1)
}
