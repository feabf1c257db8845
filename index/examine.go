package index

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// set has a bit for each of a question's clues, or for each of its phrases.
type set [2]uint64

const setSize = 128

func (s *set) add(i int)            { s[i/64] |= 1 << (i % 64) }
func (s set) with(other set) set    { return set{s[0] | other[0], s[1] | other[1]} }
func (s set) without(other set) set { return set{s[0] &^ other[0], s[1] &^ other[1]} }

func (s set) members(yield func(int) bool) {
	for word, rest := range s {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(word*64 + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// sum adds up the weights of the members.
func (s set) sum(weights *[setSize]float32) (sum float32) {
	for i := range s.members {
		sum += weights[i]
	}
	return sum
}

// passage is a paragraph, item or row of a provision.
type passage struct {
	clues, phrases set
	// damping lowers what a long passage has, since it has clues by chance.
	damping float32
}

// passageLength is the size in bytes from which a passage is damped.
const passageLength = 600

func (f *finder) passageOf(folded string) passage {
	p := passage{damping: 1}
	if len(folded) > passageLength {
		p.damping = float32(math.Pow(float64(len(folded))/passageLength, -0.2))
	}
	f.lexicon.each(folded, func(number, _, _ int) {
		if number < setSize {
			p.clues.add(number)
		} else {
			p.phrases.add(number - setSize)
		}
	})
	return p
}

// focus returns how much of the kanji and katakana of a folded text is the question's clues. It tells
// 解雇 from 解雇の予告の適用除外.
func (f *finder) focus(folded string) float32 {
	var have float32
	count := func(text string) (n float32) {
		for _, r := range text {
			n += oneIf(scriptOf(r) >= kanji && r != '等')
		}
		return n
	}
	covered := 0
	f.lexicon.each(folded, func(_, start, end int) {
		if end > covered {
			have, covered = have+count(folded[max(start, covered):end]), end
		}
	})
	return have / (count(folded) + 1)
}

// contender is a provision that may answer.
type contender struct {
	candidate
	survey   *survey
	fit      Fit
	hit      Hit
	passages []passage
	phrases  set    // all that it has
	text     string // from the passage that fits best
}

// openingLength is the characters in which a provision usually says who or what it is about.
const openingLength = 50

var exceptionWords = []string{"特例", "経過措置", "準用", "読替"}

// examine reads a contender, and fills in the measures that need its text and no other's.
func (f *finder) examine(reader *mirror.ProvisionReader, c *contender) (err error) {
	c.hit, c.text, err = c.survey.read(reader, c.candidate)
	if err != nil {
		return err
	}
	if body, ok := strings.CutPrefix(c.text, c.hit.Caption+"\n"); ok && body != "" {
		c.text = body
	}
	caption, path, body := law.Fold(c.hit.Caption), law.Fold(c.hit.Path), law.Fold(c.text)
	above := f.passageOf(caption + "\n" + path)
	lines := strings.Split(body, "\n")
	best := f.measurePassages(c, above, lines)
	if definition := f.measureDefinitions(&c.fit, lines); definition >= 0 {
		best = definition
	}
	for range best {
		_, c.text, _ = strings.Cut(c.text, "\n")
	}
	m := &c.fit
	m[passageFocus] = f.focus(lines[best])
	for _, term := range f.quoted {
		m[quotedFit] += (oneIf(strings.Contains(caption, term)) + oneIf(strings.Contains(body, term))) / float32(2*len(f.quoted))
	}
	m[openingFit] = f.passageOf(caption + "\n" + body[:skip(body, openingLength)]).clues.sum(&f.shares)
	if c.survey.places[c.at].heading != 0 {
		m[headingFit] = f.passageOf(path).clues.sum(&f.shares)
	}
	m[headingFocus] = f.focus(path[strings.LastIndexByte(path, ' ')+1:])
	f.measureCaption(m, strings.Trim(caption, "（）"))
	return nil
}

func (f *finder) measureCaption(m *Fit, caption string) {
	if caption == "" {
		m[captionFocus] = m[headingFocus]
		return
	}
	m[captionFocus] = f.focus(caption)
	if strings.Contains(f.text, strings.TrimSuffix(caption, "等")) {
		m[wholeCaption] = float32(min(utf8.RuneCountInString(caption), 8)) / 8
	}
	m[exception] = oneIf(slices.ContainsFunc(exceptionWords, func(word string) bool {
		return strings.Contains(caption, word) && !strings.Contains(f.text, word)
	}))
	m[purpose] = oneIf((caption == "目的" || caption == "趣旨" || caption == "この法律の目的") && !strings.Contains(f.text, "目的"))
}

// nearbyLines is how many passages before one count as its setting, as the head of a table's row does.
const nearbyLines = 3

// measurePassages scores each line of a folded body with the words above the provision, its opening
// line and the lines just before. It returns the number of the line that fits best.
func (f *finder) measurePassages(c *contender, above passage, lines []string) (best int) {
	c.passages, c.phrases = make([]passage, len(lines)), above.phrases
	var most float32
	for n, line := range lines {
		p := f.passageOf(line)
		c.passages[n], c.phrases = p, c.phrases.with(p.phrases)
		setting := c.passages[0].clues
		for _, before := range c.passages[max(0, n-nearbyLines):n] {
			setting = setting.with(before.clues)
		}
		own, setting := p.clues.without(above.clues), setting.without(p.clues.with(above.clues))
		score := func(shares *[setSize]float32) float32 {
			return above.clues.sum(shares) + p.damping*own.sum(shares) + setting.sum(shares)/3
		}
		c.fit[passageFit] = max(c.fit[passageFit], score(&f.shares))
		c.fit[askedPassage] = max(c.fit[askedPassage], score(&f.askedShares))
		c.fit[sharpPassage] = max(c.fit[sharpPassage], score(&f.sharpShares))
		if share := p.damping * p.clues.sum(&f.shares); share > most {
			most, best = share, n
		}
	}
	return best
}

// afterTerm is how a question goes on when it asks what a term means, or whether something falls under it.
var afterTerm = []string{"に該当", "とは", "の定義", "に当た", "にあた", "に含まれ", "の意味", "の範囲", "になり", "になる", "となり", "となる"}

// measureDefinitions measures the terms of the question that folded lines define, as the item
// 十二　課税仕入れ　…をいう。 and the paragraph 「労働者」とは、… do. It returns the number of the line that
// defines the term which is asked about, or -1.
func (f *finder) measureDefinitions(m *Fit, lines []string) (asked int) {
	var characters, longestAsked int
	asked = -1
	for n, line := range lines {
		term := termDefinedBy(line)
		if term == "" || !strings.Contains(f.text, term) {
			continue
		}
		characters += utf8.RuneCountInString(term) - 1
		isAsked := slices.ContainsFunc(afterTerm, func(after string) bool { return containsAny(f.text, []string{term + after, term + "」" + after}) })
		if isAsked && len(term) > longestAsked {
			asked, longestAsked = n, len(term)
		}
	}
	m[defines], m[classifies] = float32(characters)/float32(characters+4), oneIf(asked >= 0)
	return asked
}

func termDefinedBy(line string) (term string) {
	if before, _, found := strings.Cut(line, "」とは"); found {
		_, term, _ = strings.Cut(before, "「")
	} else if columns := strings.SplitN(line, " ", 3); len(columns) == 3 && containsAny(columns[2], []string{"をいう", "をいい"}) {
		term = columns[1]
	}
	return term
}

// relativeMeasures are taken against the best in the shortlist.
var relativeMeasures = []int{passageFit, sharpPassage, phraseFit, phraseRun}

// calibrate sets what each phrase is worth, and the best of the relativeMeasures, by an examined shortlist.
func (f *finder) calibrate(shortlist []contender) {
	var having [setSize]int
	for i := range shortlist {
		for phrase := range shortlist[i].phrases.members {
			having[phrase]++
		}
	}
	for phrase, count := range having {
		f.phraseWorths[phrase] = inverseFrequency(len(shortlist)+1, max(count, len(shortlist)/40))
	}
	// A question's one shared phrase is no proof, so the best is never taken to be less than a few.
	f.best = Fit{phraseFit: 8, phraseRun: 8}
	for i := range shortlist {
		f.measurePhrases(&shortlist[i])
		for _, measure := range relativeMeasures {
			f.best[measure] = max(f.best[measure], shortlist[i].fit[measure])
		}
	}
}

func (f *finder) measurePhrases(c *contender) {
	c.fit[phraseFit] = c.phrases.sum(&f.phraseWorths)
	for _, p := range c.passages {
		c.fit[phraseRun] = max(c.fit[phraseRun], p.damping*p.phrases.sum(&f.phraseWorths))
	}
}

// settle gives examined contenders their final scores. The first that it is given set the standard.
func (f *finder) settle(all []contender) {
	if f.best[passageFit] == 0 {
		f.calibrate(all)
	}
	for i := range all {
		c := &all[i]
		f.measurePhrases(c)
		for _, measure := range relativeMeasures {
			c.fit[measure] = ratio(c.fit[measure], f.best[measure])
		}
		c.score = c.fit.Score(&QuestionWeights().Final)
	}
}
