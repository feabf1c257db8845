package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

var (
	// adverbs are words of running text that stand before a name with no particle between.
	adverbs = wordsOf(`本件 上記 前記 下記 後記 前述 後述 前掲 先述 上述 当該 現行 現在 現状 改正 改正後 場合 結果 原則 通常 一方 他方 反面 以上 以下 以後 以降
		従来 実際 直接 当然 別途 本来 元来 元々 今回 今般 今後 近年 同時 同様 一応 一見 一切 結局 依然 当初 従前 至急 早速 再度 適宜 随時 常時 即時 都度 是非 到底 勿論 無論
		根拠 参照 参考 出典 条文 法条 該当 所謂 乃至 実務上 法律上 契約上 形式上 事実上 理論上 解釈上 条文上 判例上 性質上 手続上 税務上 法文上 文言上 実質上 原則上 規定上
		当社 弊社 貴社 御社 同社 原告 被告 控訴人 被控訴人 上告人 被上告人 申立人 相手方 被告人 裁判所 判例 通説 全て 違反
		請求権 規定 問題 主張 判決
		毎日 毎週 毎月 毎年 毎期 毎回 先日 本日 昨日 今日 後日 翌日 当日 同日 先週 今週 先月 今月 来月 翌月 昨年 今年 本年 来年 翌年 同年 当期 前期 今期 最近 将来 以前 以来
		前回 次回 今度 先般 過日 当面 当分 普段 通例 本当 絶対 多分 大抵 大体 一度 一旦 一律 一部 全部 各自 各々 逐一 順次 極力 最低限 他面 半面`)
	// adverbial make an adverb of a longer word: 契約締結後, 退職時, 運用上. Titles have notAdverbial.
	adverbial    = wordsOf("後 時 上 中")
	notAdverbial = wordsOf("臨時 戦時 戦後 海上 陸上 水上 地上 向上 集中")
	// particles do so only as a whole word: 海上保険法 is not 保険法 after 上.
	particles = wordsOf("新 現 各 又 尚 且 及 並 即 約 例 注 他 際 間 後 時 中 上 等 為 故 点 旨 国 今 即 甲 乙 丙 日本 日本国 関連 関係 適用 準用 法令 法律")

	formerMarks  = wordsOf("旧 改正前 改正前の 廃止前 廃止前の 従前の 当時の 改正以前の 改正前における 施行前の 削除前の 廃止された")
	foreignMarks = wordsOf(`ドイツ フランス アメリカ イギリス スイス イタリア オランダ スペイン オーストリア オーストラリア カナダ ロシア シンガポール タイ ベトナム インド
		インドネシア フィリピン マレーシア ブラジル 米国 英国 中国 韓国 台湾 香港 合衆国 共和国 民国 連邦 欧州 EU 州`)

	// titleEndings are names that many other titles end with. Of the names of two characters, all but
	// the codes are taken to be so too: the 消法 of 差別解消法.
	titleEndings = wordsOf("保険法 会社法 銀行法 負担法 信託法 医師法 図書館法")
	codes        = wordsOf("民法 刑法 憲法")

	subordinates = wordsOf("施行令 施行規則 施行細則")
	lawEndings   = wordsOf("法 法律 政令 省令 府令 勅令 施行令 施行規則 令")
	// notLaws end as a law's name does.
	notLaws = wordsOf(`方法 手法 違法 適法 合法 不法 用法 文法 技法 療法 寸法 製法 工法 作法 無法 司法 立法 公法 私法 税法 語法 話法 論法 算法 商法 命令 指令 号令 辞令 法令
		定額法 定率法 原価法 低価法 持分法 平均法 先出法 直接法 間接法 国内法 国際法 特別法 一般法 準拠法 実体法 手続法 判例法 慣習法 強行法 日本法 外国法`)
	// unbound are names that say only what kind of law is meant.
	unbound     = wordsOf("法 令 則 規 法律 政令 省令 府令 本法 当法 新法 現行法 該法 本令 新令")
	sameAct     = wordsOf("同法 同法律")
	sameOrder   = wordsOf("同令 同政令 同省令 同府令")
	sameRule    = wordsOf("同規則 同則")
	amendments  = wordsOf("改正法 関連法 改正法律 改正する法律 改正する政令 改正する省令 改正政令 改正省令 改正令 改正規則")
	phraseTails = wordsOf("法律 政令 省令 府令 規則 措置法 特例法 通則法")
	// joiners hold the words of a title together, and doubtful are those that seldom precede one.
	joiners  = wordsOf("の に を と び びに な する ための のための するための に関する における に係る に伴う による に対する を定める との への からの 等の")
	doubtful = wordsOf("の 保有する における に係る に伴う に対する に関する")

	otherEndings = []struct {
		Kind
		words
	}{
		{Bylaw, wordsOf("条例 条例施行規則 県規則 市規則 都規則 区規則 町規則 村規則")},
		{Circular, wordsOf("通達 告示 通知 指針 ガイドライン 要綱 要領 基準 訓令 基通")},
		{Foreign, wordsOf("条約 議定書 憲章 人権規約 自由権規約 社会権規約 宣言 GDPR CISG")},
		{Document, wordsOf("契約 契約書 規約 約款 定款 規程 細則 内規 協定 協定書 協約 覚書 合意書 誓約書 会則 学則 社則 就業規則 本規則 当規則 本則 条項 特約 別紙 ポリシー")},
	}
)

// maxName bounds every look backwards for a name that is not in the catalog, in bytes.
const maxName = 60 * wide

// mention is a source as the text names it.
type mention struct {
	Source
	start int
}

// wordStart returns where the word that ends at an offset begins.
func (s *scanner) wordStart(end int) int {
	start := end
	for start > s.floor && end-start < maxName && (start == end || !s.parted(start)) {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !inWord(r) {
			break
		}
		start -= size
	}
	return start
}

func (s *scanner) parted(at int) bool { return s.gaps[at] != noGap && s.gaps[at] != wrap }

// wordBefore returns what is joined to the front of a name that begins at an offset.
func (s *scanner) wordBefore(start int) string {
	if s.parted(start) {
		return ""
	}
	return s.text[s.wordStart(start):start]
}

// runningText reports whether a word before a name is no part of it.
func runningText(word string) bool {
	if word = word[:len(word)-formerMarks.ends(word)]; word == "" || adverbs.ends(word) > 0 {
		return true
	}
	if adverbial.ends(word) > 0 && notAdverbial.ends(word) == 0 && utf8.RuneCountInString(word) > 2 {
		return true
	}
	for size := particles.ends(word); size > 0; size = particles.ends(word) {
		word = word[:len(word)-size]
	}
	// What is left of a date, or a law that is followed by 上 or 等.
	return word == "" || adverbs.has(word) || word == "年" || word == "日" || word == "年度"
}

// nameEndingAt reads the name that ends at an offset. cited says that a provision follows, which
// makes a name of what would otherwise be an ordinary word.
func (s *scanner) nameEndingAt(end int, cited bool) (m mention, ok bool) {
	if m, ok = s.knownName(end, cited); !ok {
		if m, ok = s.unknownName(end, cited); !ok {
			return m, false
		}
	}
	return s.qualified(m), true
}

// qualified takes in the words before a name that make it a former text or another country's law.
func (s *scanner) qualified(m mention) mention {
	before := s.text[:m.start]
	if size := formerMarks.ends(before); size > 0 && m.Kind <= Amending && s.gaps[m.start] < line {
		m.Kind, m.start = Former, m.start-size
	} else if foreignMarks.ends(strings.TrimSuffix(before, "の")) > 0 && s.gaps[m.start] < line && m.Kind <= Perhaps {
		m.Kind, m.start = Foreign, s.wordStart(len(strings.TrimSuffix(before, "の")))
	}
	return m
}

// knownName reads a name that the catalog or the text so far explains.
func (s *scanner) knownName(end int, cited bool) (mention, bool) {
	text := s.text[:end]
	size := s.names.endingAt(text)
	m := mention{Source{Kind: Statute, Name: text[end-size:], Known: true}, end - size}
	if defined, n := s.definedAt(end); n >= size && n > 0 {
		m = mention{defined, end - n}
	} else if suffix := subordinates.ends(text); suffix > 0 {
		// 労基法施行規則 and 同法施行令 are in no catalog.
		if parent, ok := s.parent(end - suffix); ok && parent.start < m.start && (!parent.Phrase || size <= len(parent.Tail)+suffix) {
			parent.Name, parent.Number = parent.Name+text[end-suffix:], ""
			return parent, true
		}
	}
	if same, ok := s.anaphor(end, cited); ok && same.start <= m.start {
		return same, true
	}
	name, word := text[m.start:], s.wordBefore(m.start)
	switch {
	case name == "" || !runningText(word) && foreignMarks.ends(word) == 0:
		return m, false
	case len(name) <= 2*wide && !strings.HasSuffix(name, "法") && s.defined[name].Name == "":
		// 民, 会社 and 法令 are abbreviations only right before a number.
		return m, cited && (len(name) > wide || !law.IsHiragana(last(text[:m.start])) || !strings.HasPrefix(s.text[end:], "第"))
	case m.Known && phraseTails.ends(name) > 0 && (strings.ContainsFunc(name, law.IsHiragana) || phraseTails.has(name)) && !s.parted(m.start):
		joiner := doubtful.ends(text[:m.start])
		if joiner > 0 && formerMarks.ends(text[:m.start]) == 0 && (strings.HasSuffix(text[:m.start], "する") || !runningText(s.wordBefore(m.start-joiner))) {
			start := s.phraseStart(m.start)
			m = mention{Source{Kind: Statute, Name: text[start:], Tail: name, Phrase: true}, start}
		}
	}
	return m, true
}

// parent reads the Act whose name, or 同, or nothing at all, stands before 施行令 or 施行規則.
func (s *scanner) parent(end int) (mention, bool) {
	if subordinates.ends(s.text[:end]) > 0 {
		return mention{}, false
	}
	if m, ok := s.knownName(end, false); ok {
		return m, true
	}
	start := end - len(s.wordBefore(end))
	if word := s.text[start:end]; word == "同" || word == "法" {
		return mention{s.act, start}, true
	} else if runningText(word) {
		return mention{s.act, end}, true
	}
	return mention{}, false
}

// anaphor reads 同法, 同令, 同規則 and the 同 of 同709条.
func (s *scanner) anaphor(end int, cited bool) (mention, bool) {
	text := s.text[:end]
	var m mention
	if size := sameAct.ends(text); size > 0 {
		m = mention{s.act, end - size}
	} else if size = sameOrder.ends(text); size > 0 {
		m = mention{s.order, end - size}
	} else if size = sameRule.ends(text); size > 0 {
		m = mention{s.rule, end - size}
	} else if cited && strings.HasSuffix(text, "同") {
		m = mention{s.latest, end - wide}
	} else {
		return m, false
	}
	return m, s.parted(m.start) || !strings.ContainsRune("共協合混", last(text[:m.start]))
}

// definedAt finds the longest of the text's own short names that ends at an offset.
func (s *scanner) definedAt(end int) (source Source, size int) {
	for n := 1; n <= min(s.longestDefined, end); n++ {
		if utf8.RuneStart(s.text[end-n]) {
			if d, ok := s.defined[s.text[end-n:end]]; ok {
				source, size = d, n
			}
		}
	}
	return source, size
}

// unknownName makes the best guess at a name that nothing explains.
func (s *scanner) unknownName(end int, cited bool) (mention, bool) {
	start := s.wordStart(end)
	for size := adverbs.starts(s.text[start:end]); size > 0 && end-start-size > 2*wide; size = adverbs.starts(s.text[start:end]) {
		start += size
	}
	word := s.text[start:end]
	if phraseTails.ends(word) > 0 && !s.parted(start) && (strings.HasSuffix(s.text[:start], "する") || strings.HasSuffix(s.text[:start], "定める")) {
		start = s.phraseStart(start)
	}
	m := mention{Source{Name: s.text[start:end]}, start}
	for _, other := range otherEndings {
		if other.ends(word) > 0 {
			m.Kind = other.Kind
			return m, cited || strings.HasSuffix(word, "規則") || strings.HasPrefix(s.text[end:], "（")
		}
	}
	isRule := strings.HasSuffix(word, "規則")
	switch {
	case lawEndings.ends(word) == 0 && !isRule:
		return m, false
	case amendments.ends(m.Name) > 0:
		m.Kind = Amending
	case strings.HasPrefix(m.Name, "旧") || strings.HasPrefix(m.Name, "改正前"):
		m.Kind = Former
	case m.Name == "規則":
		m.Kind = Document
		return m, cited
	case unbound.has(m.Name):
		return m, cited
	case !cited && (len(m.Name) < 3*wide || notLaws.ends(word) > 0):
		return m, false
	case foreignMarks.starts(word) > 0 && s.names.endingAt(word) > 0:
		m.Kind = Foreign
	case isRule && subordinates.ends(word) == 0:
		m.Kind = Perhaps
	default:
		m.Kind = Statute
		stem := m.Name[:len(m.Name)-subordinates.ends(m.Name)]
		if size := s.names.endingAt(m.Name); size > wide {
			m.Tail = m.Name[len(m.Name)-size:]
		} else if size = s.names.endingAt(stem); size > wide {
			m.Tail = m.Name[len(stem)-size:]
		}
	}
	return m, true
}

// phraseStart goes back from an offset in a title such as …の…に関する法律 for as long as the words are
// joined as those of titles are.
func (s *scanner) phraseStart(start int) int {
	for end := start; end-start < maxName && !s.parted(start); {
		kana := start
		for kana > s.floor && start-kana < 6*wide && law.IsHiragana(last(s.text[:kana])) {
			kana -= wide
		}
		link := s.text[kana:start]
		if !joiners.has(link) && joiners.ends(s.text[:start]) <= len(link) {
			break
		}
		word := s.wordBefore(kana)
		if word == "" || adverbs.has(word) && link != "する" {
			break
		}
		start = kana - len(word)
	}
	return start
}
