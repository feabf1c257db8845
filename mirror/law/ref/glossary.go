package ref

import (
	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// definition is a name that a law gives to another: 以下「法」という, or a title with its law number.
type definition struct {
	name      string
	law       *Law
	doubt     Doubt
	scope     int  // 0, or the amending law's 附則 that it belongs to
	provision int  // where it stands
	local     bool // 以下この条において
	contested bool // a title that another law has too
	earlier   int  // the previous definition of the name, or -1
}

// glossary holds the definitions read so far.
type glossary struct {
	all    []definition
	names  suffixes // to an index into latest
	latest []int    // into all
	// fingerprint stands for the definitions that hold throughout the law.
	fingerprint uint64
}

func (g *glossary) add(d definition) {
	if g.names == nil {
		g.names = suffixes{}
	}
	slot := g.names.add(d.name, len(g.latest))
	if slot < 0 {
		slot, g.latest = len(g.latest), append(g.latest, -1)
	}
	d.earlier, g.latest[slot] = g.latest[slot], len(g.all)
	g.all = append(g.all, d)
	if !d.local && d.scope == 0 {
		g.fingerprint = xxh3.HashStringSeed(d.law.Num+d.law.ID, xxh3.HashStringSeed(d.name, g.fingerprint+uint64(d.doubt)))
	}
}

// endingAt returns the longest name in force in a provision that text ends with, and its size.
func (g *glossary) endingAt(text string, scope, provision int) (*definition, int) {
	for len(g.names) > 0 {
		slot, size, _, _ := g.names.longest(text)
		if size == 0 {
			break
		}
		for i := g.latest[slot]; i >= 0; i = g.all[i].earlier {
			d := &g.all[i]
			if d.local && d.provision != provision {
				continue
			}
			// Each amendment has its own 新法, 旧法 and 改正法, and means by a title the law of its own day.
			if d.scope == scope || d.scope == 0 && !d.contested && !phrase.Starts(d.name, "新", "旧", "改正") {
				return d, size
			}
		}
		text = text[len(text)-size+1:]
	}
	return nil, 0
}
