package index

import (
	"math/bits"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

const (
	widelyCited = 100 // laws that cite a law
	oftenCited  = 4   // the citedLevel of an article that eight provisions cite
)

// basicCodes are the 六法 and the general Acts of labour and tax law. Hundreds of special laws repeat
// their rules in the same words, and a question that names no special law means the general one.
var basicCodes = []string{
	"日本国憲法", "民法", "商法", "会社法", "刑法", "民事訴訟法", "刑事訴訟法",
	"労働基準法", "労働契約法", "国税通則法", "所得税法", "法人税法", "消費税法", "相続税法", "印紙税法",
}

// weigh notes a law's standing, whatever the query, and returns how much its articles are cited.
// Only Acts are looked up: they are a quarter of the laws, and nearly all that is widely cited.
func (v *View) weigh(l *viewLaw) (*mirror.Cited, error) {
	l.core = abbrev.IsBasic(l.id)
	if !l.act {
		return &uncited, nil
	}
	l.basic = l.core && slices.Contains(basicCodes, l.selection.Revision.Title)
	cited, err := v.store.Cited(l.id)
	if err == nil {
		l.citers = int32(cited.Laws)
	}
	return cited, err
}

var uncited mirror.Cited

func citedLevel(a mirror.CitedArticle) uint8 { return uint8(bits.Len(uint(a.Own + a.Others))) }

func (l *viewLaw) signals() (signals Signals) {
	if l.act {
		signals |= InAct
	}
	if l.core {
		signals |= CoreLaw
	}
	if l.basic {
		signals |= BasicCode
	}
	if l.citers >= widelyCited {
		signals |= CitedLaw
	}
	return signals
}

func (p *place) signals() (signals Signals) {
	if p.suppl {
		signals |= InSuppl
	}
	if p.cited >= oftenCited {
		signals |= CitedArticle
	}
	return signals
}
