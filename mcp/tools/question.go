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
	named     []scopedLaw
	citations []questionCitation
}

// questionCitation has no LawID if it is not of a law that we know in its present form: 旧民法, 条例.
type questionCitation struct {
	raw string
	index.Provision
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
		if base, suffix := ref.Family(word); err != nil && suffix != "" { // 労基法施行規則
			if parent, missing := r.ResolveLocally(base, at); missing == nil {
				id, err = r.ResolveLocally(parent.Title+suffix, at)
			}
		}
		if err != nil || id.ID == "" || id.Via == source.ViaTopic {
			return ""
		}
		if !slices.Contains(q.Named, id.ID) {
			q.Named, q.named = append(q.Named, id.ID), append(q.named, scopedLaw{word, id.Title, id.ID})
		}
		return id.ID
	}
	for _, c := range citations {
		if c.Num == "" {
			continue
		}
		if c.Kind == prose.Unnamed && !c.InSuppl() {
			q.Articles = append(q.Articles, c.Num)
			continue
		}
		p := index.Provision{Place: law.Place{Num: c.Num}}
		if c.InSuppl() {
			p.Suppl = 1
		}
		if (c.Kind == prose.Statute || c.Kind == prose.Perhaps) && c.SupplNumber == "" {
			p.LawID = name(cmp.Or(c.Name, c.Number))
		}
		q.citations = append(q.citations, questionCitation{c.Raw, p})
		q.Cited = append(q.Cited, p)
	}
	q.Text = withoutChains(withoutNames(question, names, func(word string) bool { return name(word) != "" }))
	for _, entry := range abbrev.All() {
		for _, alias := range entry.Aliases {
			if strings.Contains(q.Text, alias) { // a topic, such as インボイス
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
	var cited []law.Num
	for _, p := range q.Cited {
		if p.LawID == id && p.Suppl == 0 {
			cited = append(cited, p.Num.First())
		}
	}
	if err != nil || len(cited) == 0 {
		return err
	}
	citers, err := store.Citers(record, r.When(at), id, func(c *mirror.Citation) bool {
		return c.Relation == ref.Implements && c.From.Suppl == 0 && slices.Contains(cited, c.Article)
	})
	for _, citer := range citers {
		q.Related = append(q.Related, citer.Law.ID)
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
