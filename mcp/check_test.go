package mcp_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

func TestSchemaViolations(t *testing.T) {
	for rule, cases := range map[string]map[string]string{
		"SPEC-EGOV-COMMON-ERRORS-003 SPEC-EGOV-COMMON-ERRORS-022 messages": {
			`{"law_name":123}`:                     "law_name: 文字列で指定してください",
			`{"law_name":"a","article":709}`:       "article: 文字列で指定してください",
			`{"law_name":"a","item":null}`:         "item: 数値か文字列で指定してください",
			`{"law_name":"a","item":[1]}`:          "item: 数値か文字列で指定してください",
			`{"law_name":"a","save":"true"}`:       "save: true か false で指定してください",
			`{"law_name":"a","citations":{}}`:      "citations: 配列で指定してください",
			`{"law_name":"a","citations":["a"]}`:   "citations.0: オブジェクトで指定してください",
			`{"law_name":"a","citations":[]}`:      "citations: 1 件以上で指定してください",
			`{"law_name":"a","citations":[1,2,3]}`: "citations: 2 件以下で指定してください",
			`{"law_name":"a","article":"第七百九十条"}`:  "article: 5 文字以下で指定してください",
			`{"law_name":"a","law_type":1}`:        "law_type: 文字列で指定してください",
			`{"law_name":"a","law_type":"Bogus"}`:  "law_type: Constitution・Act・CabinetOrder・ImperialOrder・MinisterialOrdinance・Rule のどれかで指定してください",
		},
		"SPEC-EGOV-COMMON-ERRORS-004 unknown arguments": {
			`{"law_name":"a","typo":1}`:      "typo: inputSchema に無い引数です",
			`{"law_name":"a","LAW_NAME":""}`: "LAW_NAME: inputSchema に無い引数です",
			`{"law_name":"a","":1}`:          `"": inputSchema に無い引数です`,
		},
		"SPEC-EGOV-COMMON-ERRORS-013 SPEC-EGOV-COMMON-ERRORS-021 one issue each, in the caller's order": {
			`{"law_name":1,"limit":"x"}`:                     "law_name: 文字列で指定してください; limit: 整数で指定してください",
			`{"law_name":"a","typo":1,"foo":2}`:              "typo: inputSchema に無い引数です; foo: inputSchema に無い引数です",
			`{"limit":"x","zz":1}`:                           "law_name: 必須の引数です; limit: 整数で指定してください; zz: inputSchema に無い引数です",
			`{"law_name":"a","citations":[{"paragraph":0}]}`: "citations.0.article: 必須の引数です; citations.0.paragraph: 1 以上で指定してください",
			`{"law_name":" ","limit":0}`:                     "limit: 1 以上で指定してください",
		},
		"SPEC-EGOV-COMMON-ERRORS-023 numbers are not rounded": {
			`{"law_name":"a","limit":-1}`:    "limit: 1 以上で指定してください",
			`{"law_name":"a","limit":51}`:    "limit: 50 以下で指定してください",
			`{"law_name":"a","limit":1.5}`:   "limit: 整数で指定してください",
			`{"law_name":"a","depth":1e999}`: "depth: 整数で指定してください",
		},
		"SPEC-EGOV-COMMON-ERRORS-024 form of a date": {
			`{"law_name":"a","at":"2024/04/01"}`:           "at: YYYY-MM-DD の形で指定してください",
			`{"law_name":"a","at":"20240401"}`:             "at: YYYY-MM-DD の形で指定してください",
			`{"law_name":"a","at":"2024-4-1"}`:             "at: YYYY-MM-DD の形で指定してください",
			`{"law_name":"a","at":"2024-04-01\n"}`:         "at: YYYY-MM-DD の形で指定してください",
			`{"law_name":"a","at":"2024-04-01T00:00:00Z"}`: "at: YYYY-MM-DD の形で指定してください",
		},
		"SPEC-EGOV-COMMON-ERRORS-025 empty strings": {
			`{"law_name":""}`:                   "law_name: 空文字は指定できません",
			`{"law_name":"a","law_names":[""]}`: "law_names.0: 空文字は指定できません",
		},
		"arguments that are no JSON object": {
			`["a"]`:                       "arguments: オブジェクトで指定してください",
			`{"law_name":"a"`:             "arguments: JSON として読めません",
			`{"law_name":"a"} x`:          "arguments: JSON として読めません",
			"{\"law_name\":\"\x96\xaf\"}": "arguments: UTF-8 で指定してください",
			strings.Repeat("[", 100):      "arguments: 大きすぎます（入れ子は 16 段、引数は 200 個、値は合計 100000 個まで）",
		},
	} {
		t.Run(rule, func(t *testing.T) {
			for args, want := range cases {
				err := newServer().Call(t.Context(), "read", []byte(args)).Err
				if err == nil {
					t.Fatalf("%s was accepted", args)
				}
				var issues []string
				for _, issue := range err.Detail.Issues {
					issues = append(issues, issue.Path+": "+issue.Message)
				}
				equal(t, strings.Join(issues, "; "), want)
				equal(t, err.Error(), "INVALID_ARGUMENT: 引数が tools/list の inputSchema に合いません: "+want)
				equal(t, err.Tool, "read")
			}
		})
	}
}

func TestUnusableValues(t *testing.T) {
	const blank, noSuchDay = "空白だけは指定できません", "暦に無い日付です"
	for _, tt := range []struct{ name, args, message, path, issue, hint string }{
		{"SPEC-EGOV-COMMON-ERRORS-026", `{"law_name":" 　\t\n"}`, "law_name が空です", "law_name", blank, "略称"},
		{"SPEC-EGOV-COMMON-ERRORS-026", `{"law_name":"\u200b"}`, "law_name が空です", "law_name", blank, "略称"},
		{"SPEC-EGOV-COMMON-ERRORS-026", `{"law_name":"a","law_names":["a"," "]}`, "law_names[1] が空です", "law_names.1", blank, "略称"},
		{
			"SPEC-EGOV-COMMON-ERRORS-026", `{"law_name":"a","citations":[{"article":"1"},{"article":" "}]}`,
			"citations[1].article が空です", "citations.1.article", blank, "条を指定",
		},
		{"SPEC-EGOV-COMMON-ERRORS-024", `{"law_name":"a","at":"2026-02-30"}`, "at が暦に無い日付です: 2026-02-30", "at", noSuchDay, "日付"},
		{"SPEC-EGOV-COMMON-ERRORS-024", `{"law_name":"a","at":"2026-13-01"}`, "at が暦に無い日付です: 2026-13-01", "at", noSuchDay, "日付"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			err := newServer().Call(t.Context(), "read", []byte(tt.args)).Err
			equal(t, err.Error(), "INVALID_ARGUMENT: "+tt.message)
			equal(t, err.Tool, "read")
			equal(t, len(err.Detail.Issues), 1)
			equal(t, err.Detail.Issues[0], mcp.Issue{Path: tt.path, Message: tt.issue})
			contains(t, err.Hint, tt.hint)
		})
	}
}

func TestRefusedCallsNeverRun(t *testing.T) {
	t.Run("SPEC-EGOV-COMMON-ERRORS-006", func(t *testing.T) {
		slow, started, release := gatedTool()
		close(release)
		for _, args := range []string{`{"text":1}`, `{"text":"a","typo":1}`, `{"text":" "}`} {
			equal(t, newServer(slow).Call(t.Context(), "slow", []byte(args)).Err.Code, mcp.CodeInvalidArgument)
		}
		equal(t, len(started), 0)
	})
}

func TestArgumentsAsTheToolSeesThem(t *testing.T) {
	for args, want := range map[string]string{
		`{"law_name":"<a>"}`:                               `{"law_name":"<a>","limit":10,"item":null,"save":false}`,
		`{"law_name":1,"law_name":"b","item":""}`:          `{"law_name":"b","limit":10,"item":"","save":false}`,
		`{"law_name":"a","limit":5.0,"item":8.0}`:          `{"law_name":"a","limit":5,"item":8,"save":false}`,
		`{"law_name":"a","item":"8","at":"2024-02-29"}`:    `{"law_name":"a","limit":10,"item":"8","at":"2024-02-29","save":false}`,
		`{"law_name":"a","article":" ","depth":1e30}`:      `{"law_name":"a","article":" ","limit":10,"depth":2147483647,"item":null,"save":false}`,
		`{"law_name":"a","citations":[{"article":"五の二"}]}`: `{"law_name":"a","limit":10,"item":null,"save":false,"citations":[{"article":"五の二","paragraph":1}]}`,
	} {
		equal(t, string(newServer().Call(t.Context(), "read", []byte(args)).JSON), want)
	}
}

func TestARefusalStaysShort(t *testing.T) {
	long := strings.Repeat("名", 1_000_000)
	for tool, args := range map[string]string{"read": `{"law_name":"民法","` + long + `":1}`, long: `{}`} {
		if result := newServer().Call(t.Context(), tool, []byte(args)); result.Err == nil || len(result.JSON) > 2000 || !strings.Contains(result.Err.Message, "名…") {
			t.Errorf("%d bytes: %.300s", len(result.JSON), result.JSON)
		}
	}
	crowded := mcp.Tool{Name: "crowded", Schema: mcp.Schema{mcp.Array("list", "", 1000, mcp.String("", ""))}}
	e := newServer(crowded).Call(t.Context(), "crowded", []byte(`{"list":[`+strings.Repeat("1,", 599)+`1]}`)).Err
	if len(e.Detail.Issues) < 200 || mcp.Chars(e) > mcp.MaxAnswerChars || !strings.HasSuffix(e.Message, "…") {
		t.Errorf("%d issues", len(e.Detail.Issues))
	}
}

func TestCommandLineWords(t *testing.T) {
	for words, want := range map[string]string{
		``: `{}`,
		`law_name=民法 article=709 limit=5 item=8 save=true`:      `{"law_name":"民法","article":"709","limit":5,"item":8,"save":true}`,
		`law_name＝a=b limit=５ item=8の2 at=２０２４－０４－０１`:           `{"law_name":"a=b","limit":5,"item":"8の2","at":"2024-04-01"}`,
		`at=令和６年4月1日`:                                           `{"at":"2024-04-01"}`,
		`at=2024/2/30`:                                          `{"at":"2024/2/30"}`,
		`limit=many save=maybe typo=1`:                          `{"limit":"many","save":"maybe","typo":"1"}`,
		`law_names=a,b law_names=["c","d"]`:                     `{"law_names":["a,b","c","d"]}`,
		`citations={"article":"1"} citations=[{"article":"2"}]`: `{"citations":[{"article":"1"},{"article":"2"}]}`,
		`民法`:              "引数は 名前=値 の形で指定してください（空白を含む値は引用符で囲みます）: 民法",
		`limit=1 limit=2`: "引数 limit が 2 回指定されています",
		"article=\x96":    `引数 "article=\x96" が UTF-8 ではありません。端末の文字コードを確かめてください`,
	} {
		got, err := newServer().Arguments("read", strings.Fields(words))
		if err != nil {
			got = []byte(err.Error())
		}
		equal(t, string(got), want)
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"law_name":"民法","limit":5.0,"item":1e3,"at":"2024-04-01","law_names":["a"],"citations":[{"article":"1","paragraph":2}]}`)
	f.Add(`{"law_name":"\ud800","item":-1e999,"save":true}`)
	s := newServer()
	f.Fuzz(func(t *testing.T, args string) {
		result := s.Call(t.Context(), "read", []byte(args))
		if !json.Valid(result.JSON) || result.Err != nil && result.Err.Code != mcp.CodeInvalidArgument {
			t.Errorf("%q gave %s", args, result.JSON)
		}
	})
}
