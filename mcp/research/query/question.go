package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// question is a question as it is being understood.
type question struct {
	index.Question
	session   *source.Session
	at        law.Day
	named     []Law
	citations []Citation
}

// maxFollowed bounds the named laws whose subordinate legislation is looked up.
const maxFollowed = 5

// read takes the citations and the names of laws out of a question. A provision seldom has its own
// number or its law's name, so as words they would find only those that cite it.
func (q *question) read(text string) error {
	names, err := q.session.Names()
	if err != nil {
		return err
	}
	text = law.Typed(text)
	for _, c := range prose.Scan(text, names).Citations {
		q.cite(c)
	}
	text = withoutNames(norm.NFKC.String(text), names, func(word string) bool { return q.name(word).ID != "" })
	q.Text, q.Named = withoutChains(text), IDs(q.named)
	for _, entry := range abbrev.All() {
		if slices.ContainsFunc(entry.Aliases, func(alias string) bool { return strings.Contains(q.Text, alias) }) {
			q.Related = append(q.Related, entry.LawID) // a topic, such as インボイス
		}
	}
	for _, id := range q.Named[:min(len(q.Named), maxFollowed)] {
		if err := q.addSubordinates(id); err != nil {
			return err
		}
	}
	return nil
}

func (q *question) cite(c prose.Citation) {
	switch {
	case c.Num == "" && c.Title == "":
	case c.Kind == prose.Unnamed && c.IsMainArticle():
		q.Articles = append(q.Articles, c.Num)
	case c.Kind == prose.Unnamed && c.Title != "": // 別表第一 alone is a word
	case (c.Kind == prose.Statute || c.Kind == prose.Perhaps) && c.SupplNumber == "":
		q.citations = append(q.citations, Citation{Typed: c.Raw, Law: q.name(cmp.Or(c.Name, c.Number)), Address: c.Address})
	default:
		q.citations = append(q.citations, Citation{Typed: c.Raw, Address: c.Address})
	}
}

// name notes the law that a word names. It returns the zero Law if there is none.
func (q *question) name(word string) Law {
	id, err := q.session.ResolveLocally(word, q.at)
	if err != nil || id.ID == "" || id.Via == source.ViaTopic {
		return Law{}
	}
	l := Law{word, id.Title, id.ID}
	q.named = withLaw(q.named, l)
	return l
}

// addSubordinates adds the laws made under a named law, and their provisions that implement a cited article.
func (q *question) addSubordinates(id string) error {
	store, record, when := q.session.Mirror, q.session.Mirror.Record, q.session.When(q.at)
	children, err := store.Children(record, when, id)
	for _, child := range children {
		q.Related = append(q.Related, child.Law.ID)
	}
	var cited []law.Num
	for _, c := range q.citations {
		if c.Law.ID == id && c.Address.IsMainArticle() {
			cited = append(cited, c.Address.Num.First())
		}
	}
	if err != nil || len(cited) == 0 {
		return err
	}
	citers, err := store.Citers(record, when, id, "", func(c *mirror.Citation) bool {
		return c.Relation == ref.Implements && c.From.Suppl == 0 && slices.Contains(cited, c.Article)
	})
	q.Implementing = append(q.Implementing, citers...)
	return err
}

// withoutNames blanks the names of laws that accept takes, from the last to the first.
func withoutNames(text string, names prose.Names, accept func(name string) bool) string {
	for end := len(text); end > 0; {
		last, size := utf8.DecodeLastRuneInString(text[:end])
		longest := 0
		// Short names with other endings (会社, 家事) are everyday words too, and 会社法人 names no law.
		if strings.ContainsRune("法律令則", last) && !strings.HasPrefix(text[end:], "人") {
			longest = nameEndingAt(text[:end], names)
		}
		if start := end - longest; longest > size && text[start:end] != "法令" && ref.StartsWord(text[:start]) && accept(text[start:end]) {
			text, size = text[:start]+" "+text[end:], longest
		}
		end -= size
	}
	return text
}

// nameEndingAt returns the size of the longest name that a text ends with, or 0.
func nameEndingAt(text string, names prose.Names) (longest int) {
	base, suffix := ref.Family(text)
	for _, catalog := range names {
		_, whole := catalog.EndingAt(text)
		longest = max(longest, whole)
		if _, parent := catalog.EndingAt(base); parent > 0 {
			longest = max(longest, parent+len(suffix))
		}
	}
	return longest
}

// withoutChains blanks 第5条第2項 and the like.
func withoutChains(text string) string {
	var out strings.Builder
	for text != "" {
		size := law.ScanChain(text, law.Draft).Size
		if size > 0 {
			out.WriteByte(' ')
		} else {
			_, size = utf8.DecodeRuneInString(text)
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
