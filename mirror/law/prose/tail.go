package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// maxCaption is the length of the longest captions, in characters.
const maxCaption = 120

// finish reads what follows a provision, and records the citation.
func (s *scanner) finish(c *Citation) {
	s.readParts(c)
	end := s.readRemarks(c)
	if before, ok := s.former[lawKey(c.Source)+string(c.Num)]; ok && c.Kind <= Perhaps && presentMarks.ends(s.text[:c.start]) == 0 {
		c.Kind, c.Before = Former, before
	}
	s.attribute(c, end)
	s.add(*c)
	s.bracketUntil = max(s.bracketUntil, c.bracketEnd)
	if c.Confidence == Stated && c.Name != "" {
		s.remember(c.Source, c.end)
	}
	s.noteCitation(c, end)
	s.provision = c
	if !c.passing {
		s.withArticle = c
	}
	if c.Paragraph != 0 || c.Item != "" || c.Kind == Unplaced {
		s.withParagraph = c
	}
	if c.Item != "" || c.Kind == Unplaced {
		s.withItem = c
	}
	if end > c.end {
		s.resume[end] = s.antecedents
	}
	if c.Quote != "" && s.quotedUntil > c.end {
		s.resume[s.quotedUntil] = s.antecedents
	}
	s.expectMember(c, end)
}

var partWords = []struct {
	Part
	words
}{
	{Proviso, wordsOf("ただし書き ただし書 但し書き 但し書 但書き 但書 ただしがき")},
	{LaterPart, wordsOf("後段 中段")},
	{EachItem, wordsOf("各号")},
	{InBrackets, wordsOf("括弧書き 括弧書 かっこ書き かっこ書 カッコ書き カッコ書")},
}

// wordOnTable matches the words that begin as の表 does.
var wordOnTable = phrase.Pattern(`^の表[見現題決彰]`)

// readParts reads the subitems and the words such as ただし書 that narrow a citation.
func (s *scanner) readParts(c *Citation) {
	if s.gaps[c.end] >= line {
		return
	}
	at := c.end + len(s.text[c.end:]) - len(strings.TrimPrefix(s.text[c.end:], " "))
	if c.Item != "" || c.Paragraph != 0 {
		s.readSubitems(c, at)
	}
	at = max(at, c.end)
	rest := s.after(at)
	if strings.HasPrefix(rest, "各号列記") {
		c.end = at + ref.Qualifiers(rest)
		return
	}
	link := len(rest) - len(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(rest, "本文"), "及び"), "の"))
	for _, part := range partWords {
		if size := part.starts(rest[link:]); size > 0 && s.gaps[at] < line {
			c.Part, c.end = part.Part, at+link+size
		}
	}
	if !wordOnTable().MatchString(s.after(c.end)) {
		c.end += ref.Qualifiers(s.after(c.end))
	}
}

func (s *scanner) readSubitems(c *Citation, at int) {
	label, end := s.subitemAt(at)
	if label == "" && strings.HasPrefix(s.text[at:], "の") {
		label, end = s.subitemAt(at + wide)
	}
	if label == "" || c.Item == "" && law.IsKanji(first(s.text[end:])) {
		return
	}
	c.Subitem, c.end = label, end
	for {
		link, _ := ref.Connector(s.text[c.end:])
		label, end = s.subitemAt(c.end + link)
		if link == 0 || label == "" {
			return
		}
		c.MoreSubitems, c.end = c.MoreSubitems+string(first(label)), end
	}
}

const iroha = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"

var (
	// katakanaProse matches a particle of an old statute with the words after it: ニ依リ, ノ規定ハ.
	katakanaProse = phrase.Pattern(`^[ニハノヲトモヘ]\p{Han}{1,4}\p{Katakana}|^[ノヲ]\p{Han}`)
	subitemNumber = phrase.Pattern(`^（[0-9]{1,2}）`)
)

// subitemAt reads the イ or イ(1) at an offset.
func (s *scanner) subitemAt(at int) (label string, end int) {
	rest := s.after(at)
	r := first(rest)
	if !strings.ContainsRune(iroha, r) || s.gaps[at] >= line {
		return "", 0
	}
	if s.gaps[at+wide] == noGap && (law.IsKatakana(first(rest[wide:])) || katakanaProse().MatchString(rest)) {
		return "", 0
	}
	end = at + wide
	if s.gaps[end] == noGap {
		end += len(subitemNumber().FindString(s.text[end:]))
	}
	return strings.NewReplacer("（", "(", "）", ")").Replace(s.text[at:end]), end
}

// presentNumber matches the remark that gives a former article's number today: （現行法第31条）.
var presentNumber = phrase.Pattern(`^現(?:行法?|在の|法)?(?:では|の)?、?第?[0-9一二三四五六七八九十]`)

// onlyParts matches a bracket that only narrows the article before it: （第1項・第2項）.
var onlyParts = phrase.Pattern(`^(?:第?[0-9]+[項号][、・]?)+$`)

// readRemarks reads the brackets after a citation, and returns where they end.
func (s *scanner) readRemarks(c *Citation) int {
	at := c.end + len(s.text[c.end:]) - len(strings.TrimPrefix(s.text[c.end:], " "))
	for n := 0; n < 3 && s.gaps[at] < line; n++ {
		inside, end := s.enclosed(at, "（", maxBracket)
		if end == 0 || s.own.headings[end] {
			break
		}
		if !s.readFormerRemark(c, inside) && n == 0 && inside != c.Name && utf8.RuneCountInString(inside) <= maxCaption && !onlyParts().MatchString(inside) {
			doubled := s.closers[at+wide] == end-wide
			c.Bracket, c.bracketEnd, c.Gloss = inside, end, doubled || strings.ContainsRune("《«≪", s.original[s.origin[at]])
			if doubled {
				c.Bracket = inside[wide : len(inside)-wide]
			}
		}
		if c.Paragraph == 0 && scanChain(inside).Top == law.ParagraphLevel && strings.HasPrefix(inside, "第") {
			s.narrowed, s.narrowedUntil = c, end
		}
		at = end
		// 第5条（定義）第2項
		more := s.chainAt(end)
		if more.end > 0 && more.Step == law.Absolute && !more.InSuppl() && s.gaps[end] < wrap && c.Item == "" &&
			(more.Top == law.ParagraphLevel && c.Paragraph == 0 || more.Top == law.ItemLevel) {
			c.Paragraph, c.Item, c.end = max(c.Paragraph, more.Paragraph), more.Item, more.end
			s.readParts(c)
			at = c.end
		}
	}
	return at
}

// readFormerRemark reads a bracket which says that the article before it is not today's.
func (s *scanner) readFormerRemark(c *Citation, inside string) bool {
	note, onward, _ := strings.Cut(inside, "以下")
	note = strings.TrimRight(note, "。、")
	isFormer := note == "旧" || formerNotes.starts(note) > 0 && len(note) <= 6*wide || amendedBy(note) != "" || presentNumber().MatchString(note) ||
		wordsOf("改正前 改正前のもの 廃止前のもの 削除前のもの 改正前の規定").ends(note) > 0
	if !isFormer || c.Kind > Former {
		return false
	}
	c.Kind, c.Before = Former, amendedBy(note)
	if strings.Contains(onward, "同じ") {
		s.former[lawKey(c.Source)+string(c.Num)] = c.Before
	}
	s.define(shortName(inside), c.Source)
	return true
}

var listLinks = wordsOf("と や / - 、また 、さらに あるいは 、あるいは ないしは ;")

// expectMember says where the next member of a list may begin, after a citation whose brackets end at
// an offset.
func (s *scanner) expectMember(c *Citation, at int) {
	if _, quoteEnd := s.enclosed(at, "「", maxQuote); quoteEnd > 0 {
		at = quoteEnd
	}
	at += ref.Qualifiers(s.after(at))
	link, _ := ref.Connector(s.text[at:])
	link = max(link, listLinks.starts(s.text[at:]))
	// At the start of a line, a mark is a bullet.
	sameLine := s.gaps[at] < wrap || s.gaps[at] == wrap && (link > wide || first(s.text[at:]) == '、')
	if !sameLine || link == 0 && at != c.end {
		return
	}
	at += link
	if s.gaps[at] == paragraph && s.looksLikeHeading(at) {
		return
	}
	l := lead{mention: mention{Source: c.Source}, list: c}
	s.leads[at] = l
	if strings.HasPrefix(s.text[at:], "旧") && c.Kind <= Former { // 法法64の2、旧63
		l.Kind = Former
		s.leads[at+wide] = l
	}
}
