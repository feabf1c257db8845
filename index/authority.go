package index

import (
	"math/bits"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

const (
	widelyCited = 100 // laws that cite a law
	oftenCited  = 4   // the level of an article that eight provisions cite
)

// basicCodes are the 六法 and the general Acts of labour, tax and administrative law. Hundreds of
// special laws repeat their rules in the same words, and a question that names no special law means
// the general one.
var basicCodes = []string{
	"日本国憲法", "民法", "商法", "会社法", "刑法", "民事訴訟法", "刑事訴訟法",
	"労働基準法", "労働契約法", "国税通則法", "所得税法", "法人税法", "消費税法", "相続税法", "印紙税法",
	"行政手続法", "行政不服審査法", "行政事件訴訟法",
}

// weigh notes a law's standing, whatever the query. It returns the level of each cited article: the
// number of bits in the count of the provisions that cite it. Only Acts are looked up: they are a
// quarter of the laws, and nearly all that is widely cited.
func (v *View) weigh(l *viewLaw) (map[law.Num]uint8, error) {
	l.core = abbrev.IsBasic(l.id)
	if !l.act {
		return nil, nil
	}
	l.basic = l.core && slices.Contains(basicCodes, l.selection.Revision.Title)
	cited, err := v.store.Cited(l.id)
	if err != nil {
		return nil, err
	}
	l.citers = int32(cited.Laws)
	levels := make(map[law.Num]uint8, len(cited.Articles))
	for _, a := range cited.Articles {
		levels[a.Number] = uint8(bits.Len(uint(a.Own + a.Others)))
	}
	return levels, nil
}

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
