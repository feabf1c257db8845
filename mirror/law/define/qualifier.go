package define

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// vagueNouns mean nothing without the words before them, and partNouns little without the noun before them.
var (
	vagueNouns = []string{
		"者", "額", "日", "数", "長", "物", "時", "率", "量", "値", "月", "年", "地", "部", "金額", "価額", "総額", "合計額", "期間", "事項", "場合", "行為", "状態", "関係",
		"方法", "区域", "事由", "措置", "割合", "写し", "目的", "要件", "部分", "総数", "全部", "一部", "状況", "内容", "日数", "月数", "額等", "者等", "写し等",
		"旨", "規定", "権利", "全額", "当時", "年度", "翌年度", "翌年", "翌月", "残額", "差額", "限度", "範囲", "理由", "事実", "結果",
		"前日", "翌日", "末日", "初日", "間", "外", "内",
	}
	partNouns = []string{
		"事業", "業務", "変更", "謄本", "抄本", "合算額", "届出", "申請", "用", "異動", "登記", "決定", "請求", "通知",
		"作業", "実施", "公表", "概要", "転換", "月額", "年額", "日額", "地位", "所在地", "申出",
	}
)

var (
	// modifier matches the end of the words that qualify a noun: 資本金の, 公共的な, 酒に酔つた, 事業を実施しようとする.
	modifier = phrase.Pattern(`(?:(?:へ|から|として|のため)?の|な|(?:[にをのがでと]|から)(?:(?:\p{Han}{1,6}[ぁ-ん]{1,4}?て)?\p{Han}{1,6}[ぁ-ん]{0,7}[るたういくすつむき]|あ[るつっ]た?|ない|よる|おける|[しす][ぁ-ん]{0,6}[たる]))$`)
	// citationStart matches all of a citation, which nounStart would cut at its の.
	citationStart = phrase.Pattern(`(?:` + citationUnit + `(?:から|及び|又は|若しくは|並びに|、)?)*` + citationUnit + `(?:各号|まで)?(?:の規定|の表の[上中下]欄)?$`)
)

const citationUnit = `[第同前次][一二三四五六七八九十百千各]*[条項号](?:の[一二三四五六七八九十百]+)*[ア-ン]?`

// qualifierStart returns where the words start that qualify the noun at an offset, and where their own noun
// ends. Without any, both are that offset.
func qualifierStart(text string, start int) (longer, end int) {
	end = suffixStart(modifier(), text[:start])
	if end == start || strings.HasSuffix(text[:end], "その他") {
		return start, start
	}
	if cited := suffixStart(citationStart(), text[:end]); cited < end {
		if phrase.Ends(text[:cited], "法", "令", "規則", "附則") {
			cited = nounStart(text[:cited])
		}
		return cited, end
	}
	longer = nounStart(text[:end])
	if longer == end {
		return start, start
	}
	return len(phrase.TrimEnd(text[:longer], "全部又は", "全部若しくは")), end
}

// sharedStart moves the start of a phrase back over a noun that is an alternative to its first, if the
// brackets name that too: 譲渡若しくは貸渡しの申出（譲渡又は貸渡しのための展示を含む。）.
func (h host) sharedStart(text string, start int) int {
	before := phrase.TrimEnd(text[:start], "又は", "若しくは")
	other := nounStart(before)
	first, _, _ := strings.Cut(text[start:], "の")
	if len(before) == start || other == len(before) || !phrase.Has(h.meaning, before[other:]+"又は"+first, before[other:]+"若しくは"+first) {
		return start
	}
	return other
}

// phraseStart moves the start of a noun back over the words that qualify it, where those are part of the term.
func (h host) phraseStart(text string, start int) int {
	if strings.HasSuffix(text[:start], "他の") && !strings.HasSuffix(text[:start], "その他の") {
		if h.form >= Narrowed && h.later(text[start-len("他の"):]) > 0 {
			return start - len("他の")
		}
		if !slices.Contains(vagueNouns, text[start:]) {
			return start
		}
	}
	genus := h.isGenus(text[start:])
	needed := genus || needsQualifier(text[:start], text[start:]) || h.keepsQualifier(text, start)
	for needed {
		longer, end := qualifierStart(text, start)
		if longer == start || endsWithCitation(text[:end]) {
			return longer
		}
		// The object of a verb keeps its owner: 役務の提供を受ける者.
		owned := (genus || text[end:start] != "の") && strings.HasSuffix(text[:longer], "の") && !endsWithCitation(text[:longer-len("の")])
		longer = h.sharedStart(text, longer)
		needed = owned || needsQualifier(text[:longer], text[longer:end]) || strings.HasPrefix(text[longer:], "全部") || genus && strings.HasSuffix(text[:longer], "に関する")
		start = longer
	}
	return start
}

// isGenus reports whether the meaning uses the noun for the wider class, so that the noun alone cannot be
// the term: 特殊の用に供する車両（除雪に使う車両をいう。）.
func (h host) isGenus(noun string) bool {
	meaning, _, _ := strings.Cut(h.meaning, "をい")
	head, ends := strings.CutSuffix(meaning, noun)
	return h.form == Explained && ends && phrase.Ends(head, "る", "た", "の", "い", "う", "く", "す", "む", "な") &&
		!phrase.Ends(head, "規定する", "掲げる", "定める", "規定による") && !endsWithCitation(strings.TrimSuffix(head, "の"))
}

// needsQualifier reports whether a noun is too general to be a term without the words before it.
func needsQualifier(before, noun string) bool {
	if slices.Contains(vagueNouns, noun) || strings.HasSuffix(before, "的な") || slices.Contains(partNouns, noun) && phrase.Ends(before, "の", "に関する") {
		return true
	}
	if len(noun) > 2*phrase.Wide {
		return false
	}
	cited := phrase.TrimEnd(before, "に掲げる", "の")
	return cited != before && endsWithCitation(cited) || strings.HasSuffix(before, "への") || noun == "取引" && strings.HasSuffix(before, "における")
}

// keepsQualifier reports whether the law's own later words show that the noun at an offset is a term only
// with its qualifier: they give it other brackets, or never use it without a qualifier that is more than an owner.
func (h host) keepsQualifier(text string, start int) bool {
	longer, end := qualifierStart(text, start)
	if longer == start || endsWithCitation(text[:end]) || slices.Contains(vagueNouns, text[longer:end]) {
		return false
	}
	noun, whole := text[start:], text[longer:]
	if h.form == Explained && text[end:start] == "の" && end-longer > phrase.Wide && strings.Contains(h.meaning, whole) {
		return true // 行政機関の休日（行政機関の休日に関する法律…に掲げる日をいう。）
	}
	if len(noun) > 2*phrase.Wide && text[end:start] != "である" { // a longer noun stands alone
		return false
	}
	uses := h.later(whole)
	redefined := h.later(noun+"（") > h.later(whole+"（") || strings.Contains(text[:longer], noun+"（")
	return uses > 0 && (redefined || text[end:start] != "の" && h.later(noun) == uses+h.later("当該"+noun))
}

// listStart returns where the list starts that ends with the noun at an offset, if the brackets speak of
// its other members too: 大臣又は知事（信託会社にあつては、大臣。以下同じ。）. Otherwise it returns the offset, or the
// end of the text if they speak of a member that other brackets part from the rest.
func (h host) listStart(text string, start int) int {
	if h.form == Explained || !phrase.Ends(text[:start], "又は", "及び", "若しくは", "並びに") {
		return start
	}
	lead, _, these := strings.Cut(h.meaning, "これら")
	these = these && !phrase.Has(lead, "その他", "又は", "及び", "、")
	// A widening that names another member without the last may only say who is added.
	shared := h.form == Replaced || strings.Contains(h.meaning, text[start:])
	whole := these || h.replacesList(text[:start])
	first := start
	for at := start; ; {
		before := phrase.TrimEnd(text[:at], "又は", "及び", "若しくは", "並びに", "、")
		if len(before) < at && h.replacesBracketed(before) {
			return len(text)
		}
		member := before[nounStart(before):]
		if len(before) == at || member == "" || phrase.Ends(member, "場合", "際", "し", "り", "き") {
			return first
		}
		at = len(before) - len(member)
		if whole || shared && strings.Contains(h.meaning, member) || strings.HasSuffix(h.meaning, member+"に限る。") {
			first = at
		}
	}
}

// replacesList reports whether a stand-in is a list like the one that goes on after some words:
// 名称及び所在地（個人にあつては、氏名及び住所）.
func (h host) replacesList(before string) bool {
	_, standIn, _ := strings.Cut(h.meaning, "は、")
	return h.form == Replaced && strings.HasSuffix(before, "及び") && strings.Contains(standIn, "及び")
}

// replacesBracketed reports whether a stand-in names the noun that some words end with, before its brackets.
func (h host) replacesBracketed(words string) bool {
	bare := withoutBrackets(words)
	noun := bare[nounStart(bare):]
	_, standIn, _ := strings.Cut(h.meaning, "は、")
	return h.form == Replaced && bare != words && noun != "" && strings.Contains(standIn, noun)
}
