// Package phrase looks for any of several wordings in a statute's sentence, and sees past its brackets.
package phrase

import (
	"regexp"
	"strings"
	"sync"
)

// Wide is the size in bytes of every kana, common kanji and full-width mark.
const Wide = 3

// PrefixSize returns the size of the first of the prefixes that s starts with, or 0.
func PrefixSize(s string, prefixes ...string) int {
	for _, p := range prefixes {
		if len(s) >= len(p) && s[len(p)-1] == p[len(p)-1] && s[:len(p)] == p {
			return len(p)
		}
	}
	return 0
}

// SuffixSize returns the size of the first of the suffixes that s ends with, or 0.
func SuffixSize(s string, suffixes ...string) int {
	for _, p := range suffixes {
		if len(s) >= len(p) && s[len(s)-1] == p[len(p)-1] && s[len(s)-len(p):] == p {
			return len(p)
		}
	}
	return 0
}

// Starts reports whether s starts with one of the prefixes.
func Starts(s string, prefixes ...string) bool { return PrefixSize(s, prefixes...) > 0 }

// Ends reports whether s ends with one of the suffixes.
func Ends(s string, suffixes ...string) bool { return SuffixSize(s, suffixes...) > 0 }

// TrimEnd removes the first of the suffixes that s ends with.
func TrimEnd(s string, suffixes ...string) string { return s[:len(s)-SuffixSize(s, suffixes...)] }

// Index returns the offset of the first words in s, or -1. It is strings.Index made quick for Japanese,
// where nearly every character begins with one of a few bytes: it searches from the third byte.
func Index(s, words string) int {
	const skip = Wide - 1
	if len(words) <= skip {
		return strings.Index(s, words)
	}
	for at := 0; at+skip <= len(s); at++ {
		next := strings.Index(s[at+skip:], words[skip:])
		if next < 0 {
			break
		}
		at += next
		if s[at:at+skip] == words[:skip] {
			return at
		}
	}
	return -1
}

// Has reports whether s contains any of the words.
func Has(s string, words ...string) bool {
	for _, w := range words {
		if Index(s, w) >= 0 {
			return true
		}
	}
	return false
}

// Opening returns the offset of the round bracket that is still open at the end of s, or -1.
func Opening(s string) int {
	depth := 0
	for at := len(s) - Wide; at >= 0; at-- {
		switch s[at : at+Wide] {
		case "）":
			depth++
		case "（":
			if depth == 0 {
				return at
			}
			depth--
		}
	}
	return -1
}

// Inside returns the offset just past the round bracket that is still open at the end of s, or 0.
func Inside(s string) int {
	if open := Opening(s); open >= 0 {
		return open + Wide
	}
	return 0
}

// Quoted reports whether the end of s is inside 「」.
func Quoted(s string) bool {
	depth := 0
	for at := len(s) - Wide; at >= 0; at-- {
		switch s[at : at+Wide] {
		case "」":
			depth++
		case "「":
			if depth == 0 {
				return true
			}
			depth--
		}
	}
	return false
}

// Mask returns s with each pair of round brackets, and all between them, turned into as many NUL bytes.
// Offsets in the result are those of s.
func Mask(s string) string {
	first := Index(s, "（")
	if first < 0 {
		return s
	}
	masked := []byte(s)
	var open []int
	for at := first; at+Wide <= len(s); at++ {
		switch mark := s[at : at+Wide]; {
		case mark == "（":
			open = append(open, at)
		case mark == "）" && len(open) > 0:
			clear(masked[open[len(open)-1] : at+Wide])
			open = open[:len(open)-1]
		}
	}
	return string(masked)
}

// Plain returns s without its round brackets and what they hold.
func Plain(s string) string { return strings.ReplaceAll(Mask(s), "\x00", "") }

// Pattern compiles a regular expression when it is first used, which keeps it out of the program's start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
