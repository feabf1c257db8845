package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// paragraph is a paragraph that may be penal.
type paragraph struct {
	law *clause.Law
	*clause.Clause
	items []item
}

// item is an item followed by all its sub-items.
type item []*clause.Clause

func items(clauses []*clause.Clause, of *clause.Clause) []item {
	var found []item
	for _, c := range clauses {
		switch {
		case c.Parent == of && c.Node.Tag == "Item":
			found = append(found, item{c})
		case len(found) > 0 && c.Paragraph == of.Paragraph && c.Item != "" && !c.InTable:
			found[len(found)-1] = append(found[len(found)-1], c)
		}
	}
	return found
}

var (
	punishments   = phrase.Pattern(`死刑|懲役|禁錮|禁こ|禁固|拘禁刑|罰金|拘留|科料|過料|各号に(?:定める|掲げる)(?:刑|ところ)|各号の区別|各本?条の刑`)
	imposes       = phrase.Pattern(`(?:[にニ][処處](?:する|ス|断する)|[をヲ]併?科(?:する|ス)|に処することができる|併科することができる)。?$|[にニ][処處](?:ス|し、)`)
	afterOffender = phrase.Pattern(`[をヲハ]、?((?:[一二三四五六七八九十百千万億]+(?:年|箇?月|円)以[上下内]|死刑|無期|拘留|科料))`)
	sameAs        = phrase.Pattern(`[もは]、?(?:また、?)?(?:[^、]{2,12}と)?同様と?(?:する|である)。$|亦同[シジ]$`)
	attempt       = phrase.Pattern(`未遂罪?は、?(?:これを)?罰する。$|未遂罪ハ之ヲ罰ス`)
	personsList   = phrase.Pattern(`^(?:次に|次の各号に|左に)掲げる者(?:\x00*)(?:が|は、.{20})`)
)

// read notes the offences or the 両罰規定 of a paragraph.
func (t *Table) read(p paragraph) {
	first := len(t.offences)
	for _, s := range p.Sentences {
		masked := phrase.Mask(s.Text)
		conduct, sentence := splitPunishment(s.Text, masked)
		switch {
		case len(t.offences) > first && phrase.Starts(s.Text, "ただし", "但し"):
			for _, o := range t.offences[first:] {
				o.Proviso = strings.Clone(s.Text)
			}
		case isCorporate(masked):
			t.readCorporate(p, s)
		case sentence != "":
			earlier := len(t.offences)
			t.readOffences(p, s, conduct, sentence)
			t.mergeVariant(s, first, earlier)
		case phrase.Has(masked, "同様", "亦同") && sameAs().MatchString(masked):
			t.readSame(p, s, sameAs().FindStringIndex(masked)[0], first)
		case phrase.Has(masked, "未遂") && attempt().MatchString(masked):
			t.readAttempt(p, s)
		}
	}
}

// mergeVariant folds a later sentence that names no provision, 職員が犯したときは、…に処する, into the punishment of the
// paragraph's offences. Those start at first, and what the sentence added starts at added.
func (t *Table) mergeVariant(s *clause.Sentence, first, added int) {
	earlier := t.offences[first:added]
	if len(t.offences) != added+1 || t.offences[added].attached() || len(earlier) == 0 {
		return
	}
	for _, o := range earlier {
		o.Sentence += "。" + phrase.TrimEnd(s.Text, "に処する。", "。")
	}
	t.offences = t.offences[:added]
}

// attached reports whether the offence names anything that it enforces or builds on.
func (o *Offence) attached() bool {
	return len(o.links)+len(o.named)+len(o.bases)+len(o.generals) > 0
}

// conjunctions hides the は、 of 又は、, which ends no topic.
var conjunctions = strings.NewReplacer("又は", "又わ", "若しくは", "若しくわ")

// splitPunishment returns where the conduct in a sentence ends, and the punishment. That is "" unless the
// sentence imposes one.
func splitPunishment(text, masked string) (conductEnd int, sentence string) {
	verb := imposesAt(masked)
	if verb < 0 || strings.Contains(masked, "旨の規定") || phrase.Quoted(text[:verb]) {
		return 0, ""
	}
	if strings.Contains(masked[verb:], "併科することができる") && !strings.Contains(masked, "に処") {
		return 0, ""
	}
	conductEnd, start := punishmentStart(conjunctions.Replace(masked[:verb]))
	if start == 0 {
		return 0, ""
	}
	conduct := phrase.TrimEnd(text[:conductEnd], "は、これ", "はこれ", "も、これ", "ハ之")
	sentence, _, _ = strings.Cut(text[start:], "但シ")
	return len(conduct), strings.Clone(phrase.TrimEnd(sentence, "に処する。", "ニ処ス", "ニ處ス", "を科する。", "。"))
}

// imposesAt returns the offset of the に of に処する and its kin, or -1.
func imposesAt(masked string) int {
	first := len(masked)
	for _, verb := range [...]string{"に処", "ニ処", "に處", "ニ處", "を科", "ヲ科", "を併科", "ヲ併科"} {
		if at := phrase.Index(masked[:first], verb); at >= 0 {
			first = at
		}
	}
	if match := imposes().FindStringIndex(masked[first:]); match != nil {
		return first + match[0]
	}
	return -1
}

// punishmentStart finds, in the words before 処する, the particle that follows the offender, and where the
// punishment starts after it. Both are 0 if there is none.
func punishmentStart(head string) (particle, start int) {
	for _, topic := range [...]string{"は、", "者は", "ときは", "ものは", "も、", "者ハ", "トキハ", "モノハ"} {
		at := strings.LastIndex(head, topic)
		if at >= 0 && at+len(topic) > start && punishments().MatchString(head[at:]) {
			particle = at + len(strings.TrimRight(topic, "はもハ、"))
			start = at + len(topic)
		}
	}
	// …ときは、その役員を二十万円以下の過料に処する
	if object := afterOffender().FindStringSubmatchIndex(head[start:]); object != nil && !punishments().MatchString(head[start:start+object[0]]) {
		return start + object[0], start + object[2]
	}
	return particle, start
}

// readOffences notes the offence of a sentence, or that of each item that the sentence introduces.
func (t *Table) readOffences(p paragraph, s *clause.Sentence, conductEnd int, sentence string) {
	lead := s.Text[:conductEnd]
	masked := phrase.Mask(s.Text)
	if len(p.items) == 0 || !phrase.Has(masked, "次の", "次に", "左の", "左に", "左ノ", "左ニ") || personsList().MatchString(masked[:conductEnd]) {
		o := t.add(p.law, p.Clause, lead, sentence)
		o.readConduct(p.law, s, clause.Span{End: conductEnd})
		return
	}
	shared := &Offence{}
	shared.readConduct(p.law, s, clause.Span{End: conductEnd})
	shared.links = slices.DeleteFunc(shared.links, func(l link) bool { return !l.breach })
	for _, item := range p.items {
		t.readItem(p, item, shared, lead, sentence)
	}
}

// plainLead matches the openings that say no more than that an item's conduct is punished.
var plainLead = phrase.Pattern(`^[次左]の各号の(?:いずれか|一)に該当する(?:者|場合に?|とき|場合において)(?:は、(?:その|当該)違反行為をした者)?$`)

func (t *Table) readItem(p paragraph, item item, shared *Offence, lead, sentence string) {
	conduct := item[0].Text()
	if conduct == "削除" {
		return
	}
	sentences := item[0].Sentences
	if own := item[0].Column(2); len(own) > 0 && punishments().MatchString(own[0].Text) {
		sentences = item[0].Column(1)
		conduct, sentence = sentences[0].Text, strings.Clone(own[0].Text)
	} else if len(sentences) > 0 {
		if end, own := splitPunishment(sentences[0].Text, phrase.Mask(sentences[0].Text)); own != "" {
			conduct, sentence = sentences[0].Text[:end], own
		}
	}
	o := t.add(p.law, item[0], conduct+item[0].Below(), sentence)
	o.links, o.bases = slices.Clone(shared.links), slices.Clone(shared.bases)
	if !plainLead().MatchString(lead) {
		o.Offender = strings.Clone(lead)
	}
	if !phrase.Starts(conduct, "次に掲げる者であ", "次に掲げる者が") { // such sub-items only say who can offend
		for _, sub := range item[1:] {
			sentences = slices.Concat(sentences, sub.Sentences)
		}
	}
	for _, s := range sentences {
		o.readConduct(p.law, s, clause.Span{End: len(s.Text)})
	}
}

// dropLinksBetweenOffences removes what an offence only borrows from another: 前条第一項の目的で.
func (t *Table) dropLinksBetweenOffences() {
	penal := map[clause.Point]bool{}
	for _, o := range t.offences {
		penal[o.point.Up(1)] = true
	}
	for _, o := range t.offences {
		o.links = slices.DeleteFunc(o.links, func(l link) bool {
			return !l.breach && penal[clause.Point{Provision: l.From.Provision, Paragraph: max(l.From.Paragraph, 1)}]
		})
	}
}

func (t *Table) add(l *clause.Law, c *clause.Clause, conduct, sentence string) *Offence {
	o := &Offence{Address: l.Address(c.Point), Sentence: sentence, Conduct: strings.Clone(conduct), point: c.Point}
	o.Num = clone(o.Num)
	o.Item = clone(o.Item)
	o.point.Item = o.Item
	t.offences = append(t.offences, o)
	return o
}

// clone copies a part of the document, which would otherwise stay in memory whole.
func clone[S ~string](s S) S { return S(strings.Clone(string(s))) }

// readSame reads …した者も、前項と同様とする. The offences of the paragraph so far start at first.
func (t *Table) readSame(p paragraph, s *clause.Sentence, conductEnd, first int) {
	conduct := clause.Span{End: conductEnd}
	if own := t.offences[first:]; len(own) == 1 {
		own[0].Conduct += "。" + s.Text[:conductEnd]
		own[0].readConduct(p.law, s, conduct)
		return
	} else if len(own) > 1 || first == 0 || s != p.Sentences[0] {
		return
	}
	model := t.offences[first-1]
	if cited := p.law.Citations(s, clause.Span{Start: conductEnd, End: len(s.Text)}); len(cited) > 0 && cited[0].Own {
		at := slices.IndexFunc(t.offences, func(o *Offence) bool { return cited[0].Covers(o.point) })
		if at < 0 {
			return
		}
		model = t.offences[at]
	} else if model.point.Provision != p.Provision {
		return
	}
	t.readOffences(p, s, conductEnd, model.Sentence)
}

// readAttempt reads 前項の罪の未遂は、罰する.
func (t *Table) readAttempt(p paragraph, s *clause.Sentence) {
	o := t.add(p.law, p.Clause, s.Text, "")
	for _, c := range p.law.Citations(s, clause.Span{End: len(s.Text)}) {
		if c.Own {
			o.bases = append(o.bases, readTarget(p.law, s, &c))
		}
	}
	if unit, ok := strings.CutPrefix(s.Text, "この"); ok && len(unit) > phrase.Wide {
		if extent, found := p.law.Division(p.Provision, unit[:phrase.Wide]); found {
			o.bases = append(o.bases, target{Extent: extent})
		}
	}
}
