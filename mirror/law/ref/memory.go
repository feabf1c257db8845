package ref

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// memory holds what 同法, 同令, 同章, 同条, 同項 and 同号 would mean: indexes into the mentions for the
// first two, and into the references for the rest.
type memory [7]antecedent

const (
	actSlot = iota
	orderSlot
	divisionSlot // and one for each level below it
)

func slotOf(level law.Level) int { return divisionSlot + int(level-law.DivisionLevel) }

// antecedent is the latest of its kind in the main line of the text, and any later one in an aside
// that has ended. Either may be -1.
type antecedent struct {
	main, aside int32
	kind        asideKind
}

type asideKind uint8

const (
	earlierItem asideKind = iota // or row
	inBrackets
	onCitation // 第五条（第十条において準用する場合を含む。）
)

var blank = func() (m memory) {
	for i := range m {
		m[i] = antecedent{main: -1, aside: -1}
	}
	return m
}()

func (a antecedent) latest() int32 {
	if a.aside >= 0 {
		return a.aside
	}
	return a.main
}

// after returns the memory once an aside has ended with the memory inner.
func (m memory) after(inner memory, kind asideKind) memory {
	for i := range m {
		if inner[i] != m[i] {
			m[i].aside, m[i].kind = inner[i].main, kind
			if inner[i].main == m[i].main {
				m[i].aside = inner[i].aside
			}
		}
	}
	return m
}

func (m *memory) note(slot, index int) {
	m[slot] = antecedent{main: int32(index), aside: -1} //nolint:gosec // fewer than the bytes of a law
}

// choose returns the antecedent meant, or -1, and any other that the wording allows. From inside
// brackets, drafters point to what stood in earlier ones. From outside, they do so half the time.
func (r *reader) choose(slot int) (meant, rival int32) {
	a := r.memory[slot]
	if a.main < 0 || a.aside < 0 || a.kind != earlierItem && r.top().open == '（' {
		return a.latest(), -1
	}
	if a.kind == onCitation {
		return a.main, -1
	}
	return a.main, a.aside
}

// sameLaw returns what 同法 or 同令 means.
func (r *reader) sameLaw(slot int) mention {
	meant, rival := r.choose(slot)
	if meant < 0 && r.wordsOfAnother() {
		return mention{law: unknown, doubt: Quoted}
	} else if meant < 0 {
		return mention{law: unknown, doubt: NoAntecedent}
	}
	m := r.mentions[meant]
	if rival >= 0 && (r.mentions[rival].law != m.law || r.mentions[rival].doubt != m.doubt) {
		m.doubt = Ambiguous
	}
	return m
}

// same points a reference at what 同条, 同項 or 同号 means.
func (r *reader) same(ref *Reference, level law.Level) {
	meant, rival := r.choose(slotOf(level))
	if meant < 0 {
		ref.Doubt = NoAntecedent
		if ref.InQuotation {
			ref.Doubt = Quoted
		}
		return
	}
	ref.inherit(&r.References[meant], level+1)
	if rival >= 0 {
		other := Reference{Target: Target{Address: law.Address{Place: law.Place{Num: ref.Num}, Paragraph: ref.Paragraph, Item: ref.Item}}}
		other.inherit(&r.References[rival], level+1)
		if other.Target != ref.Target || other.Doubt != ref.Doubt {
			ref.Doubt = Ambiguous
		}
	}
}

// inherit takes the law and all that lies above a level from another reference.
func (r *Reference) inherit(from *Reference, level law.Level) {
	r.Law, r.Name, r.Doubt = from.Law, from.Name, from.Doubt
	if r.Suppl == 0 {
		r.Suppl = from.Suppl
	}
	if level > law.ArticleLevel {
		r.Kind, r.Num, r.Title = from.Kind, from.Num, from.Title
	}
	if level > law.ParagraphLevel {
		r.Paragraph = from.Paragraph
	}
	if level > law.ItemLevel {
		r.Item = from.Item
	}
}
