package conformance

import (
	"context"
	"maps"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

// impatientIf shortens the time-out, for a test in which every request is to run into it.
func impatientIf(hangs bool) mcptest.Option {
	return func(o *egov.Options, _ *source.Config) {
		if hangs {
			o.Timeout = 100 * time.Millisecond
		}
	}
}

// reader is a tool that takes a law's name, with the ids of its own copies of the shared rules.
type reader struct {
	tool                               string
	args                               args
	input, scope, unknown, failure, at string
}

var readers = []reader{
	{"get_law", args{"article": "1"},
		"SPEC-EGOV-GET-LAW-003 SPEC-EGOV-GET-LAW-037 SPEC-EGOV-GET-LAW-039", "SPEC-EGOV-GET-LAW-001 SPEC-EGOV-GET-LAW-032", "SPEC-EGOV-GET-LAW-026 SPEC-EGOV-GET-LAW-041",
		"SPEC-EGOV-GET-LAW-028 SPEC-EGOV-GET-LAW-029 SPEC-EGOV-GET-LAW-030 SPEC-EGOV-GET-LAW-038", "SPEC-EGOV-GET-LAW-031"},
	{"get_toc", args{"depth": 1},
		"SPEC-EGOV-GET-TOC-024 SPEC-EGOV-GET-TOC-025 SPEC-EGOV-GET-TOC-027", "SPEC-EGOV-GET-TOC-013", "SPEC-EGOV-GET-TOC-012 SPEC-EGOV-GET-TOC-028", "SPEC-EGOV-GET-TOC-014 SPEC-EGOV-GET-TOC-026", "SPEC-EGOV-GET-TOC-029"},
	{"get_law_range", args{"path": "MainProvision"},
		"SPEC-EGOV-GET-LAW-RANGE-029 SPEC-EGOV-GET-LAW-RANGE-031 SPEC-EGOV-GET-LAW-RANGE-033", "SPEC-EGOV-GET-LAW-RANGE-018", "SPEC-EGOV-GET-LAW-RANGE-017 SPEC-EGOV-GET-LAW-RANGE-034",
		"SPEC-EGOV-GET-LAW-RANGE-019 SPEC-EGOV-GET-LAW-RANGE-032", "SPEC-EGOV-GET-LAW-RANGE-035"},
	{"get_law_revisions", args{"latest": 2},
		"SPEC-EGOV-GET-LAW-REVISIONS-013 SPEC-EGOV-GET-LAW-REVISIONS-015", "SPEC-EGOV-GET-LAW-REVISIONS-003", "SPEC-EGOV-GET-LAW-REVISIONS-004 SPEC-EGOV-GET-LAW-REVISIONS-018",
		"SPEC-EGOV-GET-LAW-REVISIONS-005 SPEC-EGOV-GET-LAW-REVISIONS-006 SPEC-EGOV-GET-LAW-REVISIONS-007 SPEC-EGOV-GET-LAW-REVISIONS-014", ""},
	{"get_related_laws", args{}, "", "", "SPEC-EGOV-GET-RELATED-LAWS-019", "SPEC-EGOV-GET-RELATED-LAWS-017", ""},
	{"get_article_references", args{"article": "1"}, "", "", "SPEC-EGOV-GET-ARTICLE-REFERENCES-044", "SPEC-EGOV-GET-ARTICLE-REFERENCES-042", "SPEC-EGOV-GET-ARTICLE-REFERENCES-051"},
	{"list_attachments", args{},
		"SPEC-EGOV-LIST-ATTACHMENTS-020 SPEC-EGOV-LIST-ATTACHMENTS-021 SPEC-EGOV-LIST-ATTACHMENTS-023", "SPEC-EGOV-LIST-ATTACHMENTS-009", "SPEC-EGOV-LIST-ATTACHMENTS-024",
		"SPEC-EGOV-LIST-ATTACHMENTS-019 SPEC-EGOV-LIST-ATTACHMENTS-022", "SPEC-EGOV-LIST-ATTACHMENTS-018"},
	{"get_attachment", args{"src": "a.jpg", "save": true},
		"SPEC-EGOV-GET-ATTACHMENT-023 SPEC-EGOV-GET-ATTACHMENT-024 SPEC-EGOV-GET-ATTACHMENT-028", "SPEC-EGOV-GET-ATTACHMENT-016", "SPEC-EGOV-GET-ATTACHMENT-030", "SPEC-EGOV-GET-ATTACHMENT-026", "SPEC-EGOV-GET-ATTACHMENT-031"},
	{"get_law_file", args{"file_type": "html", "save": true},
		"SPEC-EGOV-GET-LAW-FILE-018 SPEC-EGOV-GET-LAW-FILE-019 SPEC-EGOV-GET-LAW-FILE-022", "SPEC-EGOV-GET-LAW-FILE-012", "SPEC-EGOV-GET-LAW-FILE-012 SPEC-EGOV-GET-LAW-FILE-023",
		"SPEC-EGOV-GET-LAW-FILE-014 SPEC-EGOV-GET-LAW-FILE-015 SPEC-EGOV-GET-LAW-FILE-020", "SPEC-EGOV-GET-LAW-FILE-014"},
}

func (r reader) about(name string, more ...string) args {
	arguments := maps.Clone(r.args)
	arguments["law_name"] = name
	if len(more) > 0 {
		arguments["at"] = more[0]
	}
	return arguments
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := mcp.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestNamesAreCheckedBeforeAsking(t *testing.T) {
	for _, r := range readers {
		cases := []mcptest.Case{
			c(r.input+" empty", r.about(""), invalid("law_name")),
			c(r.input+" blank", r.about(" 　"), invalid("law_name")),
			c(r.input+" a malformed day", r.about(act, "2026/01/01"), invalid("at")),
			c(r.input+" an impossible day", r.about(act, "2026-02-30"), invalid("at")),
			c(r.scope, r.about("　消基通"), want{
				"code": "OUT_OF_SCOPE", "error": "~消費税法基本通達", "next_actions.*.example": `{"mcp":"houki-nta"}`, "detail.cause": "source_mcp_hint=houki-nta",
			}),
		}
		t.Run(r.tool, func(t *testing.T) { unasked(t, r.tool, cases...) })
	}
}

func TestOnlyAnExactNameIsTaken(t *testing.T) {
	for _, rig := range []*mcptest.Rig{mcptest.Live(t, world()), mcptest.Mirrored(t, world())} {
		for _, r := range readers {
			folded := want{"meta.law_id": liabilityAct}
			switch r.tool {
			case "get_related_laws":
				folded = want{"law.law_id": liabilityAct}
			case "get_attachment":
				folded = want{"code": "ATTACHMENT_NOT_FOUND", "error": "~製造物責任法"}
			}
			rig.Run(t, r.tool, []mcptest.Case{
				c(r.input+" folded", r.about("　ＰＬ法"), folded),
				c("SPEC-EGOV-COMMON-ERRORS-027 "+r.unknown, r.about("ほげほげ法"), want{
					"code": "LAW_NOT_FOUND", "error": "~ほげほげ法", "next_actions.*.action": "resolve_abbreviation,search_law",
					"next_actions.*.example": `{"abbr":"ほげほげ法"},{"keyword":"ほげほげ法"}`,
				}),
				c("SPEC-EGOV-COMMON-ERRORS-032 "+r.unknown, r.about("星空保全法施行"), want{
					"code": "LAW_NOT_FOUND", "retryable": "false", "error": "完全一致する法令名がありません: 星空保全法施行（部分一致 2 件）",
					"hint": "部分一致した法令（先頭 2 件）: 星空保全法施行令（平成二十七年政令第九百二号）、星空保全法施行規則（平成二十七年環境省令第九百三号）。" +
						"求めた法令なら、その題名を law_name に渡して呼び直してください",
					"next_actions.*.action": r.tool + "," + r.tool + ",search_law", "next_actions.0.example": asJSON(t, r.about("星空保全法施行令")),
				}),
			})
		}
		rig.Run(t, "get_toc", []mcptest.Case{
			c("SPEC-EGOV-COMMON-ERRORS-032 not the first hit", of(), want{"meta.law_id": egovtest.SampleAct}),
			c("SPEC-EGOV-COMMON-ERRORS-032 five candidates", args{"law_name": "法律"}, want{"code": "LAW_NOT_FOUND", "next_actions.*.action": "~get_toc,search_law"}),
			c("SPEC-EGOV-COMMON-ERRORS-032 the title of that day", args{"law_name": "伝書鳩通信事業法", "at": "2018-01-01"}, want{"meta.title": "伝書鳩通信事業法"}),
			c("a former title", args{"law_name": "伝書鳩通信事業法"}, want{"meta.title": "飛行郵便事業法", "notices.*.kind": "renamed"}),
			c("e-Gov's abbreviation", args{"law_name": "星保法"}, want{"meta.title": act, "notices": absent}),
			c("a law number", args{"law_name": "平成27年法律第901号"}, want{"meta.title": act}),
			c("a law id", args{"law_name": strings.ToLower(egovtest.SampleAct)}, want{"meta.title": act}),
			c("a revision id", args{"law_name": egovtest.SampleActPast}, want{"meta.law_revision_id": egovtest.SampleActPast, "notices.*.kind": "superseded"}),
			c("the current revision's id", args{"law_name": current}, want{"notices": absent}),
			c("a pending revision's id", args{"law_name": egovtest.SampleActPending}, want{"notices.*.kind": "not_yet_in_force"}),
			c("a revision id and a day", args{"law_name": egovtest.SampleActPast, "at": "2021-01-01"}, invalid("at")),
			c("a repealed law", args{"law_name": "夜間広告塔臨時措置法"}, want{"notices.*.kind": "repealed"}),
			c("a repealed law before its repeal", args{"law_name": "夜間広告塔臨時措置法", "at": "2020-01-01"}, want{"notices": absent}),
		})
	}
}

// outage is a way in which e-Gov fails, with the error and the number of requests that it leads to.
type outage struct {
	name     string
	fault    egovtest.Fault
	dial     func(context.Context, string, string) (net.Conn, error)
	want     want
	attempts int
}

func failToDial(err error) func(context.Context, string, string) (net.Conn, error) {
	return func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: err}
	}
}

func unavailable(cause string) want {
	return want{"code": "SOURCE_UNAVAILABLE", "retryable": "true", "detail.cause": cause, "hint": "~DNS", "next_actions.*.action": "retry_later,visit_egov_site"}
}

var outages = []outage{
	{"429", egovtest.Fault{Status: 429}, nil, want{"code": "SOURCE_RATE_LIMITED", "retryable": "true", "detail.status": "429", "detail.url": "~" + api, "next_actions.*.action": "retry_later"}, 4},
	{"503", egovtest.Fault{Status: 503}, nil, want{
		"code": "SOURCE_API_ERROR", "retryable": "true", "error": "~503", "detail.url": "~" + api, "next_actions.1.example.url": "https://laws.e-gov.go.jp/",
	}, 4},
	{"a bare 404", egovtest.Fault{Status: 404}, nil, want{"code": "SOURCE_API_ERROR", "retryable": "false", "detail.status": "404", "next_actions": absent}, 1},
	{"maintenance", egovtest.Fault{Maintenance: true}, nil, want{"code": "SOURCE_API_ERROR", "retryable": "true", "detail.status": "403"}, 4},
	{"a time-out", egovtest.Fault{Hang: true}, nil, want{"code": "SOURCE_TIMEOUT", "retryable": "true", "detail.url": "~" + api, "detail.status": absent}, -1},
	{"a body cut short", egovtest.Fault{Cut: true}, nil, want{"code": "SOURCE_API_ERROR", "retryable": "true", "detail.cause": "~途中"}, 4},
	{"SPEC-EGOV-COMMON-ERRORS-028 reset", egovtest.Fault{Reset: true}, nil, unavailable("ECONNRESET"), 4},
	{"SPEC-EGOV-COMMON-ERRORS-028 refused", egovtest.Fault{}, failToDial(syscall.ECONNREFUSED), unavailable("ECONNREFUSED"), 0},
	{"SPEC-EGOV-COMMON-ERRORS-028 no such host", egovtest.Fault{}, failToDial(&net.DNSError{IsNotFound: true}), unavailable("ENOTFOUND"), 0},
	{"SPEC-EGOV-COMMON-ERRORS-028 no DNS", egovtest.Fault{}, failToDial(&net.DNSError{IsTemporary: true}), unavailable("EAI_AGAIN"), 0},
	{"SPEC-EGOV-COMMON-ERRORS-028 a silent drop", egovtest.Fault{}, egovtest.SilentDrop, unavailable("ETIMEDOUT"), 0},
}

func (o outage) options(options *egov.Options, config *source.Config) {
	impatientIf(o.fault.Hang)(options, config)
	if options.Dial = o.dial; o.dial != nil {
		options.ConnectTimeout = 5 * time.Millisecond
	}
}

func TestAnOutageIsNeverNotFound(t *testing.T) {
	for _, o := range outages {
		t.Run("SPEC-EGOV-COMMON-ERRORS-027 "+o.name, func(t *testing.T) {
			t.Parallel()
			rig := mcptest.Live(t, world(), o.options)
			rig.EGov.Fail(o.fault)
			for _, r := range readers {
				// The dictionary has the second name's id, so there it is the load that fails.
				for _, name := range []string{act, "消法"} {
					t.Run("SPEC-EGOV-COMMON-ERRORS-029 "+r.failure+" "+name, func(t *testing.T) {
						rig.EGov.ResetRequests()
						if rig.Call(t, r.tool, r.about(name)).Check(o.want); o.attempts >= 0 {
							requests(t, rig, "", o.attempts)
						}
					})
				}
			}
		})
	}
}

func TestAnOutageDoesNotHoldUpTheMirror(t *testing.T) {
	for _, o := range outages {
		t.Run(o.name, func(t *testing.T) {
			r := mcptest.Mirrored(t, world(), o.options)
			r.EGov.Fail(o.fault)
			r.Call(t, "get_law", of("article", "13", "at", "2021-01-01")).Check(o.want)
			// These would like e-Gov's word. The first finds it out of reach, and the rest do not wait.
			r.EGov.SetToday("2026-05-01")
			r.EGov.ResetRequests()
			for range 2 {
				r.Call(t, "get_law_revisions", of()).Check(want{"notices.*.kind": "partial_history"})
				r.Call(t, "get_law", of("article", "4", "at", "2026-04-15")).Check(want{"markdown": "~二十日以内", "meta.source": "mirror"})
				r.Call(t, "list_attachments", of()).Check(want{"count": "2", "notices.*.kind": "incomplete"})
				r.Call(t, "get_law", of("article", "4")).Check(want{"meta.basis": "scheduled"})
			}
			if count := r.EGov.Count(""); count > 1 && o.want["retryable"] == "true" {
				t.Errorf("asked %d times: %q", count, r.EGov.Requests())
			}
		})
	}
}

func TestRefusalsOfALawOrADay(t *testing.T) {
	rig := mcptest.Live(t, world())
	for _, r := range readers {
		if r.tool == "get_related_laws" {
			continue
		}
		cause, name := "404004", "SPEC-EGOV-COMMON-ERRORS-033 "+r.at
		if r.tool == "get_law_revisions" {
			cause, name = "404001", name+"SPEC-EGOV-GET-LAW-REVISIONS-008"
		}
		cases := []mcptest.Case{c(name, r.about("民法"), want{
			"code": "LAW_NOT_FOUND", "retryable": "false", "error": "e-Gov に law_id 129AC0000000089 の法令がありません",
			"detail.status": "404", "detail.cause": cause, "next_actions.*.example": `{"keyword":"民法"}`,
		})}
		early := want{
			"code": "INVALID_ARGUMENT", "tool": r.tool, "error": "at の時点を e-Gov が受け付けません: 2000-01-01", "hint": "~2017-04-01以降",
			"detail.issues.*.path": "at", "detail.cause": "400044", "detail.url": "~asof=2000-01-01",
		}
		if r.at != "" {
			cases = append(cases, c(name+" too early", r.about("消法", "2000-01-01"), early), c(name+" too early for the search", r.about(act, "2000-01-01"), early),
				c(name+" not yet", r.about("民法", "2018-01-01"), want{
					"code": "LAW_NOT_FOUND", "error": "民法 は 2018-01-01 の時点の e-Gov に収録されていません", "next_actions.*.action": "get_law_revisions,search_law",
				}))
		}
		rig.Run(t, r.tool, cases)
	}
}

// misdated returns a rig whose mirror has a date that cannot be read.
func misdated(t *testing.T) *mcptest.Rig {
	t.Helper()
	r := mcptest.Mirrored(t, world())
	path := r.Source.Dir.StatePath()
	state := strings.Replace(read(t, path), `"last_sync_date": "2026-03-09"`, `"last_sync_date": "2026/05/08"`, 1)
	if err := os.WriteFile(path, []byte(state), 0o600); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAnUnreadableSyncDate(t *testing.T) {
	misdated(t).Run(t, "search_fulltext", []mcptest.Case{c("SPEC-EGOV-COMMON-ERRORS-031 SPEC-EGOV-SEARCH-FULLTEXT-035", args{"keyword": "相殺"}, want{
		"code": "INTERNAL_ERROR", "retryable": "false", "error": "同期の記録の日付を読めません: 2026/05/08",
		"hint": "~--bulk-download-everything", "next_actions": absent, "detail.cause": "~2026/05/08",
	})})
}

func TestNumbersOutOfBounds(t *testing.T) {
	unasked(t, "search_fulltext", c("SPEC-EGOV-SEARCH-FULLTEXT-033", args{"keyword": "星", "limit": 31}, invalid("limit")))
	unasked(t, "get_article_references", c("SPEC-EGOV-GET-ARTICLE-REFERENCES-040", of("article", "1", "paragraph", 0), invalid("paragraph")))
}
