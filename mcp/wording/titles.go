package wording

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
)

// mayLackLaws is what is true of a mirror that has no list of all titles.
const mayLackLaws = "公布済みでまだ施行されていない新法と、廃止された法令は含まないことがあります"

// TitleNotices says when a search of titles may have missed laws.
func TitleNotices(found source.TitleSearch) []Notice {
	if found.TitlesOn != "" {
		return nil
	}
	return []Notice{{Kind: KindIncomplete, Message: "このミラーの最新のデータは zip だけから作られており、" + mayLackLaws + "。同期すると含まれます"}}
}

// NoTitle says that a search found nothing. It speaks for e-Gov only if e-Gov's whole list was searched.
func NoTitle(found source.TitleSearch) string {
	where := " e-Gov にありません"
	if found.TitlesOn == "" {
		where = "このミラーにありません"
	}
	return "「" + found.Searched + "」を題名に含む法令は" + where
}

// TitleSearchLimits says, in brackets, why a search that found nothing may have missed a law, or returns "".
func TitleSearchLimits(found source.TitleSearch) string {
	switch {
	case found.Origin == source.FromMirror && found.TitlesOn != "":
		return "（探したのは " + string(found.TitlesOn) + " 時点の法令の一覧です）"
	case found.Origin != source.FromMirror && len(strings.Fields(found.Searched)) > 1:
		return "（空白で区切った語は、1 語ずつ試してください）"
	}
	return ""
}

// NoSuchName says where a name that matches nothing was looked for, and what may have been meant.
func NoSuchName(e *source.NameError) string {
	hint := "略称辞書にも法令名の検索にも見つかりません。表記を確かめてください"
	if e.MirrorOnly {
		hint = "略称辞書にもこのミラーにも見つかりません。表記を確かめてください。e-Gov には問い合わせていないため、廃止された法令や、" +
			"まだ施行されていない新法、" + string(e.MirrorOn) + " より後に公布された法令の可能性は残ります"
	}
	return SimilarNames(e.Similar) + hint
}

// SimilarNames is a sentence that offers laws for a slip of the pen, or "" if there are none.
func SimilarNames(similar []source.Listed) string {
	if len(similar) == 0 {
		return ""
	}
	names := make([]string, len(similar))
	for i, l := range similar {
		names[i] = l.Title + "（" + l.Num + "）"
	}
	return "名前の似た法令: " + strings.Join(names, "、") + "。"
}
