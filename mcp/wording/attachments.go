package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
)

// Attachments sums up the figures and forms of a revision.
func Attachments(all source.Attachments) string {
	switch {
	case len(all.Files) > 0:
	case all.Unlisted != nil:
		return "この版の本文に図はありません。文字で書かれた別表・様式は get_toc で確かめられます。"
	default:
		return "この版に添付ファイルはありません。文字で書かれた別表・様式は get_toc で確かめられます。"
	}
	counts, unplaced, unlisted := map[string]int{}, 0, 0
	for _, file := range all.Files {
		counts[file.Type()]++
		if len(file.Figures) == 0 {
			unplaced++
		} else if !file.Listed && all.Unlisted == nil {
			unlisted++
		}
	}
	var kinds []string
	for _, fileType := range slices.Sorted(maps.Keys(counts)) {
		kinds = append(kinds, fmt.Sprintf("%s %d 件", cmp.Or(fileType, "拡張子なし"), counts[fileType]))
	}
	note := fmt.Sprintf("添付ファイルは %d 件（%s）です。", len(all.Files), strings.Join(kinds, "、"))
	if unplaced > 0 {
		note += fmt.Sprintf("%d 件は本文に載っている場所がありません。", unplaced)
	}
	if unlisted > 0 {
		note += fmt.Sprintf("%d 件は e-Gov のファイルの一覧に無く、取得できないことがあります。", unlisted)
	}
	return note
}
