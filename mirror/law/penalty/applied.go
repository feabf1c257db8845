package penalty

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// foreignLink is a provision of another law that an offence names.
type foreignLink struct{ law, words string }

// linkAppliedLaws links the offences that name another law by a short name for "that law as this one applies
// it": 第六条において準用する銀行法（以下「準用銀行法」という。）. The duty is then the applying provision's.
func (t *Table) linkAppliedLaws(l *clause.Law) error {
	appliers := map[string][]target{}
	for _, o := range t.offences {
		for _, f := range o.foreign {
			appliers[f.law] = nil
		}
	}
	for i := 0; len(appliers) > 0 && i < len(l.Doc.Provisions) && !l.Doc.Provisions[i].InSuppl(); i++ {
		if err := findAppliers(l, i, appliers); err != nil {
			return err
		}
	}
	for _, o := range t.offences {
		for _, f := range o.foreign {
			for _, applier := range appliers[f.law] {
				applier.words = f.words
				o.links = append(o.links, link{target: applier})
			}
		}
	}
	return nil
}

// findAppliers adds the provisions by which the ith one defines any of the short names.
func findAppliers(l *clause.Law, i int, appliers map[string][]target) error {
	xml, err := l.Doc.XML(i)
	if err != nil || !phrase.Has(xml, "法」という") || !phrase.Has(xml, "準用する") {
		return err
	}
	clauses, err := l.Clauses(i)
	for _, c := range clauses {
		for _, s := range c.Sentences {
			for name := range appliers {
				if at := strings.Index(s.Text, "「"+name+"」という"); at >= 0 {
					appliers[name] = append(appliers[name], appliersBefore(l, s, max(phrase.Opening(s.Text[:at]), 0))...)
				}
			}
		}
	}
	return err
}

// appliersBefore returns the list in 第六条又は第七条において準用する銀行法, which ends at an offset.
func appliersBefore(l *clause.Law, s *clause.Sentence, end int) []target {
	var found []target
	citations := l.Citations(s, clause.Span{Start: phrase.Inside(s.Text[:end]), End: end})
	for i := range citations {
		c := &citations[i]
		if after := s.Text[c.ListEnd:end]; c.Own && appliesNext(after) && !phrase.Has(phrase.Plain(after), "第", "、") {
			found = append(found, readTarget(l, s, c))
		}
	}
	return found
}
