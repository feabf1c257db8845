package tools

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

// questionReading is how a find_articles question was understood.
type questionReading struct {
	index.Question
	named []scopedLaw
}

// maxFollowed bounds the named laws whose subordinate legislation is looked up.
const maxFollowed = 5

// readQuestion takes the citations and the names of laws out of a question. A provision seldom has
// its own number or its law's name, so as words they would find only those that cite it.
func (r request) readQuestion(question string, at law.Day) (q questionReading, err error) {
	names, err := r.Names()
	if err != nil {
		return q, err
	}
	question = norm.NFKC.String(law.Typed(question))
	citations := prose.Scan(question, names).Citations
	name := func(word string) (lawID string) {
		id, err := r.ResolveLocally(word, at)
		if err != nil || id.Via == source.ViaTopic {
			return ""
		}
		if !slices.Contains(q.Named, id.ID) {
			q.Named, q.named = append(q.Named, id.ID), append(q.named, scopedLaw{word, id.Title, id.ID})
		}
		return id.ID
	}
	for _, c := range citations {
		if c.Article == 0 || c.Suppl {
			continue
		}
		if c.Kind == prose.Unnamed {
			q.Articles = append(q.Articles, c.Article.Num())
		} else if c.Kind <= prose.Perhaps {
			if id := name(cmp.Or(c.Name, c.Number)); id != "" {
				q.Cited = append(q.Cited, index.Provision{LawID: id, Place: law.Place{Num: c.Article.Num()}})
			}
		}
	}
	q.Text = withoutChains(withoutNames(question, names, func(word string) bool { return name(word) != "" }))
	for _, entry := range abbrev.All() {
		for _, alias := range entry.Aliases {
			if strings.Contains(q.Text, alias) {
				q.Related = append(q.Related, entry.LawID)
			}
		}
	}
	for _, id := range q.Named[:min(len(q.Named), maxFollowed)] {
		if err := r.addSubordinates(&q.Question, id, at); err != nil {
			return q, err
		}
	}
	return q, nil
}

// addSubordinates adds the laws made under a named law, and their provisions that implement a cited article.
func (r request) addSubordinates(q *index.Question, id string, at law.Day) error {
	store, record := r.Mirror.Store, r.Mirror.Record
	children, err := store.Children(record, r.When(at), id)
	for _, child := range children {
		q.Related = append(q.Related, child.Law.ID)
	}
	var cited []ref.Number
	for _, p := range q.Cited {
		if number, _ := ref.Bounds(p.Num); p.LawID == id {
			cited = append(cited, number)
		}
	}
	if err != nil || len(cited) == 0 || len(children) == 0 {
		return err
	}
	citers, err := store.Citers(record, r.When(at), id, func(c *mirror.Citation) bool {
		return c.Relation == ref.Implements && c.From.Suppl == 0 && slices.Contains(cited, c.Article)
	})
	for _, citer := range citers {
		for _, c := range citer.Citations {
			q.Implementing = append(q.Implementing, index.Provision{LawID: citer.Law.ID, Place: c.From})
		}
	}
	return err
}

// withoutNames blanks the names of laws that accept takes, from the last to the first.
func withoutNames(text string, names prose.Names, accept func(name string) bool) string {
	for end := len(text); end > 0; {
		last, size := utf8.DecodeLastRuneInString(text[:end])
		longest := 0
		// Short names with other endings (会社, 家事) are everyday words too, and 会社法人 names no law.
		if strings.ContainsRune("法律令則", last) && !strings.HasPrefix(text[end:], "人") {
			for _, catalog := range names {
				_, n := catalog.EndingAt(text[:end])
				longest = max(longest, n)
			}
		}
		if start := end - longest; longest > size && text[start:end] != "法令" && ref.StartsWord(text[:start]) && accept(text[start:end]) {
			text, size = text[:start]+" "+text[end:], longest
		}
		end -= size
	}
	return text
}

// withoutChains blanks 第5条第2項 and the like.
func withoutChains(text string) string {
	var out strings.Builder
	for text != "" {
		size := ref.ScanChain(text, ref.Draft).Size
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
