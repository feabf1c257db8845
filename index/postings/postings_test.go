package postings

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// build writes an index with a segment for each batch, and a group for each perGroup texts.
func build(t *testing.T, perGroup int, merged bool, batches ...[]Text) string {
	t.Helper()
	path, provisions := filepath.Join(t.TempDir(), "index"), 0
	b := NewBuilder("", path)
	for _, batch := range batches {
		var groups []*Group
		for texts := range slices.Chunk(batch, perGroup) {
			groups = append(groups, Analyze(texts))
		}
		provisions += len(batch)
		must(t, b.Write(groups))
	}
	if merged {
		must(t, b.Merge(t.Context()))
	}
	must(t, b.Finish(provisions))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Index {
	t.Helper()
	ix, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, ix.Close()) })
	return ix
}

// matches returns the matches of a word, by provision. Unless near is "", it asks only for those near that word's.
func matches(t *testing.T, ix *Index, word, near string) map[mirror.ProvisionID]Match {
	t.Helper()
	r := ix.Reader()
	defer r.Release()
	in := func(segment int, text string, near []Match) []Match {
		w, err := r.Word(text)
		must(t, err)
		found, err := r.Matches([]Match{}, segment, w, near)
		must(t, err)
		return found
	}
	all := map[mirror.ProvisionID]Match{}
	for segment := range ix.segments {
		var others []Match
		if near != "" {
			others = in(segment, near, nil)
		}
		for _, m := range in(segment, word, others) {
			all[m.ID] = m
		}
	}
	return all
}

func occurrences(text, word string) (count uint16) {
	for i := range text {
		if strings.HasPrefix(text[i:], word) {
			count++
		}
	}
	return count
}

// With so few letters, nearly every text has every pair of a phrase that it lacks.
func TestMatchesAreThoseOfAPlainScan(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 3))
	draw := func(letters string, length int) string {
		all, drawn := []rune(letters), make([]rune, length)
		for i := range drawn {
			drawn[i] = all[random.IntN(len(all))]
		}
		return string(drawn)
	}
	texts := make([]Text, 300)
	for i := range texts {
		texts[i] = Text{ID: mirror.ProvisionID(i), Text: draw("第第一二項号𠮟a \n", random.IntN(400))}
	}
	for _, merged := range []bool{false, true} {
		ix := open(t, build(t, 9, merged, texts[:100], texts[100:110], texts[110:200], texts[200:]))
		for range 300 {
			word, near := draw("第第一二項号𠮟a", 1+random.IntN(7)), draw("第一二項", 5*random.IntN(2))
			found := matches(t, ix, word, near)
			for _, text := range texts {
				if got, want := found[text.ID].Count, occurrences(text.Text, word); got != want && strings.Contains(text.Text, near) {
					t.Fatalf("merged %v: %q near %q is %d times in %q, want %d", merged, word, near, got, text.Text, want)
				}
			}
		}
	}
}

func TestAMatchSaysHowTheWordStandsInTheCaption(t *testing.T) {
	ix := open(t, build(t, 5, false, []Text{{0, "前文", 0}, {1, "（星空の観測）\n何人も、ＬＥＤによつて星空を妨げない。", 7}}))
	for word, want := range map[string]Match{
		"星空":     {Count: 2, Caption: InCaption | BeginsCaption},
		"観測":     {Count: 1, Caption: InCaption | EndsCaption},
		"の":      {Count: 1, Caption: InCaption},
		"星空の観測":  {Count: 1, Caption: InCaption | BeginsCaption | EndsCaption},
		"ledによつ": {Count: 1},
		"）何":     {},
		"文（":     {},
	} {
		if got := matches(t, ix, word, "")[1]; got.Count != want.Count || got.Caption != want.Caption {
			t.Errorf("%s: %+v, want %+v", word, got, want)
		}
	}
}

func TestTheCoverHasEveryCharacterAndAvoidsCommonPairs(t *testing.T) {
	for _, c := range []struct {
		provisions []int
		want       []uint32
	}{
		{[]int{5}, []uint32{0}},
		{[]int{5, 9}, []uint32{0, 1}},
		{[]int{50, 90, 50}, []uint32{0, 2}},
		{[]int{50, 40, 900, 50}, []uint32{0, 1, 3}},
		{[]int{50, 1, 50}, []uint32{0, 1, 2}},
	} {
		var pairs []piece
		for i, provisions := range c.provisions {
			pairs = append(pairs, piece{offset: uint32(i), provisions: provisions})
		}
		var got []uint32
		for _, p := range cheapestCover(pairs) {
			got = append(got, p.offset)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%v: covered by %v, want %v", c.provisions, got, c.want)
		}
	}
}

func TestLegacyLevelsAgreeWithPlainArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 20))
	for range 5000 {
		a, b := levels(random.Uint64()>>4), levels(random.Uint64()>>4)
		for shift := 0; shift < levelBits*legacyGroupSize; shift += levelBits {
			x, y := a>>shift&maxLevel, b>>shift&maxLevel
			if a.least(b)>>shift&maxLevel != min(x, y) || a.most(b)>>shift&maxLevel != max(x, y) {
				t.Fatalf("bit %d of %o and %o: least %o, most %o", shift, a, b, a.least(b), a.most(b))
			}
		}
	}
}
