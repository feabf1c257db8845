package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// namedLink is a link that an offence makes by a name which the law gives elsewhere. The name is that of an
// order (措置命令), or of another law as this one applies it (準用銀行法).
type namedLink struct {
	name, words string
	article     law.Num // of the other law
	isOrder     bool
}

// readNamedOrder notes the 措置命令 of 措置命令に違反したとき.
func (o *Offence) readNamedOrder(masked string) {
	before, _, found := strings.Cut(masked, "命令に違反")
	if run := ref.KanjiRun(before); found && run != "" {
		o.named = append(o.named, namedLink{name: run + "命令", words: run + "命令", isOrder: true})
	}
}

// linkNames finds where each name is given, and links the offences that use it.
func (t *Table) linkNames(l *clause.Law) error {
	meanings := map[string][]target{}
	for _, o := range t.offences {
		for _, n := range o.named {
			meanings[n.name] = nil
		}
	}
	for i := 0; len(meanings) > 0 && i < len(l.Doc.Provisions) && !l.Doc.Provisions[i].InSuppl(); i++ {
		if err := findNames(l, i, meanings); err != nil {
			return err
		}
	}
	applied := map[string][]application{}
	for name, candidates := range meanings {
		var err error
		if applied[name], err = applications(l, candidates, name); err != nil {
			return err
		}
	}
	for _, o := range t.offences {
		cites := len(o.links) > 0
		for _, n := range slices.DeleteFunc(o.named, func(n namedLink) bool { return n.isOrder && cites }) {
			targets := meanings[n.name]
			if !n.isOrder {
				targets = appliers(applied[n.name], n.article)
			}
			for _, meant := range targets {
				meant.words = n.words
				o.links = append(o.links, link{target: meant, isOrder: n.isOrder})
			}
		}
		o.named = nil
	}
	return nil
}

// findNames adds the provisions for which the ith one gives any of the names.
func findNames(l *clause.Law, i int, meanings map[string][]target) error {
	xml, err := l.Doc.XML(i)
	if err != nil || !phrase.Has(xml, "法」という", "命令」という") {
		return err
	}
	clauses, err := l.Clauses(i)
	for _, c := range clauses {
		for _, s := range c.Sentences {
			for name := range meanings {
				if at := strings.Index(s.Text, "「"+name+"」という"); at >= 0 {
					meanings[name] = append(meanings[name], namedBefore(l, s, max(phrase.Opening(s.Text[:at]), 0))...)
				}
			}
		}
	}
	return err
}

// namedBefore returns the list in 第六条又は第七条において準用する銀行法 or 前項の規定による命令, which ends at an offset.
func namedBefore(l *clause.Law, s *clause.Sentence, end int) []target {
	var found []target
	citations := l.Citations(s, clause.Span{Start: phrase.Inside(s.Text[:end]), End: end})
	for i := range citations {
		c := &citations[i]
		after := s.Text[c.ListEnd:end]
		if c.Own && (appliesNext(after) || strings.HasSuffix(after, "命令")) && !phrase.Has(phrase.Plain(after), "第", "、") {
			found = append(found, readTarget(l, s, c))
		}
	}
	return found
}
