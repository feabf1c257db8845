package tools_test

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
)

type explanation struct {
	Name         string
	Found        bool
	Info         json.RawMessage
	RelatedTools []string `json:"related_tools"`
	Hint         string
	SeeAlso      string `json:"see_also"`
	NextActions  []struct {
		Action, Reason string
		Example        struct{ Names []string }
	} `json:"next_actions"`
}

type explainedType struct {
	Name, Level, Description string
	Aliases, Examples, Notes []string
	Code                     string `json:"law_type_code"`
	Body                     string `json:"enacting_body"`
	Rank                     int    `json:"hierarchy_rank"`
	Binds                    bool   `json:"binds_citizens"`
	Penalties                bool   `json:"can_set_penalties"`
	OnEGov                   bool   `json:"on_egov"`
	Sources                  []struct{ Label, URL *string }
}

func callExplain(t *testing.T, name string) mcp.Result {
	t.Helper()
	args, err := mcp.Example("name", name).MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return mcp.New([]mcp.Tool{tools.ExplainLawType()}, mcp.Options{}).Call(t.Context(), "explain_law_type", args)
}

// explain also checks what holds for every answer.
func explain(t *testing.T, name string) (got explanation, info explainedType) {
	t.Helper()
	result := callExplain(t, name)
	if err := json.Unmarshal(result.JSON, &got); err != nil || result.Err != nil {
		t.Fatalf("%q: %s, %v", name, result.JSON, err)
	}
	if got.Name != name {
		t.Errorf("SPEC-EGOV-EXPLAIN-LAW-TYPE-015: name = %q, want %q", got.Name, name)
	}
	if u, err := url.Parse(got.SeeAlso); err != nil || u.Scheme != "https" || u.Host != "laws.e-gov.go.jp" {
		t.Errorf("SPEC-EGOV-EXPLAIN-LAW-TYPE-020: see_also = %q", got.SeeAlso)
	}
	if got.Found {
		if err := json.Unmarshal(got.Info, &info); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got.RelatedTools, []string{"search_law", "get_law", "get_toc"}) {
			t.Errorf("SPEC-EGOV-EXPLAIN-LAW-TYPE-011: related_tools = %q", got.RelatedTools)
		}
	}
	return got, info
}

func TestExplainLawTypeMatches(t *testing.T) {
	for _, tt := range []struct {
		rule  string
		names map[string]string
	}{
		{"001 names", map[string]string{"政令": "政令", "法律": "法律"}},
		{"002 aliases", map[string]string{"施行令": "政令", "府令": "省令", "施行規則": "省令", "取扱通達": "通達"}},
		{"003 codes", map[string]string{"Act": "法律", "CabinetOrder": "政令", "MinisterialOrdinance": "省令"}},
		{"004 trimming", map[string]string{" 政令 ": "政令", "　政令\n": "政令"}},
		{"016 017 no folding", map[string]string{"act": "", "ACT": "", "ＡＣＴ": "", "消費税法施行令": ""}},
		{"018 prototype names", map[string]string{"toString": "", "constructor": "", "__proto__": ""}},
		{"021 通知 is no 通達", map[string]string{"通知": "通知"}},
		{"022 every law_type of search_law", map[string]string{
			"Constitution": "憲法", "Rule": "規則", "ImperialOrder": "勅令", "Misc": "", "ImperialOrdinance": "",
		}},
	} {
		t.Run("SPEC-EGOV-EXPLAIN-LAW-TYPE-"+tt.rule, func(t *testing.T) {
			for name, want := range tt.names {
				if got, info := explain(t, name); info.Name != want || got.Found != (want != "") {
					t.Errorf("%q gave %q, want %q", name, info.Name, want)
				}
			}
		})
	}
}

func TestExplainLawTypeTable(t *testing.T) {
	type row struct {
		name, aliases, code, level      string
		rank                            int
		binds, penalties, notes, onEGov bool
		sources                         int
	}
	table := []row{
		{"憲法", "日本国憲法", "Constitution", "national", 1, true, false, false, true, 1},
		{"法律", "", "Act", "national", 2, true, true, false, true, 1},
		{"政令", "施行令 CabinetOrder", "CabinetOrder", "national", 3, true, true, true, true, 1},
		{"省令", "府令 内閣府令 施行規則 MinisterialOrdinance", "MinisterialOrdinance", "national", 4, true, true, true, true, 1},
		{"規則", "", "Rule", "national", 4, true, true, true, true, 2},
		{"条例", "", "", "local", 5, true, true, true, false, 1},
		{"告示", "", "", "national", 6, true, false, true, false, 3},
		{"訓令", "", "", "agency-internal", 99, false, false, true, false, 1},
		{"通達", "基本通達 取扱通達", "", "agency-internal", 99, false, false, true, false, 3},
		{"通知", "", "", "agency-internal", 99, false, false, false, false, 1},
		{"勅令", "", "ImperialOrder", "national", 3, true, true, true, true, 1},
		{"条約", "", "", "national", 2, true, false, true, false, 1},
		{"最高裁判所規則", "裁判所規則", "", "judicial", 4, true, false, false, false, 1},
	}
	var names []string
	for _, want := range table {
		names = append(names, want.name)
		t.Run("SPEC-EGOV-EXPLAIN-LAW-TYPE-006 007 008 009 010 012 013 "+want.name, func(t *testing.T) {
			answer, i := explain(t, want.name)
			got := row{i.Name, strings.Join(i.Aliases, " "), i.Code, i.Level, i.Rank, i.Binds, i.Penalties, i.Notes != nil, i.OnEGov, len(i.Sources)}
			if got != want {
				t.Errorf("got %v, want %v", got, want)
			}
			text := string(answer.Info)
			if i.Body == "" || i.Description == "" || len(i.Examples) == 0 ||
				!strings.Contains(text, `"binds_citizens"`) || !strings.Contains(text, `"can_set_penalties"`) {
				t.Errorf("a field is missing: %s", text)
			}
			if strings.Contains(text, "null") || strings.Contains(text, "[]") || strings.Contains(text, `"law_type_code":""`) {
				t.Errorf("an empty field is not left out: %s", text)
			}
			for _, source := range i.Sources {
				if source.Label == nil || source.URL == nil {
					t.Errorf("a source lacks a key: %s", text)
				}
			}
		})
	}
	t.Run("SPEC-EGOV-EXPLAIN-LAW-TYPE-005 014 a miss lists the names", func(t *testing.T) {
		got, _ := explain(t, "架空法令")
		if got.Found || got.Info != nil || got.RelatedTools != nil || !strings.HasSuffix(got.Hint, strings.Join(names, ", ")) {
			t.Errorf("got %+v", got)
		}
		if a := got.NextActions; len(a) != 1 || a[0].Action != "list_known_law_types" || !slices.Equal(a[0].Example.Names, names) {
			t.Errorf("next_actions = %+v", a)
		}
	})
	t.Run("fixed enacting bodies", func(t *testing.T) {
		for name, want := range map[string]string{"政令": "内閣", "通知": "行政機関"} {
			if _, info := explain(t, name); info.Body != want {
				t.Errorf("%s is made by %q, want %q", name, info.Body, want)
			}
		}
	})
	t.Run("SPEC-EGOV-EXPLAIN-LAW-TYPE-019 a blank name is an error", func(t *testing.T) {
		for name, hint := range map[string]string{"": "inputSchema", "\t\n": "別名", "　": "別名"} {
			if err := callExplain(t, name).Err; err == nil || err.Code != mcp.CodeInvalidArgument || !strings.Contains(err.Hint, hint) {
				t.Errorf("%q gave %+v", name, err)
			}
		}
	})
}
