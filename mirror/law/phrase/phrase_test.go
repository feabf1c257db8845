package phrase

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("同じ。」とa罰𠮟")
	write := func(length int) string {
		var s strings.Builder
		for range length {
			s.WriteRune(letters[random.IntN(len(letters))])
		}
		return s.String()
	}
	for range 5000 {
		s, words := write(random.IntN(12)), write(1+random.IntN(2))
		if got, want := Index(s, words), strings.Index(s, words); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", s, words, got, want)
		}
	}
}

func TestBrackets(t *testing.T) {
	for _, c := range []struct {
		text, plain string
		opening     int
		quoted      bool
	}{
		{"甲", "甲", -1, false},
		{"甲（乙（丙）丁）戊", "甲戊", -1, false},
		{"甲（乙（丙）丁", "甲（乙丁", 3, false},
		{"甲）「乙「丙」", "甲）「乙「丙」", -1, true},
	} {
		if Plain(c.text) != c.plain || len(Mask(c.text)) != len(c.text) || Opening(c.text) != c.opening || Quoted(c.text) != c.quoted {
			t.Errorf("%s: plain %q, opening %d, quoted %v", c.text, Plain(c.text), Opening(c.text), Quoted(c.text))
		}
	}
}
