package law

import (
	"slices"
	"strings"
)

var appendixWords = []string{"別表", "様式", "別記", "別図", "付録", "附録", "別紙", "書式", "付表", "附表", "別添", "付図", "附図"}

// NamesAppendix reports whether s looks like the title of an appendix.
func NamesAppendix(s string) bool {
	return slices.ContainsFunc(appendixWords, func(word string) bool { return strings.Contains(s, word) })
}

// appendixKey lets 別表第一, 別表第１ and 別表1 meet.
func appendixKey(title string) string {
	return strings.ReplaceAll(Arabic(NameKey(title)), "第", "")
}

// FindAppendices returns the indices of the appendices that have that printed title, and of all the
// appendices that it looked at: those of the nth 附則, or for 0 the law's own. A title may go on after
// a space or a bracket, as 別表第一　課税物件表 does, but 別表第一 never finds 別表第一の二.
func (d *Document) FindAppendices(title string, suppl int) (matches, all []int, err error) {
	key := appendixKey(title)
	for i, p := range d.Provisions {
		if p.Kind != Appendix || p.Suppl != suppl {
			continue
		}
		node, err := d.Node(i)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, i)
		caption := Caption(node)
		for end, r := range caption + " " {
			if strings.ContainsRune(" 　（(〔［", r) && appendixKey(caption[:end]) == key {
				matches = append(matches, i)
				break
			}
		}
	}
	return matches, all, nil
}
