package index

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// Fit holds the measures, each from 0 to about 1, of how well a provision answers a question.
type Fit [measures]float32

// The measures. weights.txt has a line for each, in this order.
const (
	// Of the provision's law.
	lawTopic     = iota // how much more of the question's words it has than laws at large, against the best law
	familyTopic         // likewise for an Act with its 施行令 and 施行規則
	lawCoverage         // the share of the clues that it has anywhere
	lawBest             // the textFit of its best provision
	titleFit            // the share of the clues in its title
	titleFocus          // the share of its title that the question has
	lawAuthority        // how many laws cite it
	lawSize
	coreLaw
	basicCode
	isAct
	namedLaw
	relatedLaw
	hintedLaw // the question has a word that topics.txt gives for it

	// Of the provision, from the index.
	textFit    // BM25 over the clues, against the best provision's
	localFit   // BM25 with the clues' rarity within its law, against the best provision's there
	askedFit   // BM25 over the clues of the sentence that asks, against the best provision's
	sharpFit   // likewise with the rarest clues counting far more
	coverage   // the share of the clues that it has, whatever its length
	captionFit // the clues in its caption, against the best caption's
	bulk       // its length, on a logarithmic scale
	citedLevelFit
	centrality   // citedLevelFit in a law that is on the question's topic, if the question is long
	generalRule  // it stands under a heading such as 総則 or 通則, the more so the fewer others do
	generalTopic // generalRule where centrality would count
	inSuppl
	inAppendix
	wantedSuppl    // it is in a 附則, and the question asks for a transitional rule
	wantedAppendix // it is an appendix, and the question asks for an amount or a table
	isCited
	hasNumber
	implements

	// Of the provision, from its text.
	passageFit   // the clues in its best paragraph, item or row, with those above it, against the best provision's
	passageFocus // the share of that passage that the question has
	askedPassage // the share of the asking sentence's clues in its best passage for them
	sharpPassage // as passageFit, with the rarest clues counting far more
	openingFit   // the share of the clues in its caption and first words, which state its subject
	phraseFit    // the question's phrases that it has, by their rarity in the shortlist, against the best provision's
	phraseRun    // likewise in one passage
	captionFocus // the share of its caption that the question has
	wholeCaption // the question has its caption word for word
	quotedFit    // the share of the terms in the question's brackets that it has, twice if in its caption
	headingFit   // if it opens a division, the share of the clues in its headings
	headingFocus // the share of its innermost heading that the question has
	defines      // it defines terms that the question uses
	classifies   // it defines a term whose meaning, or whether something falls under it, is asked
	exception    // its caption says that it modifies another rule, and the question does not
	purpose      // it states the law's purpose
	measures
)

// Weights say what each measure adds to a provision's score.
type Weights struct {
	Names [measures]string
	// Proposal chooses the shortlist, and has 0 for the measures that need the text. Final orders it.
	Proposal, Final Fit
	// Fixed marks the measures whose weights are chosen, not fitted.
	Fixed [measures]bool
}

//go:embed weights.txt
var weightsText string

// QuestionWeights returns the weights in use. The acceptance tests fit them to labelled questions.
var QuestionWeights = sync.OnceValue(func() *Weights {
	w, i := &Weights{}, 0
	for line := range strings.Lines(weightsText) {
		columns := strings.Fields(line)
		if line[0] == '#' {
			continue
		}
		proposal, _ := strconv.ParseFloat(columns[1], 32)
		final, _ := strconv.ParseFloat(columns[2], 32)
		w.Names[i], w.Proposal[i], w.Final[i], w.Fixed[i] = columns[0], float32(proposal), float32(final), len(columns) > 3
		i++
	}
	return w
})

// Score returns the weighted sum of the measures.
func (f *Fit) Score(weights *Fit) (sum float32) {
	for i, measure := range f {
		sum += weights[i] * measure
	}
	return sum
}

func oneIf(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
