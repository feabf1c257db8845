package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Arguments turns the name=value words of a command line into the JSON for Call,
// typed by the tool's schema: article=709 is a string, limit=5 a number, and
// at=令和8年4月1日 a date.
// An array is given as JSON or by repeating its name. A value that does not fit
// is passed on as text, so that Call explains it as it would to any client.
func (s *Server) Arguments(tool string, words []string) ([]byte, error) {
	var schema Schema
	if t := s.find(tool); t != nil {
		schema = t.Schema
	}
	args := Args{}
	for _, word := range words {
		if !utf8.ValidString(word) {
			return nil, fmt.Errorf("引数 %q が UTF-8 ではありません。端末の文字コードを確かめてください", word)
		}
		name, text, ok := cutWord(word)
		if !ok {
			return nil, fmt.Errorf("引数は 名前=値 の形で指定してください（空白を含む値は引用符で囲みます）: %s", word)
		}
		value := typed(schema.Find(name), text)
		if earlier, repeated := args.Get(name); repeated {
			before, isList := earlier.([]any)
			more, isListToo := value.([]any)
			if !isList || !isListToo {
				return nil, fmt.Errorf("引数 %s が 2 回指定されています", name)
			}
			value = slices.Concat(before, more)
		}
		args = args.With(name, value)
	}
	return args.MarshalJSON()
}

// cutWord splits at the first equals sign, which an input method may have made full-width.
func cutWord(word string) (name, value string, ok bool) {
	i := strings.IndexAny(word, "=＝")
	if i <= 0 {
		return "", "", false
	}
	_, size := utf8.DecodeRuneInString(word[i:])
	return width.Fold.String(strings.TrimSpace(word[:i])), word[i+size:], true
}

func typed(p *Param, text string) any {
	if p == nil {
		return text
	}
	folded := width.Fold.String(strings.TrimSpace(text))
	switch p.Kind {
	case KindInteger, KindNumberOrString:
		if n, err := strconv.Atoi(folded); err == nil {
			return n
		}
	case KindBoolean:
		if b, err := strconv.ParseBool(folded); err == nil {
			return b
		}
	case KindDate:
		if day, err := law.ParseWrittenDay(folded); err == nil {
			return day
		}
		return folded
	case KindArray:
		var items []json.RawMessage
		if json.Unmarshal([]byte(text), &items) != nil {
			return []any{typed(p.Item, text)}
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = item
		}
		return list
	case KindObject:
		if json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	case KindString:
	}
	return text
}
