package law_test

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// tableOf returns a table whose rows are divided by / and whose cells by spaces.
func tableOf(written string) *law.Node {
	table := &law.Node{Tag: "Table"}
	for cells := range strings.SplitSeq(written, "/") {
		row := &law.Node{Tag: "TableRow"}
		for cell := range strings.SplitSeq(cells, " ") {
			sentence := &law.Node{Tag: "Sentence", Children: []*law.Node{{Data: cell}}}
			row.Children = append(row.Children, &law.Node{Tag: "TableColumn", Children: []*law.Node{sentence}})
		}
		table.Children = append(table.Children, row)
	}
	return table
}

func TestSelectRowsMissesNoRow(t *testing.T) {
	for _, c := range []struct{ name, table, query, want string }{
		{"numbers in brackets", "項 灯/（一） 白/（二） 赤/（二の二） 緑", "2", "項灯（二）赤"},
		{"grades", "等級 灯/第九級 白/第一〇級 赤", "10", "等級灯第一〇級赤"},
		{"a grade in Arabic numerals", "等級 灯/第十三級 白/第十四級 赤", "14級", "等級灯第十四級赤"},
		{"brackets under plain numbers are sub-rows", "項 灯/一 白/（二） 赤/二 緑", "2", "項灯二緑"},
		{"numbers that begin again", "項 灯/一 白/二 赤/一 緑/二 青", "1", "項灯一白一緑"},
		{"numbers that fall", "項 灯/三 白/二 赤/一 緑", "2", "項灯二赤"},
		{"a first row that looks like a head", "北港 白/南港 赤", "北港", "北港白"},
		{"a 備考 in the table", "項 灯/一 白/二 赤/備考 夜間に限る。", "1", "項灯一白備考夜間に限る。"},
		{"a 備考 is no match", "項 灯/一 白/備考 夜間に限る。", "2", ""},
	} {
		var got string
		if rows := law.SelectRows(tableOf(c.table), c.query); rows != nil {
			got = rows.Text()
		}
		if got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestSelectRowsKeepsRemarksWhole(t *testing.T) {
	remarks := &law.Node{Tag: "Remarks", Children: []*law.Node{tableOf("港 倍率/北港 二倍")}}
	both := &law.Node{Tag: "TableStruct", Children: []*law.Node{tableOf("項 灯/一 白/二 赤"), remarks}}
	if got, want := law.SelectRows(both, "1").Text(), "項灯一白港倍率北港二倍"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
