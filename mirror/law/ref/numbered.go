package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// numberedLaw reads 民法（明治二十九年法律第八十九号） at its bracket.
func (r *reader) numberedLaw(at int, number string) {
	text := r.text[:at]
	m, found := r.lawEndingAt(text)
	l := r.byNumber(number)
	if l != nil && found && m.law.ID == l.ID {
		m.doubt = None
		r.settle(&m, text[:m.start])
	} else {
		namesake := ""
		if found && !m.relative && m.name == citedAs(m.law.Title) {
			namesake = m.name
		}
		m = r.namedByNumber(text, number, l, namesake)
		r.defineTitle(text, m)
	}
	end := at + wide + len(number)
	r.citeWhole(&m, end+phrase.PrefixSize(r.text[end:], "）"))
	r.remember(m, at)
}

// namedByNumber returns the mention of a law that only its number identifies. l is nil if the catalog
// lacks it, and namesake is the title of another law that the text ends with, or "".
func (r *reader) namedByNumber(text, number string, l *Law, namesake string) mention {
	m := mention{law: l, name: KanjiRun(text)}
	if l == nil {
		m.name = r.guessTitle(text)
		if len(namesake) > len(m.name) {
			m.name = namesake
		}
		m.law = &Law{Num: number, Title: m.name}
	} else if title := citedAs(l.Title); strings.HasSuffix(text, title) {
		m.name = title
	}
	m.start = len(text) - len(m.name)
	r.settle(&m, text[:m.start])
	if strings.HasPrefix(m.name, "旧") && !strings.HasPrefix(m.law.Title, "旧") {
		m.doubt = FormerText
	}
	return m
}

// defineTitle lets later mentions leave out the number of a law whose title the text ends with. Where only
// the tail of the title is known, the name takes in the word before it: 保有する個人情報の保護に関する法律.
func (r *reader) defineTitle(text string, m mention) {
	if len(m.name) <= wide || strings.HasPrefix(m.name, "同") || r.wordsOfAnother() || isWesternYear(m.law.Num) {
		return
	}
	d := definition{name: m.name, law: m.law, scope: r.scope(r.place.Suppl), provision: r.index}
	other, size := r.catalog.EndingAt(m.name)
	d.contested = size == len(m.name) && (other == nil || other.ID != m.law.ID)
	if joint := phrase.SuffixSize(text[:m.start], "する", "定める", "ための", "伴う", "係る"); joint > 0 {
		if !d.contested {
			return
		}
		before := text[:m.start-joint]
		before = phrase.TrimEnd(before, "に", "を", "の")
		d.name, d.contested = text[len(before)-len(KanjiRun(before)):], false
	}
	if strings.HasPrefix(m.name, "旧") {
		d.doubt = m.doubt
	}
	r.names.add(d)
}

// byNumber looks a law up. Texts also write a joint ordinance's 総理府・大蔵省令 as 総理府令・大蔵省令.
func (r *reader) byNumber(number string) *Law {
	l := r.catalog.ByNumber(number)
	if l == nil && strings.Contains(number, "令・") {
		return r.catalog.ByNumber(strings.ReplaceAll(number, "令・", "・"))
	}
	return l
}

// guessTitle returns the name of an unknown law. Where a title is a phrase, it is taken to reach
// back to the last punctuation or citation.
func (r *reader) guessTitle(text string) string {
	run := KanjiRun(text)
	if !phrase.Ends(text[:len(text)-len(run)], "する", "定める") || len(run) > 2*wide {
		return run
	}
	f := r.top()
	start := max(min(max(f.tail, f.lawEnd), len(text)), len(text)-2*maxName, 0)
	if i := strings.LastIndexAny(text[start:], "、。（）「」　"); i >= 0 {
		start += i + wide
	} else if start > 0 && start != f.tail {
		return run
	}
	link, _ := Connector(text[start:])
	return text[start+link+phrase.PrefixSize(text[start+link:], "の規定により", "に規定する", "において準用する"):]
}

// lawNumber reads a law number that stands for its law, so that its 第N号 is not taken for an item.
func (r *reader) lawNumber(at int) int {
	size := ScanLawNumber(r.text[at:])
	if size == 0 {
		return 0
	}
	number := r.text[at : at+size]
	m := mention{law: r.byNumber(number), name: number, start: at}
	if m.law == nil {
		m.law = &Law{Num: number}
	}
	r.settle(&m, r.text[:at])
	r.citeWhole(&m, at+size)
	r.remember(m, at+size)
	return at + size
}
