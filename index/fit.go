package index

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// fit holds the measures, each from 0 to 1, of how well a provision answers a question.
type fit [measures]float32

const (
	textFit      = iota // BM25 over the clues, against the best provision's
	passageFit          // the clues in its best passage with its caption and headings, likewise
	openingFit          // the share of the clues in its caption and first words, which state its subject
	phraseFit           // the share of the question's phrases that it has
	captionFocus        // the share of its caption that the question has
	headingFit          // if it opens a division, the share of the clues in its headings
	exception           // its caption says that it modifies another rule
	bulk                // its length, on a logarithmic scale
	titleFit            // the share of the clues in its law's title
	lawAuthority        // how many laws cite its law
	coreLaw
	basicCode
	isAct
	namedLaw
	relatedLaw
	measures
)

var fitWeights = fit{
	textFit: 1, passageFit: 1.2, openingFit: 0.6, phraseFit: 0.8, captionFocus: 1, headingFit: 0.6, exception: -0.5, bulk: -0.3,
	titleFit: 1.2, lawAuthority: 0.2, coreLaw: 0.5, basicCode: 0.5, isAct: 0.1, namedLaw: 1.5, relatedLaw: 0.6,
}

// Before a provision is read, the index's two measures stand in for all that concern its words.
const (
	proposalText    = 2.5
	proposalCaption = 0.6
)

func (f *fit) score() (sum float32) {
	for i, measure := range f {
		sum += fitWeights[i] * measure
	}
	return sum
}

// placeScore is what a provision scores for where it stands.
func placeScore(p *place, signals Signals) float32 {
	score := 0.05 * float32(min(p.cited, 8))
	if !p.suppl && p.kind != law.Appendix {
		score++
	}
	if signals&CitedInQuestion != 0 {
		score += 5
	}
	if signals&ArticleMatch != 0 {
		score += 2
	}
	if signals&Implements != 0 {
		score += 1.5
	}
	return score
}

func (f *finder) lawFit(i int) (m fit) {
	l := &f.laws[i]
	m[lawAuthority] = float32(min(bits.Len32(uint32(l.citers)), 8)) / 8
	m[isAct], m[coreLaw], m[basicCode] = oneIf(l.act), oneIf(l.core), oneIf(l.basic)
	m[namedLaw], m[relatedLaw] = oneIf(f.byLaw[i]&NamedLaw != 0), oneIf(f.byLaw[i] == RelatedLaw)
	m[titleFit] = f.weigh(f.inTitle[i])
	return m
}

func oneIf(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

// cluesIn has a bit for each clue that a folded text has, among those wanted.
func (f *finder) cluesIn(text string, wanted uint64) (set uint64) {
	for wanted &= 1<<len(f.clues) - 1; wanted != 0; wanted &= wanted - 1 {
		if i := bits.TrailingZeros64(wanted); f.clues[i].in(text) {
			set |= 1 << i
		}
	}
	return set
}

const allClues uint64 = 1<<maxClues - 1

func (f *finder) weigh(set uint64) (weight float32) {
	for ; set != 0; set &= set - 1 {
		weight += f.clues[bits.TrailingZeros64(set)].weight
	}
	return ratio(weight, f.total)
}

func (f *finder) share(text string) float32 { return f.weigh(f.cluesIn(text, allClues)) }

// passageLength is the size in bytes beyond which a passage has clues by chance.
const passageLength = 600

// bestPassage returns the share of the clues in the best line of a folded body, taken with the words
// above the provision and its opening line, and the number of that line.
func (f *finder) bestPassage(above, body string) (best float32, at int) {
	context, wanted := f.cluesIn(above, allClues), f.cluesIn(body, allClues)
	var opening uint64
	var own float32
	for n, line := range strings.Split(body, "\n") {
		set := f.cluesIn(line, wanted)
		if n == 0 {
			opening = set
		}
		damping := float32(math.Pow(float64(max(len(line), passageLength))/passageLength, -0.2))
		best = max(best, f.weigh(context)+damping*f.weigh(set&^context)+f.weigh(opening&^set&^context)/2)
		if share := damping * f.weigh(set); share > own {
			own, at = share, n
		}
	}
	return best, at
}

// focus returns how much of a folded caption, or without one of the innermost heading, is the
// question's words. It tells 解雇 from 解雇の予告の適用除外.
func (f *finder) focus(caption, path string) float32 {
	if caption == "" {
		caption = path[strings.LastIndexByte(path, ' ')+1:]
	}
	covered := make([]bool, len(caption))
	for _, c := range f.clues {
		for _, word := range c.words {
			if at := strings.Index(caption, word); at >= 0 && utf8.RuneCountInString(word) > 1 {
				for i := range len(word) {
					covered[at+i] = true
				}
			}
		}
	}
	var have, all float32
	for at, r := range caption {
		if scriptOf(r) >= kanji && r != '等' {
			if all++; covered[at] {
				have++
			}
		}
	}
	return have / (all + 1)
}

// openingLength is the characters in which a provision usually says who or what it is about.
const openingLength = 50

var exceptionWords = []string{"特例", "経過措置", "準用", "読替"}

// measure fills in the measures that need a provision's folded text, and returns its best line.
func (f *finder) measure(c *contender, caption, path, body string) (line int) {
	c.fit[passageFit], line = f.bestPassage(caption+"\n"+path, body)
	c.fit[openingFit] = f.share(caption + "\n" + body[:skip(body, openingLength)])
	for _, phrase := range f.phrases {
		if strings.Contains(caption, phrase) || strings.Contains(body, phrase) {
			c.fit[phraseFit] += 1 / float32(len(f.phrases)+2)
		}
	}
	c.fit[captionFocus] = f.focus(caption, path)
	if f.places[c.at].heading != 0 {
		c.fit[headingFit] = f.share(path)
	}
	for _, word := range exceptionWords {
		if strings.Contains(caption, word) && !strings.Contains(f.text, word) {
			c.fit[exception] = 1
		}
	}
	c.fit[bulk] = min(float32(math.Log1p(float64(len(body))/100))/5, 1)
	for signal, measure := range map[Signals]int{HeadingMatch: headingFit, Exception: exception, TitleWords: titleFit} {
		if c.fit[measure] > 0 {
			c.signals |= signal
		}
	}
	if caption != "" && c.fit[captionFocus] > 0 {
		c.signals |= CaptionMatch
	}
	return line
}

// settle gives the shortlist its final scores and order.
func (f *finder) settle(best []contender) {
	var passage float32
	for _, c := range best {
		passage = max(passage, c.fit[passageFit])
	}
	for i := range best {
		c, p := &best[i], &f.places[best[i].at]
		c.fit[passageFit] = ratio(c.fit[passageFit], passage)
		c.score = max(c.fit.score()+placeScore(p, c.signals), 0.01)
		c.signals |= f.standings[p.law] | p.signals()
	}
	slices.SortFunc(best, func(a, b contender) int { return a.compare(b.candidate) })
}
