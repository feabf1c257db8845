package ref

import (
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Law is a law as references know it.
type Law struct {
	ID, Num, Title string
	OtherNames     []string // former titles, and any abbreviations that the caller wants matched
}

// Rank orders laws by what may delegate to what.
type Rank uint8

// The ranks.
const (
	Act       Rank = iota // 法律 and the constitution
	Order                 // 政令, 勅令
	Ordinance             // 府省令, 規則
)

// Rank reads the law's rank from its number or, failing that, from its title.
func (l *Law) Rank() Rank {
	switch {
	case phrase.Has(l.Num, "法律", "憲法", "布告"), l.Num == "" && phrase.Ends(l.Title, "法", "法律"):
		return Act
	case phrase.Has(l.Num, "年政令", "勅令"):
		return Order
	}
	return Ordinance
}

// Catalog looks laws up. It returns the same pointer for the same law.
type Catalog interface {
	// ByNumber returns the law with that number, or nil.
	ByNumber(number string) *Law
	// EndingAt finds the longest name that text ends with, and returns its size in bytes, or 0. The
	// law is nil when several have that name.
	EndingAt(text string) (l *Law, size int)
}

// Laws is a Catalog in memory. It is safe for concurrent use.
type Laws struct {
	laws    []Law
	numbers map[string]*Law
	keys    func() map[string]*Law // by law.LawNumKey, which is slow and seldom needed
	names   suffixes
	named   []*Law // by the values in names; nil for a shared name
}

// NewLaws indexes the laws. A title wins over another law's other name.
func NewLaws(laws []Law) *Laws {
	c := &Laws{laws: laws, numbers: make(map[string]*Law, len(laws)), names: make(suffixes, 16*len(laws))}
	c.keys = sync.OnceValue(func() map[string]*Law {
		keys := make(map[string]*Law, len(c.numbers))
		for number, l := range c.numbers {
			key := law.LawNumKey(number)
			if _, shared := keys[key]; shared {
				l = nil
			}
			keys[key] = l
		}
		return keys
	})
	for i := range laws {
		l := &laws[i]
		if _, shared := c.numbers[l.Num]; shared {
			c.numbers[l.Num] = nil
		} else {
			c.numbers[l.Num] = l
		}
		c.name(l.Title, l, 0)
	}
	titles := len(c.named)
	for i := range laws {
		for _, name := range laws[i].OtherNames {
			c.name(name, &laws[i], titles)
		}
	}
	return c
}

// name adds a name, which yields to the first settled ones and is shared with any later one.
func (c *Laws) name(name string, l *Law, settled int) {
	name = citedAs(name)
	if name == "" {
		return
	}
	if old := c.names.add(name, len(c.named)); old < 0 {
		c.named = append(c.named, l)
	} else if old >= settled && c.named[old] != l {
		c.named[old] = nil
	}
}

// citedAs returns a title as other laws write it.
func citedAs(title string) string {
	title = strings.TrimSuffix(title, "　抄")
	if strings.HasSuffix(title, "）") {
		if inner := law.InnerTitle(title); inner != "" {
			return inner
		}
	}
	return title
}

// ByNumber implements Catalog.
func (c *Laws) ByNumber(number string) *Law {
	if l, ok := c.numbers[number]; ok || officialForm(number) {
		return l
	}
	return c.keys()[law.LawNumKey(number)]
}

// officialForm reports whether a law number is spelled as e-Gov's list would spell it.
func officialForm(number string) bool {
	serial := strings.LastIndex(number, "第") + wide
	if serial < wide || strings.ContainsAny(number, "0123456789０１２３４５６７８９月、號") {
		return false
	}
	_, size := law.ScanNumber(number[serial:])
	return number[serial+size:] == "号"
}

// EndingAt implements Catalog.
func (c *Laws) EndingAt(text string) (*Law, int) {
	value, size, _, _ := c.names.longest(text)
	if size == 0 {
		return nil, 0
	}
	return c.named[value], size
}

// Named returns the law with exactly that name, or nil.
func Named(c Catalog, name string) *Law {
	if l, size := c.EndingAt(name); size == len(name) {
		return l
	}
	return nil
}

// suffixes is a trie of names read backwards. A node is known by the hash of the path to it, so a
// step costs one probe. Its value is 1 more than that of the name that ends there, or 0.
type suffixes map[uint64]int32

func step(hash uint64, r rune) uint64 {
	r = law.FoldRune(r)
	if r >= 'ァ' && r <= 'ヶ' {
		r -= 'ァ' - 'ぁ'
	}
	hash = (hash + uint64(r) + 1) * 0x9E3779B97F4A7C15 //nolint:gosec // a hash
	return hash ^ hash>>29
}

// add gives a name a value unless it has one, and returns the one it had, or -1.
func (t suffixes) add(name string, value int) int {
	var hash uint64
	for name != "" {
		r, size := lastRune(name)
		hash, name = step(hash, r), name[:len(name)-size]
		t[hash] += 0
	}
	if t[hash] == 0 {
		t[hash] = int32(value + 1) //nolint:gosec // far fewer names
		return -1
	}
	return int(t[hash]) - 1
}

// longest finds the longest name that text ends with. It also returns the deepest node that it
// reached, and the one that it last tried.
func (t suffixes) longest(text string) (value, size int, reached, last uint64) {
	for end := len(text); end > 0; {
		r, n := lastRune(text[:end])
		last, end = step(last, r), end-n
		v, ok := t[last]
		if !ok {
			break
		}
		reached = last
		if v > 0 {
			value, size = int(v)-1, len(text)-end
		}
	}
	return value, size, reached, last
}
