package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Corporate is what a 両罰規定 imposes on the offender's company or employer.
type Corporate struct {
	law.Address
	Party    string // who is punished, in the statute's words: その法人, 事業主
	Sentence string // in the statute's words: 三億円以下の罰金刑, 各本条の罰金刑
	// Fine is the offence's own fine when Sentence only points to it: 三十万円以下の罰金.
	Fine string
	// Limit is the citation of the offence when its brackets may leave this case out.
	Limit   string
	Proviso string
}

// corporateRule is a 両罰規定, or one item of it.
type corporateRule struct {
	Corporate
	paragraph clause.Point
	offences  []target
}

var (
	punishesBoth = phrase.Pattern(`[をヲ]罰(?:する|スル)[のノ]?(?:ほか|外)|対して?も、?(?:各本条|同[条項]|前[条項])の(?:罰金|刑)`)
	// onCompany captures what the company is given: その法人に対して三億円以下の罰金刑を.
	onCompany  = phrase.Pattern(`[にニ][対對](?:し|シ)[てテ]?[もモは]?、?(?:それぞれ)?([^を]*?(?:刑|罰金|過料|科料))[をヲに]`)
	partyWords = phrase.Pattern(`(?:ほか、?|外、?|、)([^、]+?)[にニ][対對][しシ]`)
	fine       = phrase.Pattern(`(?:[一二三四五六七八九十百千万億]+円以上)?[一二三四五六七八九十百千万億]+円以[下内][のノ](?:罰金|過料)(?:(?:又は|若しくは)科料)?|科料`)
)

// companiesFirst puts the rules on companies before those on others, such as a ship's captain.
func companiesFirst(a, b corporateRule) int {
	other := func(r corporateRule) int {
		if phrase.Has(r.Party, "法人", "事業主") {
			return 0
		}
		return 1
	}
	return other(a) - other(b)
}

func isCorporate(masked string) bool {
	return phrase.Has(masked, "を罰", "ヲ罰", "の罰金刑", "の刑") && punishesBoth().MatchString(masked) && !strings.Contains(masked, "旨の規定")
}

// readCorporate notes a 両罰規定.
func (t *Table) readCorporate(p paragraph, s *clause.Sentence) {
	masked := phrase.Mask(s.Text)
	verb := punishesBoth().FindStringIndex(masked)[0]
	rule := corporateRule{paragraph: p.Point}
	rule.Address = p.law.Address(p.Point)
	rule.Num = clone(rule.Num)
	from := max(verb-len("に"), 0)
	rest := masked[verb:]
	if !strings.Contains(rest, "罰する") && !strings.Contains(rest, "罰スル") {
		rest = masked[max(strings.LastIndex(masked[:verb], "、"), 0):]
	}
	if party := partyWords().FindStringSubmatch(rest); party != nil {
		rule.Party = strings.Clone(strings.ReplaceAll(party[1], "\x00", ""))
	}
	if match := onCompany().FindStringSubmatchIndex(masked[from:]); match != nil {
		rule.Sentence = strings.Clone(s.Text[from+match[2] : from+match[3]])
	} else {
		rule.Sentence = strings.Clone(s.Text[verb:])
	}
	if last := p.Sentences[len(p.Sentences)-1]; phrase.Starts(last.Text, "ただし", "但し") {
		rule.Proviso = strings.Clone(last.Text)
	}
	if len(p.items) > 0 && strings.Contains(masked, "次") {
		for _, item := range p.items {
			t.corporate = append(t.corporate, rule.ofItem(p.law, item[0]))
		}
		return
	}
	rule.offences = citedOffences(p.law, s, verb)
	for _, unit := range law.DivisionUnits {
		if extent, ok := p.law.Division(p.Provision, unit); ok && phrase.Has(masked[:verb], "この"+unit, "本"+unit) {
			rule.offences = append(rule.offences, target{Extent: extent})
		}
	}
	if strings.Contains(masked[:verb], "前各条") {
		rule.offences = append(rule.offences, target{Extent: clause.Provisions(0, p.Provision)})
	}
	if rule.offences == nil && phrase.Has(masked[:verb], "この法律", "本法") {
		rule.offences = []target{{Extent: p.law.Body(p.Provision)}}
	}
	t.corporate = append(t.corporate, rule)
}

// ofItem returns the rule for one item of a 両罰規定: 第二十五条　三億円以下の罰金刑.
func (r corporateRule) ofItem(l *clause.Law, item *clause.Clause) corporateRule {
	r.Item = clone(item.Item)
	if len(item.Sentences) == 0 {
		return r
	}
	first := item.Sentences[0]
	cited, sentence, split := strings.Cut(first.Text, "　")
	r.offences = citedOffences(l, first, len(cited))
	for i := range r.offences {
		// （前号の場合を除く。） says only what corporateFor does anyway.
		r.offences[i].limits = slices.DeleteFunc(r.offences[i].limits, func(own limit) bool {
			return own.excludes && len(own.members) > 0 && r.paragraph.Extent().Covers(own.members[0].From)
		})
	}
	if second := item.Column(2); len(second) > 0 {
		r.Sentence = strings.Clone(second[0].Text)
	} else if split {
		r.Sentence = strings.Clone(sentence)
	}
	return r
}

// citedOffences returns what a sentence of a 両罰規定 cites before an offset, apart from the provisions that
// only say whose business is meant.
func citedOffences(l *clause.Law, s *clause.Sentence, end int) []target {
	var offences []target
	citations := l.Citations(s, clause.Span{End: end})
	for i := range citations {
		c := &citations[i]
		if after := s.Text[c.ListEnd:end]; c.Own && (!subjectWords().MatchString(after) || strings.HasPrefix(after, "に規定する違反")) {
			offences = append(offences, readTarget(l, s, c))
		}
	}
	return offences
}

// corporateFor returns the rules that reach a penalty. Of the items of one paragraph, the first that is
// certain to reach it ends the search.
func (t *Table) corporateFor(p *Penalty) []Corporate {
	var found []Corporate
	var settled []clause.Point
	for i := range t.corporate {
		rule := &t.corporate[i]
		reached, words := rule.reach(p)
		if reached == none || slices.Contains(settled, rule.paragraph) || !rule.suits(p.Sentence) {
			continue
		}
		c := rule.Corporate
		if !fine().MatchString(c.Sentence) || strings.Contains(c.Sentence, "本条") {
			c.Fine = strings.Join(fine().FindAllString(phrase.Plain(p.Sentence), -1), "／")
		}
		if reached == all {
			settled = append(settled, rule.paragraph)
		} else {
			c.Limit = words
		}
		found = append(found, c)
	}
	return found
}

// reach says how much of a penalty's offence the rule takes in, and by what words.
func (r *corporateRule) reach(p *Penalty) (best reach, words string) {
	for i := range r.offences {
		if reached := r.offences[i].reach(p.point, p.duty); reached > best {
			best, words = reached, r.offences[i].words
		}
	}
	return best, words
}

// suits reports whether the rule can be applied to an offence with that punishment. 各本条の罰金刑 needs a
// fine to point to, and a 過料 is no 刑.
func (r *corporateRule) suits(sentence string) bool {
	if !phrase.Has(sentence, "罰金", "科料", "懲役", "禁", "死刑", "拘留") {
		return !strings.Contains(r.Sentence, "罰金") || strings.Contains(r.Sentence, "過料")
	}
	return phrase.Has(sentence, "罰金", "科料") || strings.Contains(r.Sentence, "円")
}
