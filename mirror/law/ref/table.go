package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

func (r *reader) walkTable(table *law.Node) {
	if len(table.Children) == 0 {
		return
	}
	outer, before := r.setting, r.memory
	r.inTable = true
	// A 読替え table has the provision to be read, the words in it, and the words to read instead.
	r.rereads = phrase.Has(r.lead, "読替え", "字句", "読み替える") || phrase.Has(table.Children[0].Text(), "字句", "読み替え")
	if r.rereads && r.borrowed == None {
		r.borrowRereadLaw(table.Children[0])
	}
	for _, row := range table.Children {
		above := r.memory
		for i, cell := range row.Children {
			r.wording = outer.wording || r.rereads && len(row.Children)-i <= 2
			r.original = len(row.Children)-i == 2
			r.walkCell(cell)
		}
		r.memory = above.after(r.memory, earlierItem)
	}
	r.setting, r.memory = outer, before
}

func (r *reader) walkCell(cell *law.Node) {
	kept, first := r.memory, len(r.References)
	if r.wording {
		r.memory = blank
		r.walk(cell)
		r.memory = kept
		return
	}
	r.text = ""
	r.walk(cell)
	if r.text != "" { // an empty cell continues the one above
		r.row = -1
		if len(r.References) > first && r.frames[0].tail == len(r.text) {
			r.row = int(r.frames[0].last)
		}
	}
}

// borrowRereadLaw finds whose provisions the first column of a 読替え table lists: the law that its
// heading or the sentence above names, or else the only one that is being applied.
func (r *reader) borrowRereadLaw(header *law.Node) {
	r.borrowed = Quoted
	if len(header.Children) != 3 {
		return
	}
	heading := header.Children[0].Text()
	heading = heading[phrase.PrefixSize(heading, "読み替える", "読み替えられる", "読替えに係る"):]
	_, listed, _ := strings.Cut(r.lead, "欄に掲げる")
	for _, words := range [...]string{heading, listed} {
		name, _, ok := strings.Cut(words, "の規定")
		if !ok || name == "これら" || phrase.Has(name, "、", "字句") || law.ScanChain(name, law.Statute).Size > 0 {
			continue
		}
		if phrase.Starts(name, "この") && len(name) <= 4*wide {
			r.borrow(mention{law: r.self})
		} else if m, found := r.lawEndingAt(name); found && (m.start == 0 || m.doubt != None) {
			r.borrow(m)
		} else if words == heading && phrase.Ends(name, "法", "令", "規則", "法律") {
			r.borrowed = UnknownLaw
		} else if !phrase.Ends(name, "法", "令", "規則", "法律") {
			continue
		}
		return
	}
	if applied := r.appliedLaw(); applied != nil && !r.amends(r.place.Suppl) {
		r.borrow(mention{law: applied.Law, doubt: applied.Doubt})
	} else if m, ok := r.onlyLaw(); ok && r.lead != "" && !r.amends(r.place.Suppl) {
		r.borrow(m)
	}
}

// onlyLaw returns the law that the paragraph speaks of, if that is one: this law when it names none.
func (r *reader) onlyLaw() (mention, bool) {
	named := r.mentions[r.leadMentions:]
	if len(named) == 0 {
		return mention{law: r.self}, r.leadMentions == 0 && r.rank == Act || strings.Contains(r.lead, "適用については")
	}
	for _, m := range named {
		if m.law != named[0].law || m.doubt != named[0].doubt {
			return m, false
		}
	}
	return named[0], strings.Contains(r.lead, "技術的読替え")
}

// appliedLaw returns a reference to the one law whose provisions the paragraph applies, or nil.
func (r *reader) appliedLaw() *Reference {
	var applied *Reference
	for i := r.leadStart; i < len(r.References); i++ {
		ref := &r.References[i]
		after := ref.Sentence[r.References[ref.list].listEnd:]
		if ref.depth > 0 || ref.Relation != Applies && !phrase.Starts(after, "の規定の適用", "の規定を適用", "の規定を準用") {
			continue
		}
		if applied != nil && (applied.Law != ref.Law || applied.Doubt != ref.Doubt) {
			return nil
		}
		applied = ref
	}
	return applied
}
