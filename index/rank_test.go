package index

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderAgreesWithASortAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		got := make([]candidate, random.IntN(200))
		for i, at := range random.Perm(len(got)) {
			got[i] = candidate{at: int32(at), score: float32(random.IntN(8)), bm25: float32(random.IntN(3))}
		}
		want, n := slices.SortedFunc(slices.Values(got), candidate.compare), 1+random.IntN(60)
		order(got, n)
		slices.SortFunc(got[min(n, len(got)):], candidate.compare)
		if !slices.Equal(got, want) {
			t.Fatalf("the best %d:\ngot  %v\nwant %v", n, got, want)
		}
	}
}
