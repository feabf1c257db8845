package law

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Num numbers an article, item or division as the XML does: "709", "57_2" for 第五十七条の二, and
// "534:535" for a merged range of deleted ones.
type Num string

// WholeNum returns the number that has no branches, or "" for one below 1.
func WholeNum(n int) Num {
	if n < 1 {
		return ""
	}
	return Num(strconv.Itoa(n))
}

// ErrBadNum marks a number that cannot be read.
var ErrBadNum = errors.New("番号を読めません")

// ParseNum reads a number as people write it, with unit 条, 号, 章 and so on: 709, 第３０条の２,
// 三十の二, 第30の2条, 30_2. Digit-by-digit kanji (三〇) and 30-2 are refused.
func ParseNum(s, unit string) (Num, error) {
	text := strings.TrimPrefix(Narrow(s), "第")
	if before, after, found := strings.Cut(text, unit); found && unit != "" {
		after = strings.TrimSpace(after)
		if after != "" && strings.IndexFunc(after, isBranchMark) != 0 {
			return "", fmt.Errorf("%w: %s", ErrBadNum, s)
		}
		text = before + after
	}
	var parts []string
	for part := range strings.SplitSeq(strings.Map(unifyBranchMark, text), "_") {
		part = strings.TrimSpace(part)
		n, size := ScanNumber(part)
		if n < 1 || size != len(part) {
			return "", fmt.Errorf("%w: %s", ErrBadNum, s)
		}
		parts = append(parts, strconv.Itoa(n))
	}
	return Num(strings.Join(parts, "_")), nil
}

// ParseNumOrRange is ParseNum that also reads a merged range: 534:535, 第534条及び第535条,
// 第170条から第174条まで.
func ParseNumOrRange(s, unit string) (Num, error) {
	for _, mark := range []string{":", "：", "及び", "から"} {
		if from, to, ok := strings.Cut(s, mark); ok {
			first, err1 := ParseNum(from, unit)
			last, err2 := ParseNum(strings.TrimSuffix(strings.TrimSpace(to), "まで"), unit)
			if err1 != nil || err2 != nil {
				return "", fmt.Errorf("%w: %s", ErrBadNum, s)
			}
			return first + ":" + last, nil
		}
	}
	return ParseNum(s, unit)
}

func isBranchMark(r rune) bool { return r == 'の' || r == 'ノ' || r == '_' }

func unifyBranchMark(r rune) rune {
	if isBranchMark(r) {
		return '_'
	}
	return r
}

const kanjiDigits = "〇一二三四五六七八九"

func kanjiValue(r rune) int {
	switch r {
	case '一':
		return 1
	case '二':
		return 2
	case '三':
		return 3
	case '四':
		return 4
	case '五':
		return 5
	case '六':
		return 6
	case '七':
		return 7
	case '八':
		return 8
	case '九':
		return 9
	case '十':
		return 10
	case '百':
		return 100
	case '千':
		return 1000
	}
	return 0
}

// ScanNumber reads the longest number at the start of s, in digits of either width or in kanji with
// 十, 百 and 千. It returns its value and its length in bytes, which is 0 when there is none.
func ScanNumber(s string) (n, size int) {
	for _, r := range s {
		if r >= '０' && r <= '９' {
			n, size = n*10+int(r-'０'), size+len("０")
		} else if r >= '0' && r <= '9' {
			n, size = n*10+int(r-'0'), size+1
		} else {
			break
		}
		if n >= 1e8 {
			break
		}
	}
	if size > 0 {
		return n, size
	}
	digit, ceiling := 0, 10000
	for _, r := range s {
		v := kanjiValue(r)
		if v == 0 || v >= ceiling || v < 10 && digit != 0 {
			break
		}
		if v < 10 {
			digit = v
		} else {
			n, digit, ceiling = n+max(digit, 1)*v, 0, v
		}
		size += len("一")
	}
	return n + digit, size
}

// Kanji writes n as statutes do: 1050 is 千五十.
func Kanji(n int) string {
	if n <= 0 {
		return "〇"
	}
	var out string
	if n >= 10000 {
		out, n = Kanji(n/10000)+"万", n%10000
	}
	for _, place := range []struct {
		value int
		name  string
	}{{1000, "千"}, {100, "百"}, {10, "十"}, {1, ""}} {
		digit := n / place.value % 10
		if digit > 1 || digit == 1 && place.value == 1 {
			out += kanjiDigits[digit*3 : digit*3+3]
		}
		if digit > 0 {
			out += place.name
		}
	}
	return out
}

// Arabic rewrites every number in s in ASCII digits, digit-by-digit kanji (二八) included.
func Arabic(s string) string {
	var out strings.Builder
	for s != "" {
		n, size := ScanNumber(s)
		if run := s[:len(s)-len(strings.TrimLeft(s, kanjiDigits))]; len(run) > size {
			for _, r := range run {
				out.WriteByte(byte('0' + kanjiValue(r)))
			}
			size = len(run)
		} else if size > 0 {
			out.WriteString(strconv.Itoa(n))
		} else {
			_, size = utf8.DecodeRuneInString(s)
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// String returns the form that responses use: 57の2.
func (n Num) String() string { return strings.ReplaceAll(string(n), "_", "の") }

// Label returns the number with its unit: 第57条の2, 第4条及び第5条, 第170条から第174条まで.
func (n Num) Label(unit string) string {
	if first, last := n.Bounds(); first != last {
		if first.next() == last {
			return first.Label(unit) + "及び" + last.Label(unit)
		}
		return first.Label(unit) + "から" + last.Label(unit) + "まで"
	}
	head, branches, _ := strings.Cut(string(n), "_")
	if branches != "" {
		return "第" + head + unit + "の" + Num(branches).String()
	}
	return "第" + head + unit
}

// KanjiLabel is Label as statutes write it: 第五十七条の二.
func (n Num) KanjiLabel(unit string) string { return KanjiNumbers(n.Label(unit)) }

// KanjiNumbers rewrites every run of ASCII digits in kanji.
func KanjiNumbers(s string) string {
	var out strings.Builder
	for {
		start := strings.IndexAny(s, "0123456789")
		if start < 0 {
			return out.String() + s
		}
		value, size := ScanNumber(s[start:])
		out.WriteString(s[:start] + Kanji(value))
		s = s[start+size:]
	}
}

// next returns the number after n at the same level.
func (n Num) next() Num {
	cut := strings.LastIndexByte(string(n), '_') + 1
	last, _ := strconv.Atoi(string(n[cut:]))
	return n[:cut] + Num(strconv.Itoa(last+1))
}

// Bounds returns the ends of a merged range, or n twice.
func (n Num) Bounds() (first, last Num) {
	if from, to, ok := strings.Cut(string(n), ":"); ok {
		return Num(from), Num(to)
	}
	return n, n
}

// Rest returns the numbers of a merged range after its first: 3 and 4 for 2:4. It is empty for a single number.
func (n Num) Rest() []Num {
	const most = 1000 // a mistyped range must not make an endless list
	first, last := n.Bounds()
	if !first.Before(last) {
		return nil
	}
	var rest []Num
	at := first.next()
	if first.Head() != last.Head() {
		at = Num(strconv.Itoa(first.Head() + 1))
	} else if !strings.Contains(string(first), "_") {
		at = first + "_2"
	}
	for ; at.Before(last) && len(rest) < most; at = at.next() {
		rest = append(rest, at)
	}
	return append(rest, last)
}

// First returns the start of a merged range, or n.
func (n Num) First() Num {
	first, _ := n.Bounds()
	return first
}

// Head returns the number before the branches: 57 for 57の2, and 0 for "".
func (n Num) Head() int {
	head, _ := ScanNumber(string(n))
	return head
}

// Before reports whether n stands before other in a law. Go's < does not: it puts "10" before "9".
func (n Num) Before(other Num) bool { return n.Compare(other) < 0 }

// Between reports whether n is first, last or any number between them.
func (n Num) Between(first, last Num) bool { return !n.Before(first) && !last.Before(n) }

// Covers reports whether n is a merged range that names other. 29:31 covers 30 but not 30の2, which
// it gives no reason to think ever existed.
func (n Num) Covers(other Num) bool {
	first, last := n.Bounds()
	if first == last || strings.Contains(string(other), ":") || first.Compare(other) > 0 || other.Compare(last) > 0 {
		return false
	}
	parent := other[:strings.LastIndexByte(string(other), '_')+1]
	return strings.HasPrefix(string(first), string(parent)) || strings.HasPrefix(string(last), string(parent))
}

// Compare orders numbers as they stand in a law: 9, 9の2, 10. A range counts as its first number.
func (n Num) Compare(other Num) int {
	for a, b := n, other; ; {
		x, restA := a.cutPart()
		y, restB := b.cutPart()
		if c := cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)); c != 0 || x == "" {
			return c
		}
		a, b = restA, restB
	}
}

// cutPart splits a number at its first branch. The end of a range is dropped.
func (n Num) cutPart() (part, branches Num) {
	for i := range len(n) {
		switch n[i] {
		case '_':
			return n[:i], n[i+1:]
		case ':':
			return n[:i], ""
		}
	}
	return n, ""
}
