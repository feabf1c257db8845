package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// Keyword is how the text of a word search was understood.
type Keyword struct {
	// Words must all be in a provision.
	Words []string
	// Scope is the laws that were named beside other words or a citation.
	Scope []Law
	// Citations are hits whatever the Words: 民法709条1項.
	Citations []Citation
	// Operators are the tokens that other engines read as operators, and that are words here: OR, -附則.
	Operators []string

	text string
	// articles are numbers that only raise a hit's score: the 第166条 of 時効 第166条.
	articles []law.Num
}

// ReadKeyword takes a keyword apart. Its own error is a *source.OutOfScopeError. Without a mirror it
// only checks for that.
func ReadKeyword(s *source.Session, typed string, at law.Day) (Keyword, error) {
	k := Keyword{text: law.Typed(typed)}
	entry, _, inDictionary := abbrev.Lookup(k.text)
	if inDictionary && !entry.InScope() {
		return k, &source.OutOfScopeError{Entry: entry}
	}
	if s.Mirror == nil {
		return k, nil
	}
	var tokens []token
	for _, text := range splitKeyword(k.text) {
		tokens = append(tokens, readToken(s, text, at)...)
		if isOperator(text) {
			k.Operators = append(k.Operators, text)
		}
	}
	k.assign(tokens)
	return k, nil
}

// token is a word, which may be a law's name or the address of a provision.
type token struct {
	text    string
	law     *Law
	address *law.Address
	joined  bool // an address that was typed onto its law's name
}

// splitKeyword splits a keyword at spaces and at the punctuation that other engines use as operators. It
// keeps an address together (附則 第3条, 709条 1項), and drops a repeated word.
func splitKeyword(keyword string) []string {
	var texts []string
	for text := range strings.FieldsFuncSeq(keyword, func(c rune) bool { return unicode.IsSpace(c) || c < ' ' || strings.ContainsRune(`"*:()`, c) }) {
		switch last := len(texts) - 1; {
		case last >= 0 && continuesAddress(texts[last], text):
			texts[last] += text
		case !slices.Contains(texts, text):
			texts = append(texts, text)
		}
	}
	return texts
}

func continuesAddress(before, text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if strings.HasSuffix(before, "附則") {
		return strings.Contains(text, "条") && addressIn("附則"+text) != nil
	}
	// Statutes write numbers in kanji, so those stay apart: 第三条 第二項 may be two phrases to find.
	typedNumber := hasDigit(text) && strings.ContainsAny(text, "項号") || law.Circled(first) > 0
	return typedNumber && strings.Contains(before, "条") && addressIn("1条"+text) != nil
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func isOperator(text string) bool {
	text = law.Narrow(text)
	return slices.Contains([]string{"OR", "AND", "NOT", "|"}, strings.ToUpper(text)) || len(text) > 1 && text[0] == '-'
}

// addressIn returns the provision that a whole text cites by a number or an appendix's name, or nil.
// 附則 and 前文 alone are words.
func addressIn(text string) *law.Address {
	a, err := law.ParseAddress(text)
	named := a.Title != "" && (strings.Contains(text, "第") || hasDigit(text))
	if err != nil || !a.Numbered() && !named {
		return nil
	}
	return &a
}

// readToken returns one token or, for 民法709条, a law and an address.
func readToken(s *source.Session, text string, at law.Day) []token {
	if l := lawNamed(s, text, at); l != nil {
		return []token{{text: text, law: l}}
	}
	const longestAddress = 120 // in bytes
	for i, r := range text {
		if i == 0 || len(text)-i > longestAddress || !unicode.IsDigit(r) && !strings.ContainsRune("第附付別様一二三四五六七八九十百千", r) {
			continue
		}
		if l := lawNamed(s, text[:i], at); l != nil {
			if a := addressIn(text[i:]); a != nil {
				return []token{{text: text[:i], law: l}, {text: text[i:], address: a, joined: true}}
			}
		}
	}
	return []token{{text: text, address: addressIn(text)}}
}

// lawNamed returns the law that a word of a keyword names, or nil. The dictionary has short names that
// are everyday words too (会社, 法令, 家事), and those must not narrow a search without being asked to.
func lawNamed(s *source.Session, word string, at law.Day) *Law {
	if utf8.RuneCountInString(word) == 1 || slices.Contains([]string{"会社", "法令", "法規", "家事"}, word) {
		return nil
	}
	id, err := s.ResolveLocally(word, at)
	// A law number is left as a word, since provisions cite other laws by it.
	if err != nil || id.Law == nil || id.Via == source.ViaTopic || word != id.Title && law.LooksLikeLawNum(word) {
		return nil
	}
	return &Law{word, id.Title, id.ID}
}

// assign gives each token its part. Names alone are words, and so are addresses alone: with no law to
// find the article in, 第三条第一項 is a phrase.
func (k *Keyword) assign(tokens []token) {
	var names, addresses int
	for _, t := range tokens {
		if t.law != nil {
			k.Scope = withLaw(k.Scope, *t.law)
			names++
		} else if t.address != nil {
			addresses++
		}
	}
	if names == len(tokens) || addresses == len(tokens) {
		k.Scope = nil
		for _, t := range tokens {
			k.Words = append(k.Words, t.text)
		}
		return
	}
	owners := k.Scope // an address belongs to the law before it or, if there is none, to each
	for _, t := range tokens {
		switch {
		case t.law != nil:
			owners = []Law{*t.law}
		case t.address == nil:
			k.Words = append(k.Words, t.text)
		case names+addresses == len(tokens):
			k.cite(t, owners)
		case t.joined || t.isTypedArticle():
			k.articles = append(k.articles, t.address.Num)
		default:
			k.Words = append(k.Words, t.text)
		}
	}
}

// isTypedArticle tells 第166条 and 709条1項 from a plain number, and from wording that a statute may have.
func (t token) isTypedArticle() bool {
	whole := *t.address == law.Address{Place: law.Place{Num: t.address.Num}}
	return strings.Contains(t.text, "条") && (whole || hasDigit(t.text))
}

// cite adds an address as a citation. One that is written apart, and as statutes write it, is also a
// phrase: 会社法 第三条第一項 finds that paragraph, and then the provisions of 会社法 that cite it.
func (k *Keyword) cite(t token, owners []Law) {
	for _, l := range owners {
		k.Citations = append(k.Citations, Citation{Typed: l.Typed + t.text, Law: l, Address: *t.address})
	}
	if !t.joined && !hasDigit(t.text) && !t.isTypedArticle() {
		k.Words = append(k.Words, t.text)
	}
}
