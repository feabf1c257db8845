// Package conformance tests, on invented laws, the rules that a client of the TypeScript server relies
// on. A test names each rule that it covers by its id.
package conformance

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type (
	args = mcptest.Args
	want = mcptest.Want
)

const (
	absent = mcptest.Absent
	act    = "星空保全法"
	api    = "https://laws.e-gov.go.jp/api/2/"
	root   = "../.."

	// These two have invented texts under ids and titles that the dictionary knows.
	taxAct       = "363AC0000000108"
	liabilityAct = "406AC0000000085"
)

// world is the sample world with laws for the rules that it has no case of.
func world() *egovtest.World {
	w := egovtest.Sample()
	long := strings.Repeat("長", 900)
	var chapters string
	for i := 1; i <= 7; i++ {
		chapters += "第" + law.Kanji(i) + "章 章\n第一節 節\n第" + law.Kanji(i) + "条 文。\n"
	}
	w.Add(
		egovtest.Revision{LawID: taxAct, Title: "消費税法", Enforced: "1989-04-01", Promulgated: "1988-12-30", Text: "第一条 架空の文。"},
		egovtest.Revision{LawID: "363CO0000000360", Title: "消費税法施行令", Enforced: "1989-04-01", Text: "第一条 架空の文。"},
		egovtest.Revision{LawID: liabilityAct, Title: "製造物責任法", Abbrev: "ＰＬ法", Enforced: "1995-07-01", Text: "第一条 架空の文。"},
		egovtest.Revision{LawID: "215IO0000000921", Title: "灯台守服制令", Enforced: "1926-07-01", Text: "第一条 架空の文。"},
		egovtest.Revision{LawID: "503AC0000000922", Title: "七章法", Enforced: "2021-09-01", Text: chapters},
		egovtest.Revision{LawID: "430AC0000000923", Title: "長文法", Enforced: "2018-04-01", Text: strings.ReplaceAll(`第一章 総則
第一条 ＊
第二条 ＊
第二条の二 ＊
第三条 ＊
第三条 再び＊
第三条 三度＊
第四条及び第五条 削除
第六条 ＊＊＊
第一章の二 追加
第一節 節
第一款 款
第一目 目
第七条 ＊＊＊
第二節 削除
附則
１ 前の項＊＊
第一章 附則の章
第一条 附則の条＊
附則別表
|附則の表＊＊|あ|`, "＊", long)},
	)
	return w
}

// c is one call and what it must answer.
func c(name string, arguments any, wanted want) mcptest.Case {
	return mcptest.Case{Name: name, Args: arguments, Want: wanted}
}

// of returns arguments about the sample Act, from pairs of name and value.
func of(pairs ...any) args {
	arguments := args{"law_name": act}
	for i := 0; i < len(pairs); i += 2 {
		arguments[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return arguments
}

// fromEither runs cases with no mirror, and again with one.
func fromEither(t *testing.T, tool string, cases ...mcptest.Case) {
	t.Helper()
	t.Run("live", func(t *testing.T) { mcptest.Live(t, world()).Run(t, tool, cases) })
	t.Run("mirror", func(t *testing.T) { mcptest.Mirrored(t, world()).Run(t, tool, cases) })
}

// unasked runs cases with no mirror, and fails if they make a request.
func unasked(t *testing.T, tool string, cases ...mcptest.Case) {
	t.Helper()
	r := mcptest.Live(t, world())
	r.Run(t, tool, cases)
	requests(t, r, "", 0)
}

func requests(t *testing.T, r *mcptest.Rig, match string, count int) {
	t.Helper()
	if got := r.EGov.Count(match); got != count {
		t.Errorf("%d requests match %q, want %d: %q", got, match, count, r.EGov.Requests())
	}
}

func invalid(path string) want { return want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": path} }

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestEveryRuleOfTheSpecificationIsNamedByATest(t *testing.T) {
	spec, id := corpus.Path(t, "spec"), regexp.MustCompile(`SPEC-EGOV-[A-Z-]+-\d{3}`)
	var rules, named []string
	for _, page := range []string{"common_errors", "search_law", "get_law_file"} {
		text := read(t, filepath.Join(spec, page+".ja.txt"))
		found := id.FindAllString(text, -1)
		for _, row := range regexp.MustCompile(`(?m)^(\d{3})\t`).FindAllStringSubmatch(text, -1) { // a table has only the numbers
			found = append(found, "SPEC-EGOV-"+strings.ToUpper(strings.ReplaceAll(page, "_", "-"))+"-"+row[1])
		}
		if rules = append(rules, found...); len(found) == 0 {
			t.Errorf("found no rule in %s", page)
		}
	}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "_test.go") {
			named = append(named, id.FindAllString(read(t, path), -1)...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(rules)
	if missing := slices.DeleteFunc(slices.Compact(rules), func(rule string) bool { return slices.Contains(named, rule) }); len(missing) > 0 {
		t.Errorf("no test names %v", missing)
	}
}
