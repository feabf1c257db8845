package compose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/compose"
)

// text reads an invented law whose lines are separated by slashes, or returns nil for "".
func text(t *testing.T, lines string) *law.Document {
	t.Helper()
	if lines == "" {
		return nil
	}
	file, err := law.Split(string(egovtest.LawXML("試験法", strings.ReplaceAll(lines, "/", "\n"))))
	if err != nil {
		t.Fatal(err)
	}
	return file.Document
}

// describe writes each provision of a result as its divisions, place and words, with ? if it is in doubt.
func describe(t *testing.T, in compose.Input, result *compose.Result) string {
	t.Helper()
	var lines []string
	for i, pick := range result.Picks {
		from := in.Previous
		if pick.Behind {
			from = in.Behind
		}
		node, err := from.Node(pick.Index)
		if err != nil {
			t.Fatal(err)
		}
		var line string
		for _, d := range result.Ancestors(result.Provisions[i].Division) {
			line += d.Title + ">"
		}
		line += result.Provisions[i].String() + "=" + law.Body(node)
		if slices.ContainsFunc(result.Doubts, func(d compose.Doubt) bool { return d.Index == i }) {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "/")
}

func TestMerge(t *testing.T) {
	const long, longer = "提灯を掲げる者は、あらかじめ市町村長に届け出なければならない。", "提灯を掲げる者は、あらかじめ市町村長に書面で届け出なければならない。"
	for _, c := range []struct {
		name, base, previous, behind, next string
		distant                            bool
		want                               string
		doubts                             int
	}{
		{name: "each side's change", base: "第一条 甲/第二条 乙", previous: "第一条 丙/第二条 乙", behind: "第一条 甲/第二条 丁", want: "1=丙/2=丁"},
		{name: "both change it", base: "第一条 甲", previous: "第一条 丙", behind: "第一条 丁", want: "1=丙?", doubts: 1},
		{name: "no witness", previous: "第一条 丙/第二条 乙", behind: "第一条 甲/第二条 乙/第三条 戊", want: "1=丙?/2=乙", doubts: 2},
		{name: "a later witness", previous: "第一条 丙/第二条 乙", behind: "第一条 甲/第二条 丁", next: "第一条 丙/第二条 丁", want: "1=丙/2=丁"},
		{name: "witnesses disagree", base: "第一条 甲", previous: "第一条 丙", behind: "第一条 甲", next: "第一条 甲", want: "1=丙?", doubts: 1},
		{
			name: "both add in one gap", base: "第一条 甲/第二条 乙", previous: "第一条 甲/第一条の二 丙/第二条 乙", behind: "第一条 甲/第一条の三 丁/第二条 乙",
			want: "1=甲/1の2=丙/1の3=丁/2=乙",
		},
		{name: "each removes one", base: "第一条 甲/第二条 乙/第三条 丙", previous: "第一条 甲/第二条 乙", behind: "第一条 甲/第三条 丙", want: "1=甲"},
		{name: "absence from a distant base", base: "第一条 甲", distant: true, previous: "第一条 甲/第二条 乙", behind: "第一条 甲", want: "1=甲/2=乙?", doubts: 1},
		{
			name: "a move would bring old words back", base: "第一条 " + long, previous: "第一条 " + longer, behind: "第一条 総則を置く。/第二条 " + long,
			want: "1=" + longer + "?", doubts: 2,
		},
		{
			name: "a deleted run covers a changed article", base: "第一条 甲/第二条 乙", previous: "第一条 甲/第二条 丙", behind: "第一条及び第二条 削除",
			want: "1=甲?/2=丙?", doubts: 3,
		},
		{
			name: "附則 and appendices", base: "第一条 甲/別表第一/|表|", previous: "第一条 甲/附則 令和七年六月一日法律第九五二号/丙/別表第一/|表|/別表第二/|新|",
			behind: "第一条 甲/附則 令和七年五月一日法律第九五一号/丁/別表第一/|改|", want: "1=甲/附則(1)=丁/附則(2)=丙/別表(1)=改/別表(2)=新",
		},
		{
			name: "a heading changes around an added article", base: "第一章 総則/第一条 甲", previous: "第一章 総則/第一条 甲/第二条 乙", behind: "第一章 通則/第一条 甲",
			want: "第一章　通則>1=甲/第一章　通則>2=乙",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			in := compose.Input{Previous: text(t, c.previous), Behind: text(t, c.behind), Next: text(t, c.next)}
			if c.base != "" {
				in.Bases = []compose.Base{{Document: text(t, c.base), Distant: c.distant}}
			}
			result, err := compose.Merge(in)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(t, in, result); got != c.want || len(result.Doubts) != c.doubts {
				t.Errorf("got %s with %d doubts, want %s with %d", got, len(result.Doubts), c.want, c.doubts)
			}
		})
	}
}
