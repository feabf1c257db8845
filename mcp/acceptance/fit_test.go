package acceptance

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
)

var fit = flag.Bool("fit", false, "fit "+weightsFile+" to the questions that are not held out")

const weightsFile = "../../index/weights.txt"

// example is the shortlist of a labelled question that has an answer in it.
type example struct {
	fits    []index.Fit
	answers []bool
}

// The measures from this one on need a provision's text, so the proposal cannot use them.
const firstTextMeasure = "passageFit"

// TestFitWeights is the tool that writes the weights of find_articles. The shortlists that it learns from
// depend on the weights in use, so run it twice after a change to the measures.
func TestFitWeights(t *testing.T) {
	if !*fit {
		t.Skip("only with -fit")
	}
	r := reference(t)
	session := r.Source.Begin()
	defer session.End()
	var examples []example
	for _, set := range questionSets(t, r) {
		for _, q := range set.tuned {
			found, err := query.Find(t.Context(), session, q.Question, nil, query.Options{Limit: 150})
			if err != nil {
				t.Fatal(err)
			}
			var e example
			for _, h := range found.Hits {
				e.fits, e.answers = append(e.fits, *h.Fit), append(e.answers, slices.Contains(q.Gold, label{h.LawID, h.Place.String()}))
			}
			if slices.Contains(e.answers, true) {
				examples = append(examples, e)
			}
		}
	}
	w := index.QuestionWeights()
	proposal, final := fitted(examples, w, w.Proposal, slices.Index(w.Names[:], firstTextMeasure)), fitted(examples, w, w.Final, len(w.Names))
	var out strings.Builder
	out.WriteString("# The weights of the measures in fit.go, for the proposal and for the final order. Those that are not\n" +
		"# fixed are written by: go test ./mcp/acceptance -run FitWeights -fit\n")
	for i, name := range w.Names {
		fmt.Fprintf(&out, "%-16s %6.2f %6.2f%s\n", name, proposal[i], final[i], map[bool]string{true: " fixed"}[w.Fixed[i]])
	}
	t.Logf("%d questions have an answer in their shortlist", len(examples))
	if err := os.WriteFile(weightsFile, []byte(out.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// fitted returns the weights of the first measures under which the answers are likeliest, when a
// provision's chance grows with the exponential of its score. A penalty on their size keeps them general.
func fitted(examples []example, w *index.Weights, weights index.Fit, measures int) index.Fit {
	const steps, rate, momentum, penalty = 120, 1, 0.9, 0.002
	var velocity index.Fit
	for range steps {
		var slope index.Fit
		for _, e := range examples {
			e.addSlope(&slope, &weights)
		}
		for i := range measures {
			if !w.Fixed[i] {
				velocity[i] = momentum*velocity[i] + slope[i]/float32(len(examples)) - penalty*weights[i]
				weights[i] += rate * velocity[i]
			}
		}
	}
	return weights
}

// addSlope adds the gradient of the logarithm of the chance that the example's first hit is an answer.
func (e example) addSlope(slope, weights *index.Fit) {
	chances := make([]float64, len(e.fits))
	var all, right float64
	for n := range e.fits {
		chances[n] = math.Exp(float64(e.fits[n].Score(weights)))
		all += chances[n]
		if e.answers[n] {
			right += chances[n]
		}
	}
	for n := range e.fits {
		pull := -chances[n] / all
		if e.answers[n] {
			pull += chances[n] / right
		}
		for i, measure := range &e.fits[n] {
			slope[i] += float32(pull) * measure
		}
	}
}
