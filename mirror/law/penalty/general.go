package penalty

import (
	"regexp"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// general is a clause that punishes a kind of failure wherever the law requires the act: この法律の規定に
// よる公告…を怠ったとき.
type general struct {
	clause.Extent
	duties []*regexp.Regexp // the wording of a provision that requires such an act
}

// mustDo returns the pattern of a duty to do something.
func mustDo(verb string) string {
	return `(?:` + verb + `)[^。]{0,50}(?:なければ|ものとする|を要する)`
}

// subjects pair the act that a general clause names with the wording of the provisions that require it.
var subjects = []struct {
	word string
	duty func() *regexp.Regexp
}{
	{"登記", phrase.Pattern(mustDo("登記(?:を|の申請を)?し|登記を申請し"))},
	{"公告", phrase.Pattern(mustDo("公告を?し"))},
	{"通知", phrase.Pattern(mustDo("通知を?(?:し|発し)"))},
	{"催告", phrase.Pattern(mustDo("催告を?し"))},
	{"開示", phrase.Pattern(mustDo("開示を?し"))},
	{"公表", phrase.Pattern(mustDo("公表を?し"))},
	{"届出", phrase.Pattern(mustDo("届け出|届出をし"))},
	{"報告", phrase.Pattern(mustDo("報告を?し"))},
	{"認可", phrase.Pattern(`認可を(?:受け|得)(?:なければ|て)`)},
	{"承認", phrase.Pattern(`承認を(?:受け|得)(?:なければ|て)`)},
	{"許可", phrase.Pattern(`許可を(?:受け|得)(?:なければ|て)`)},
	{"備え", phrase.Pattern(mustDo("備え(?:て)?置|備え"))},
	{"閲覧", phrase.Pattern(`閲覧[^。]{0,30}(?:請求|求め)`)},
	{"調査", phrase.Pattern(`調査(?:を?する|させる)ことができる|調査(?:を?し|させ)なければ`)},
	{"検査", phrase.Pattern(`検査(?:を?する|させる)ことができる`)},
}

var (
	anyDuty      = phrase.Pattern(`なければならない|てはならない`)
	afterOwnName = phrase.Pattern(`^\x00*(?:(?:又は|若しくは|及び)[^、。]{1,60}?)?(?:の規定|に違反|により|による|に基づ[きい]|に定める|に規定する|で定める|ニ依|ニ違反)`)
	// falseEntry matches 定款、議事録又は貸借対照表に記載すべき事項を記載せず.
	falseEntry = phrase.Pattern(`に記載(?:し、(?:若しくは|又は)記録)?すべき事項を記載せず`)
	document   = phrase.Pattern(`^\p{Han}{2,10}$`)
)

// readGeneral returns the clause whose words follow the citation of a law or a division.
func readGeneral(in clause.Extent, words string) general {
	g := general{Extent: in}
	for _, subject := range subjects {
		if strings.Contains(words, subject.word) {
			g.duties = append(g.duties, subject.duty())
		}
	}
	if g.duties == nil && phrase.Has(words, "に違反した", "ニ違反シタ") {
		g.duties = []*regexp.Regexp{anyDuty()}
	}
	return g
}

// readGenerals adds the general clauses in some masked words of an offence.
func (o *Offence) readGenerals(l *clause.Law, masked string) {
	body := l.Body(o.point.Provision)
	for _, name := range [...]string{"この法律", "本法"} {
		if _, after, found := strings.Cut(masked, name); found && afterOwnName().MatchString(after) {
			o.generals = append(o.generals, readGeneral(body, after))
		}
	}
	at := falseEntry().FindStringIndex(masked)
	if at == nil || strings.Contains(masked, "の規定に違反") {
		return
	}
	names := strings.Split(strings.NewReplacer("又は", "、", "若しくは", "、").Replace(masked[:at[0]]), "、")
	names = slices.DeleteFunc(names, func(name string) bool { return !document().MatchString(name) || strings.HasPrefix(name, "第") })
	if len(names) > 0 {
		duty := regexp.MustCompile(mustDo(`(?:` + strings.Join(names, "|") + `)(?:(?:(?:及び|並びに|、)[^。を]{1,30})?を作成し|には、[^。]{0,40}記載し)`))
		o.generals = append(o.generals, general{body, []*regexp.Regexp{duty}})
	}
}

// fitsGenerally reports whether one of the offence's general clauses is about a provision with those words.
func (o *Offence) fitsGenerally(p clause.Point, words string) bool {
	return slices.ContainsFunc(o.generals, func(g general) bool {
		return g.Covers(p) && slices.ContainsFunc(g.duties, func(duty *regexp.Regexp) bool { return duty.MatchString(words) })
	})
}

// wordsOf returns the words of some clauses, without their brackets. An item comes with the sentence that
// introduces it, which has its verb.
func wordsOf(clauses []*clause.Clause) string {
	var words strings.Builder
	if len(clauses) > 0 && clauses[0].Item != "" {
		words.WriteString(phrase.Plain(clauses[0].Parent.Text()))
	}
	for _, c := range clauses {
		words.WriteString(phrase.Plain(c.Text()))
	}
	return words.String()
}
