package ref

// memory holds what 同法, 同令, 同条, 同項 and 同号 would mean: indexes into the mentions for the
// first two, and into the references for the rest.
type memory [5]antecedent

const (
	actSlot = iota
	orderSlot
	articleSlot
	paragraphSlot
	itemSlot
)

func slotOf(level Level) int { return articleSlot + int(level-ArticleLevel) }

// antecedent is the latest of its kind in the main line of the text, and any later one in an aside
// that has ended. Either may be -1.
type antecedent struct {
	main, aside int32
	bracketed   bool // the aside was in brackets, not an earlier item or row
}

var blank = memory{{-1, -1, false}, {-1, -1, false}, {-1, -1, false}, {-1, -1, false}, {-1, -1, false}}

func (a antecedent) latest() int32 {
	if a.aside >= 0 {
		return a.aside
	}
	return a.main
}

// after returns the memory once an aside has ended with the memory inner.
func (m memory) after(inner memory, bracketed bool) memory {
	for i := range m {
		if inner[i] != m[i] {
			m[i].aside, m[i].bracketed = inner[i].main, bracketed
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

// sameLaw returns what 同法 or 同令 means.
func (r *reader) sameLaw(slot int) mention {
	a := r.memory[slot]
	if a.latest() < 0 {
		return mention{law: unknown, doubt: NoAntecedent}
	}
	m := r.mentions[a.latest()]
	if a.main >= 0 && a.aside >= 0 {
		if other := r.mentions[a.main]; other.law != m.law || other.doubt != m.doubt {
			m.doubt = Ambiguous
		}
	}
	return m
}

// same points a reference at what 同条, 同項 or 同号 means.
func (r *reader) same(ref *Reference, level Level) {
	a := r.memory[slotOf(level)]
	if a.latest() < 0 {
		if ref.Doubt = NoAntecedent; ref.quoted {
			ref.Doubt = Quoted
		}
		return
	}
	ref.inherit(&r.References[a.latest()], level+1)
	if a.main >= 0 && a.aside >= 0 {
		other := Reference{Target: Target{Position: ref.Position}}
		if other.inherit(&r.References[a.main], level+1); other.Target != ref.Target || other.Doubt != ref.Doubt {
			ref.Doubt = Ambiguous
		}
	}
}

// inherit takes the law and all that lies above a level from another reference.
func (r *Reference) inherit(from *Reference, level Level) {
	r.Law, r.Name, r.Doubt = from.Law, from.Name, from.Doubt
	if r.Suppl == 0 {
		r.Suppl = from.Suppl
	}
	if level > ArticleLevel {
		r.Article, r.Appendix = from.Article, from.Appendix
	}
	if level > ParagraphLevel {
		r.Paragraph = from.Paragraph
	}
	if level > ItemLevel {
		r.Item = from.Item
	}
}
