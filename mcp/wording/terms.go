package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Scope says where a definition holds: この法律, この章の第十条以下, 第百三十五条.
func Scope(d *terms.Definition) string {
	words := d.Scope.Words
	if d.Scope.Onward {
		words += "（" + law.KanjiNumbers(d.Place.Label()) + "の定義より後）"
	}
	if d.Scope.Unstated {
		words += "（範囲の明示なし）"
	}
	return words
}

// DefinitionNote says what a reader must know before relying on a definition, or is "".
func DefinitionNote(d *terms.Definition) string {
	var note string
	if d.Basis == terms.Presumed || d.Via != nil && d.Via.Basis == terms.Presumed {
		note = "この法令自体には定義が無く、根拠法令の定義を示しています。"
	}
	if len(d.Issuers) > 0 && len(d.Delegates) == 0 {
		note += fmt.Sprintf("一部を%sに委ねていますが、それを受けた条文は特定できていません。", strings.Join(d.Issuers, "・"))
	}
	return note
}

// DefinitionForms says what is looked for, so that no result is not read as no definition.
const DefinitionForms = "探したのは「…」とは、用語の一覧と表、（以下「…」という。）、（…をいう／を含む／を除く。以下同じ。）の形です。判例・通達上の意味は含みません。"

// NoDefinition says that a term has no definition where it was looked for, which is "" for all laws.
func NoDefinition(term, where string) string {
	if where == "" {
		return fmt.Sprintf("「%s」を定義する条文は見つかりませんでした。", term) + DefinitionForms
	}
	return fmt.Sprintf("%sで「%s」に及ぶ定義は見つかりませんでした。", where, term) + DefinitionForms
}

// DefinedElsewhere names the definitions of a term that do not reach the place that was asked about.
func DefinedElsewhere(definitions []*terms.Definition) string {
	const most = 5
	if len(definitions) == 0 {
		return ""
	}
	var places []string
	for _, d := range definitions[:min(len(definitions), most)] {
		places = append(places, d.Label()+"（範囲: "+Scope(d)+"）")
	}
	if more := len(definitions) - most; more > 0 {
		places = append(places, fmt.Sprintf("ほか %d 件", more))
	}
	return "同じ法令の次の定義は、ここには及びません: " + strings.Join(places, "、") + "。"
}

// UnreadLaws warns that laws which may hold the answer could not be read. It is empty if there are none.
func UnreadLaws(titles []string) []Notice {
	if len(titles) == 0 {
		return nil
	}
	return []Notice{{Kind: KindIncomplete, Message: strings.Join(titles, "、") + " のその時点の本文を読めなかったため、そこにある定めは含みません。"}}
}
