package law

import (
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// OnlyAppendix is the title by which a law cites its 別表 when it has just one.
const OnlyAppendix = "別表"

var appendixWords = []string{"別表", "様式", "別記", "別図", "付録", "附録", "別紙", "書式", "付表", "附表", "別添", "付図", "附図"}

// NamesAppendix reports whether s looks like the title of an appendix.
func NamesAppendix(s string) bool {
	return slices.ContainsFunc(appendixWords, func(word string) bool { return strings.Contains(s, word) })
}

// titleBreaks are the characters at which an appendix's name ends and its subject begins.
const titleBreaks = " 　（(〔［"

// spacedTitle is an appendix's Caption with a space before the related articles. In their place a few laws
// have a subject without brackets, which would run on from the name.
func spacedTitle(appendix *Node) string {
	related := appendix.Child("RelatedArticleNum").Text()
	return strings.TrimSuffix(Caption(appendix), related) + " " + related
}

// AppendixName returns an appendix's printed name without what follows it: 別表第一.
func AppendixName(appendix *Node) string {
	name := strings.TrimSpace(spacedTitle(appendix))
	if end := strings.IndexAny(name, titleBreaks); end >= 0 {
		return name[:end]
	}
	return name
}

// ReadAddress is ParseAddress that also takes the printed title of any of the document's appendices,
// such as 図一　手錠.
func (d *Document) ReadAddress(typed string) (Address, error) {
	a, unreadable := ParseAddress(typed)
	if unreadable == nil {
		return a, nil
	}
	suppl, title := cutSuppl(Narrow(Typed(typed)))
	a = Address{Place: Place{Kind: Appendix, Suppl: suppl}, Title: title}
	_, err := d.Locate(a)
	if missing, ok := errors.AsType[*MissingError](err); ok {
		if missing.Miss != SeveralAppendices {
			return Address{}, unreadable
		}
		return a, nil
	}
	return a, err
}

// locateAppendix finds an appendix by its printed title. Of several, one with exactly that title wins.
func (d *Document) locateAppendix(a Address) (Found, *MissingError, error) {
	key := appendixKey(a.Title)
	var all, named, exact []int
	for i, p := range d.Provisions {
		if p.Kind != Appendix || p.Suppl != a.Suppl {
			continue
		}
		head, err := d.Head(i)
		if err != nil {
			return Found{}, nil, err
		}
		all = append(all, i)
		if title := spacedTitle(head); appendixKey(title) == key {
			exact = append(exact, i)
			named = append(named, i)
		} else if titleNames(title, key) {
			named = append(named, i)
		}
	}
	if len(exact) == 1 && strings.ContainsAny(a.Title, titleBreaks) {
		named = exact
	}
	switch len(named) {
	case 0:
		return Found{}, &MissingError{Miss: NoAppendix, Asked: a, Candidates: all}, nil
	case 1:
		return Found{Address: Address{Place: d.Provisions[named[0]].Place}, Index: named[0]}, nil, nil
	}
	return Found{}, &MissingError{Miss: SeveralAppendices, Asked: a, Candidates: named}, nil
}

// appendixKey lets 別表第一, 別表第１, 別表1 and 附則別表第一 meet.
func appendixKey(title string) string {
	return strings.ReplaceAll(Arabic(strings.TrimPrefix(NameKey(title), "附則")), "第", "")
}

// SameAppendix reports whether two names, such as 別表第一 and 別表第１, are of one appendix.
func SameAppendix(a, b string) bool { return a == b || appendixKey(a) == appendixKey(b) }

// titleNames reports whether a printed title begins with the name that has that key. It may go on after
// a space or a bracket, as 別表第一　課税物件表 does, but 別表第一の二 is not 別表第一.
func titleNames(title, key string) bool {
	for end, r := range title + " " {
		if !strings.ContainsRune(titleBreaks, r) {
			continue
		}
		if own := appendixKey(title[:end]); own == key || rangeNames(own, key) {
			return true
		}
	}
	return false
}

var (
	numberedAppendix = phrase.Pattern(`^(\D+?)(\d+(?:の\d+)*)(号?)((?:の\d+)*)$`)
	mergedAppendices = phrase.Pattern(`^(\D+?)(\d+(?:の\d+)*)(号?)((?:の\d+)*)(から|~|及び|・|、)\D*(\d+(?:の\d+)*)号?((?:の\d+)*)(?:まで)?(?:削除)?$`)
)

// rangeNames reports whether the key of a merged title, as deleted appendices have (別表第二から別表第四まで),
// takes in the key of one appendix.
func rangeNames(merged, key string) bool {
	ends := mergedAppendices().FindStringSubmatch(merged)
	if ends == nil {
		return false
	}
	one := numberedAppendix().FindStringSubmatch(key)
	if one == nil || one[1] != ends[1] || one[3] != ends[3] {
		return false
	}
	num := func(written string) Num { return Num(strings.ReplaceAll(written, "の", "_")) }
	first, last, asked := num(ends[2]+ends[4]), num(ends[6]+ends[7]), num(one[2]+one[4])
	isRange := ends[5] == "から" || ends[5] == "~"
	return asked == first || asked == last || isRange && (first+":"+last).Covers(asked)
}
