package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// mention is a law named in the text.
type mention struct {
	law      *Law
	name     string
	start    int
	doubt    Doubt
	relative bool  // 同法
	ref      int32 // 1 + the reference to the whole law that a chain after it takes over, or 0
}

// unknown stands for a law of which not even the number is known.
var unknown = &Law{}

// lawEndingAt returns the law whose name text ends with, if it is one that the catalog or this law knows.
func (r *reader) lawEndingAt(text string) (mention, bool) {
	m := mention{}
	d, size := r.names.endingAt(text, r.scope(r.place.Suppl), r.index)
	if d != nil {
		m.law, m.doubt = d.law, d.doubt
	}
	if l, n := r.longerTitle(text, size); n > size {
		m.law, m.doubt, size = l, None, n
		if l == nil || r.laterThanText(l) || continuesTitle(text[:len(text)-n], text[len(text)-n:]) {
			m.law, m.doubt = unknown, UnknownLaw
		}
	}
	if n := r.ownTitle(text, d); n > 0 && n >= size {
		m.law, m.doubt, size = r.self, None, n
	}
	if size == 0 || !StartsWord(text[:len(text)-size]) {
		m, size = r.anaphor(text)
		if size == 0 {
			return m, false
		}
	}
	m.start = len(text) - size
	m.name = text[m.start:]
	r.settle(&m, text[:m.start])
	return m, true
}

// continuesTitle reports whether the words before a known title read as the start of a longer one, as
// 行政機関の保有する does before 個人情報の保護に関する法律.
func continuesTitle(before, title string) bool {
	if rest, ok := strings.CutSuffix(before, "・"); ok {
		return KanjiRun(rest) != "" && !phrase.Ends(rest, "法", "法律", "令", "規則", "条", "項", "号")
	}
	rest, ok := strings.CutSuffix(before, "する")
	verb := KanjiRun(rest)
	return ok && strings.Contains(title, "に関する") && strings.HasSuffix(rest, "の"+verb) && !phrase.Ends(verb, "準用", "適用", "規定", "引用")
}

// ownTitle returns the size of this law's title if text ends with it and means this law, not a
// predecessor or successor of the same title: after 改正後の, or in a 附則 that does not itself give the
// title to another law by definition d. Orders that accompany amendments share their titles too freely.
func (r *reader) ownTitle(text string, d *definition) int {
	title := citedAs(r.self.Title)
	before, ends := strings.CutSuffix(text, title)
	switch {
	case !ends || strings.Contains(title, "一部を改正する"):
	case strings.HasSuffix(before, "改正後の"),
		r.amends(r.place.Suppl) && (d == nil || d.scope == 0),
		r.place.Suppl > 0 && d != nil && r.doc.Provisions[d.provision].Kind == law.Enactment:
		return len(title)
	}
	return 0
}

// longerTitle asks the catalog, unless the short name found is plainly the whole name.
func (r *reader) longerTitle(text string, short int) (*Law, int) {
	if short > 0 && short <= 2*wide {
		if c, _ := lastRune(text[:len(text)-short]); short == len(text) || short == wide && !law.IsKanji(c) && !law.IsKatakana(c) {
			return nil, 0
		}
	}
	return r.catalog.EndingAt(text)
}

// anaphor reads the names that only their context explains: 同法, 同法施行令, and 法 in a 施行令.
func (r *reader) anaphor(text string) (m mention, size int) {
	size = phrase.SuffixSize(text, "同法", "同令", "同規則", "同省令", "同政令", "同府令", "同法施行令", "同法施行規則")
	if size > 0 {
		name := text[len(text)-size:]
		if phrase.Ends(text[:len(text)-size], "共", "協", "合") {
			return m, 0
		}
		if !strings.HasPrefix(name, "同法") {
			m = r.sameLaw(orderSlot)
		} else if m = r.sameLaw(actSlot); name != "同法" && m.doubt == None {
			m.law = r.titled(citedAs(m.law.Title) + name[len("同法"):])
		}
		m.relative, m.ref = true, 0
		return m, size
	}
	size = phrase.SuffixSize(text, "法", "令")
	if size > 0 && StartsWord(text[:len(text)-size]) {
		if l := r.parent(text[len(text)-size:]); l != nil {
			return mention{law: l}, size
		}
	}
	return m, 0
}

// StartsWord reports whether a name may begin after these words. It may not in the middle of a
// longer one: 失業保険法 is not 保険法.
func StartsWord(before string) bool {
	c, _ := lastRune(before)
	if law.IsKatakana(c) {
		return strings.ContainsRune("ノハニヲテシルトモガキリクスバビ", c)
	}
	return !law.IsKanji(c) || phrase.Ends(before, "当該", "その他", "其ノ他", "中", "及", "又", "並", "乃至", "以下", "場合", "の際", "の間", "以後", "現在", "当時", "とも", "後", "其他")
}

// settle notes what the words before a name say about the version meant.
func (r *reader) settle(m *mention, before string) {
	switch {
	case m.law.ID == "" && m.doubt == None:
		m.doubt = UnknownLaw
	case m.law.ID == r.self.ID:
		m.law = r.self
	}
	if formerText(before) {
		m.doubt = FormerText
	} else if phrase.Ends(before, "沖縄の") {
		m.doubt = UnknownLaw
	}
}

func formerText(before string) bool {
	return phrase.Ends(before, "改正前の", "廃止前の", "従前の", "改正前ノ", "従前ノ", "旧", "効力を有するものとされる", "効力を有するものとされた",
		"効力を有することとされる", "効力を有することとされた", "例によることとされる", "例によるものとされた", "廃止された", "失効前の", "改正前における")
}

// laterThanText reports whether a law is younger than the amendment whose 附則 names it, which must
// then mean a predecessor of the same title.
func (r *reader) laterThanText(l *Law) bool {
	return r.amends(r.place.Suppl) && Year(l.Num) > Year(r.doc.Suppls[r.place.Suppl-1].AmendLawNum)+1
}

// Year returns the year in which a law number was given, or 0.
func Year(number string) int {
	for _, era := range [...]struct {
		name   string
		before int
	}{{"平成", 1988}, {"昭和", 1925}, {"令和", 2018}, {"大正", 1911}, {"明治", 1867}} {
		if rest, ok := strings.CutPrefix(number, era.name); ok {
			n, size := law.ScanNumber(rest)
			if all := numerals(rest); all > size { // a 附則 writes 一二 for 十二
				n, _ = law.ScanNumber(law.Arabic(rest[:all]))
			}
			return era.before + max(n, 1)
		}
	}
	return 0
}

// remember makes a law that is named up to an offset the latest one.
func (r *reader) remember(m mention, end int) {
	slot := orderSlot
	if phrase.Ends(m.name, "法", "法律") || strings.Contains(m.law.Num, "法律") {
		slot = actSlot
	}
	f := r.top()
	r.memory.note(slot, len(r.mentions))
	f.law, f.lawEnd = r.memory[slot].main, end
	r.mentions = append(r.mentions, m)
	if end > m.start {
		r.Mentions = append(r.Mentions, Mention{r.node, m.start, end, m.law, m.doubt})
	}
}

// bareName notes a law that is named without an article, because 同法 or a definition may follow.
func (r *reader) bareName(end int) {
	after := r.text[end:]
	if c := firstRune(after); law.IsKanji(c) && !strings.ContainsRune("及又若並中等上", c) || c == '（' && ScanLawNumber(after[wide:]) > 0 {
		return
	}
	text := r.text[:end]
	if phrase.Ends(text, "方法", "法令", "この法律", "附則") || strings.HasSuffix(text, "例") {
		return
	}
	m, found := r.lawEndingAt(text)
	if !found {
		name := KanjiRun(text)
		if !phrase.Ends(text, "する法律", "する政令", "する省令", "定める政令", "定める省令", "施行令", "施行規則") && (len(name) < 3*wide || !strings.HasSuffix(name, "法")) {
			return
		}
		m = mention{law: &Law{Title: name}, name: name, start: end - len(name), doubt: UnknownLaw}
		r.settle(&m, text[:m.start])
	}
	if m.relative || found && r.place.Kind == law.Enactment {
		r.citeWhole(&m, end)
	}
	r.remember(m, end)
	r.defineByMeaning(r.top())
}

func (r *reader) citeWhole(m *mention, end int) {
	ref := r.newReference(m.start, end)
	ref.Form, ref.Name, ref.Law, ref.Doubt = External, m.name, m.law, m.doubt
	if m.relative {
		ref.Form = Relative
	}
	r.References = append(r.References, ref)
	m.ref = ref.list + 1
}

func (r *reader) wordsOfAnother() bool { return r.wording || r.top().quote > 0 }

// define reads （以下「法」という。）, whose quotation opens at an offset.
func (r *reader) define(name string, at int) {
	f := r.top()
	if f.open != '（' || name == "" || len(name) > maxName || r.wordsOfAnother() {
		return
	}
	d := definition{name: name, law: unknown, doubt: UnknownLaw, scope: r.scope(r.place.Suppl), provision: r.index}
	if f.hostLaw >= 0 {
		d.law, d.doubt = r.mentions[f.hostLaw].law, r.mentions[f.hostLaw].doubt
	} else if !phrase.Ends(name, "法", "令", "規則") || strings.HasSuffix(name, "方法") {
		return
	}
	if strings.HasPrefix(name, "旧") {
		d.doubt = FormerText
	}
	d.local = phrase.Ends(strings.TrimSuffix(r.text[:at], "単に"), "以下この条において", "以下この項において", "以下この号において")
	r.names.add(d)
}

// defineByMeaning reads 「法」とは、民法をいう, and the item 法　民法をいう.
func (r *reader) defineByMeaning(f *frame) {
	if !strings.HasPrefix(r.text[f.lawEnd:], "をいう") || r.wordsOfAnother() {
		return
	}
	m := r.mentions[f.law]
	name := r.term
	if before := strings.TrimSuffix(r.text[:m.start], "、"); strings.HasSuffix(before, "」とは") && strings.Contains(before, "「") {
		name = before[strings.LastIndex(before, "「")+wide : len(before)-len("」とは")]
	} else if m.start > 0 && !phrase.Ends(name, "法", "令", "規則") {
		return
	}
	if name != "" && len(name) <= maxName {
		if strings.HasPrefix(name, "旧") {
			m.doubt = FormerText
		}
		r.names.add(definition{name: name, law: m.law, doubt: m.doubt, scope: r.scope(r.place.Suppl), provision: r.index})
	}
}
