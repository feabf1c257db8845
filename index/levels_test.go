package index

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLevelsAgreeWithPlainArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 20))
	for range 5000 {
		var a, b levels
		for range 1 + random.IntN(groupSize) {
			a |= levels(1+random.IntN(maxLevel)) << (levelBits * random.IntN(groupSize))
			b |= levels(1+random.IntN(maxLevel)) << (levelBits * random.IntN(groupSize))
		}
		if back := levelsOf(a.frequency()); back != a {
			t.Fatalf("%o is stored as %d, which reads as %o", a, a.frequency(), back)
		}
		for member := range groupSize {
			if a.least(b).of(member) != min(a.of(member), b.of(member)) || a.most(b).of(member) != max(a.of(member), b.of(member)) {
				t.Fatalf("member %d of %o and %o: least %o, most %o", member, a, b, a.least(b), a.most(b))
			}
		}
	}
}

func TestTheAnalyzerCountsEachMembersPairsApart(t *testing.T) {
	var many strings.Builder // more distinct pairs than the table starts with
	for r := rune(0x4E00); r < 0x4E00+9000; r++ {
		many.WriteRune(r)
	}
	analysed, lengths := new(analyzer).analyze([]string{"星空 星空", many.String(), strings.Repeat("星空", 50)})
	unpacked := (&field{terms: analysed, scratch: &scratch{}}).AnalyzedTokenFrequencies()
	for term, want := range map[string]levels{"星空": 0o702, "空星": 0o700, "空": 0o102, "一丁": 0o010} {
		if got := levelsOf(uint64(unpacked[term].Frequency())); got != want {
			t.Errorf("%s has the levels %o, want %o", term, got, want)
		}
	}
	if len(unpacked) != 9003 || lengths[0] != 4 {
		t.Errorf("%d terms and the lengths %v", len(unpacked), lengths)
	}
}
