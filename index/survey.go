package index

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

const (
	// A long article is as likely to be the answer as a short one, so length counts less than in BM25,
	// and not at all beyond that of a long list of definitions or a table.
	questionLengthWeight = 0.4
	longestCounted       = 12 // times the mean
	// smallLaw is added to a law's provisions when its share of a clue is taken, so that one word in
	// a law of five articles does not make it the topic.
	smallLaw = 60
	// faint is the share of the best evidence below which a law is passed over, unless people use it.
	faint = 0.3
)

// survey is what the index says of a question in each place and law of one view.
type survey struct {
	*View
	*finder
	evidence []evidence    // by place
	byLaw    []lawEvidence // by law
	pointers map[int32]pointer
	// outside is the text evidence, by id, of the provisions that are not in the view: past ones, and those to come.
	outside []float32
}

type evidence struct {
	text, local, asked, sharp, covered, caption float32
	length                                      uint32
}

type lawEvidence struct {
	topic, familyTopic, covered float32
	text, local                 float32 // the most that one of its places has
	title                       float32 // the worth of the clues in its names
	having, familyHaving        int32   // the places that have the clue at hand
}

// scale is the most evidence that any law or place in the scope has.
type scale struct {
	topic, familyTopic, text, asked, sharp, caption float32
}

var spareEvidence = sync.Pool{New: func() any { return new([]evidence) }}

// newSurvey adds up the evidence of the clues. Release the survey when done.
func (f *finder) newSurvey(v *View) (s *survey, release func()) {
	spare := spareEvidence.Get().(*[]evidence) //nolint:errcheck // the pool holds nothing else
	*spare = slices.Grow((*spare)[:0], len(v.places))[:len(v.places)]
	clear(*spare)
	s = &survey{View: v, finder: f, evidence: *spare, byLaw: make([]lawEvidence, len(v.laws)), pointers: map[int32]pointer{}, outside: make([]float32, len(v.first))}
	for i := range f.clues {
		s.add(&f.clues[i])
	}
	return s, func() { spareEvidence.Put(spare) }
}

func (s *survey) add(c *sought) {
	families := s.families()
	for _, m := range c.found {
		for next := s.first[m.ID]; next != 0; next = s.places[next-1].next {
			if p := &s.places[next-1]; !p.suppl {
				s.byLaw[p.law].having++
				s.byLaw[families[p.law].head].familyHaving++
			}
		}
	}
	s.addToPlaces(c)
	s.addToLaws(c)
	for _, word := range c.words {
		for i := range s.letters.lawsWith(word) {
			if strings.Contains(s.laws[i].names, word) {
				s.byLaw[i].title += c.worth / float32(len(c.words))
			}
		}
	}
}

func (s *survey) addToPlaces(c *sought) {
	perCharacter, longest := saturation*questionLengthWeight/s.ix.meanLength, longestCounted*s.ix.meanLength
	asked := c.worth * oneIf(c.asked)
	last, local := int32(-1), float32(0) // a law, and the clue's worth within it
	for _, m := range c.found {
		count := float32(min(m.Count, mostCounted))
		share := count / (count + saturation*(1-questionLengthWeight) + perCharacter*min(float32(m.Length), longest))
		if s.first[m.ID] == 0 {
			s.outside[m.ID] += c.worth * share
		}
		for next := s.first[m.ID]; next != 0; next = s.places[next-1].next {
			if l := s.places[next-1].law; l != last {
				last, local = l, c.weight*inverseFrequency(int(s.laws[l].main)+smallLaw, int(s.byLaw[l].having))
			}
			e := &s.evidence[next-1]
			e.text, e.local, e.asked = e.text+c.worth*share, e.local+local*share, e.asked+asked*share
			e.sharp, e.covered, e.length = e.sharp+c.sharp*share, e.covered+c.worth, m.Length
			if m.Caption != 0 {
				e.caption += c.worth
			}
			l := &s.byLaw[last]
			l.text, l.local = max(l.text, e.text), max(l.local, e.local)
		}
	}
}

// addToLaws compares the share of each law's provisions that have a clue with the share of all.
func (s *survey) addToLaws(c *sought) {
	families := s.families()
	everywhere := float32(math.Exp(-float64(c.worth / c.weight)))
	topic := func(having, provisions int32) float32 {
		return c.weight * float32(math.Log1p(float64(float32(having)/float32(provisions+smallLaw)/everywhere/4)))
	}
	for i := range s.byLaw {
		l := &s.byLaw[i]
		if l.having > 0 {
			l.topic, l.covered = l.topic+topic(l.having, s.laws[i].main), l.covered+c.worth
		}
		if l.familyHaving > 0 {
			l.familyTopic += topic(l.familyHaving, families[i].main)
		}
		l.having, l.familyHaving = 0, 0
	}
}

// family is an Act with its 施行令 and 施行規則, or any other law alone.
type family struct {
	head int32 // the position of the Act
	main int32 // for the head, the provisions of all of them outside 附則
}

func (v *View) listFamilies() []family {
	byTitle := make(map[string]int32, len(v.laws))
	for i := range v.laws {
		byTitle[v.laws[i].selection.Revision.Title] = int32(i)
	}
	families := make([]family, len(v.laws))
	for i := range v.laws {
		base, suffix := ref.Family(v.laws[i].selection.Revision.Title)
		head, known := byTitle[base]
		if !known || suffix == "" {
			head = int32(i)
		}
		families[i].head = head
		families[head].main += v.laws[i].main
	}
	return families
}

// most returns the scale of the evidence in the allowed laws.
func (s *survey) most(allowed []bool) (most scale) {
	families := s.families()
	for i := range s.laws {
		l := &s.byLaw[i]
		if l.text == 0 || allowed != nil && !allowed[i] {
			continue
		}
		most.topic, most.text = max(most.topic, l.topic), max(most.text, l.text)
		most.familyTopic = max(most.familyTopic, s.byLaw[families[i].head].familyTopic)
		for _, e := range s.evidence[s.laws[i].first:s.laws[i].end] {
			if e.asked > most.asked || e.caption > most.caption || e.sharp > most.sharp {
				most.sharp = max(most.sharp, e.sharp)
				most.asked, most.caption = max(most.asked, e.asked), max(most.caption, e.caption)
			}
		}
	}
	most.caption = max(most.caption, most.text/2)
	return most
}

// lawFit returns the measures of a law.
func (s *survey) lawFit(i int) (m Fit) {
	l, e := &s.laws[i], &s.byLaw[i]
	m[lawTopic] = ratio(e.topic, s.scale.topic)
	m[familyTopic] = ratio(s.byLaw[s.families()[i].head].familyTopic, s.scale.familyTopic)
	m[lawCoverage], m[lawBest], m[titleFit] = ratio(e.covered, s.worth), ratio(e.text, s.scale.text), ratio(e.title, s.worth)
	if e.title > 0 {
		title, _, _ := strings.Cut(l.names, "\n")
		m[titleFocus] = s.focus(strings.TrimSuffix(title, "法"))
	}
	m[lawAuthority] = float32(min(bits.Len32(uint32(l.citers)), 8)) / 8
	m[lawSize] = float32(min(bits.Len32(uint32(l.main)), 10)) / 10
	m[isAct], m[coreLaw], m[basicCode] = oneIf(l.act), oneIf(l.core), oneIf(l.basic)
	m[hintedLaw] = s.hinted[l.selection.Revision.Title]
	m[namedLaw], m[relatedLaw] = oneIf(s.named[l.id]), oneIf(s.related[l.id] && !s.named[l.id])
	return m
}

// placeFit adds to the measures of a law those of one of its places.
func (s *survey) placeFit(m *Fit, at int32) {
	p, e := &s.places[at], &s.evidence[at]
	m[textFit], m[localFit] = ratio(e.text, s.scale.text), ratio(e.local, s.byLaw[p.law].local)
	m[askedFit], m[coverage], m[captionFit] = ratio(e.asked, s.scale.asked), ratio(e.covered, s.worth), ratio(e.caption, s.scale.caption)
	m[sharpFit] = ratio(e.sharp, s.scale.sharp)
	m[bulk] = float32(min(bits.Len32(e.length/32), 8)) / 8
	m[citedLevelFit] = float32(min(p.cited, 10)) / 10
	m[centrality] = m[citedLevelFit] * m[familyTopic] * s.length
	m[generalRule] = ratio(1, float32(math.Sqrt(float64(p.general))))
	m[generalTopic] = m[generalRule] * m[familyTopic] * s.length
	m[inSuppl], m[inAppendix] = oneIf(p.suppl), oneIf(p.kind == law.Appendix)
	m[wantedSuppl], m[wantedAppendix] = oneIf(p.suppl && s.wantsSuppl), oneIf(p.kind == law.Appendix && !p.suppl && s.wantsAppendix)
	m[hasNumber] = oneIf(!p.suppl && slices.Contains(s.numbers, p.number))
	m[isCited], m[implements] = 0, 0
	if m[namedLaw]+m[relatedLaw] > 0 {
		m[isCited], m[implements] = oneIf(s.pointers[at].cited != nil), oneIf(s.pointers[at].implements)
	}
}

// pointedTo reports whether a provision is a hit whatever its words.
func (m *Fit) pointedTo() bool { return m[isCited]+m[implements]+m[hasNumber] > 0 }

// propose returns the shortlist: that many places with the best scores by the index, of those wanted.
func (s *survey) propose(count int, allowed []bool, wanted func(at int32) bool) []contender {
	weights := &QuestionWeights().Proposal
	var best []candidate
	floor := float32(math.Inf(-1))
	trim := func() {
		slices.SortFunc(best, candidate.compare)
		if len(best) >= count {
			best, floor = best[:count], best[count-1].score
		}
	}
	for i := range s.laws {
		l := &s.laws[i]
		pointed := s.numbers != nil || s.named[l.id] || s.related[l.id]
		if allowed != nil && !allowed[i] || !pointed && !l.core && s.byLaw[i].text < s.scale.text*faint {
			continue
		}
		m := s.lawFit(i)
		for at := l.first; at < l.end; at++ {
			if !pointed && s.evidence[at].text <= s.byLaw[i].text*faint/2 {
				continue
			}
			s.placeFit(&m, at)
			score := m.Score(weights)
			if score < floor || m[textFit] == 0 && !m.pointedTo() || !wanted(at) {
				continue
			}
			best = append(best, candidate{at: at, score: score})
			if len(best) == 4*count {
				trim()
			}
		}
	}
	trim()
	contenders := make([]contender, len(best))
	for i, c := range best {
		contenders[i] = contender{candidate: c, survey: s, fit: s.lawFit(int(s.places[c.at].law))}
		s.placeFit(&contenders[i].fit, c.at)
	}
	return contenders
}
