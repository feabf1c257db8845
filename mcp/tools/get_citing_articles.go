package tools

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

type citingArgs struct {
	articleArgs
	Cursor string `json:"cursor"`
}

type citingResponse struct {
	Meta       articleMeta   `json:"meta"`
	Total      int           `json:"total"`
	Citing     []citingEntry `json:"citing"`
	NextCursor string        `json:"next_cursor,omitempty"`
	Note       string        `json:"note"`
	standing
}

type citingEntry struct {
	LawID      string `json:"law_id"`
	LawTitle   string `json:"law_title"`
	ArticleNum string `json:"article_num"`
	Paragraph  int    `json:"paragraph,omitempty"`
	Caption    string `json:"caption,omitempty"`
	Relation   string `json:"relation"`
	Snippet    string `json:"snippet"`
}

const citingPage = 50

func getCitingArticlesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_citing_articles",
		Title: "この条を引く条文",
		Description: "ある条を引いている現行の条文を、すべての法令から返します。relation は implements（委任を受けた政省令）、applies（準用）、penalty（罰則）、cites の順です。" +
			"ミラーが必要です。",
		Schema: append(articleSchema("項番号。その項か条の全体を引くものに絞る"), mcp.Cursor()),
	}, getCitingArticles)
}

func getCitingArticles(ctx context.Context, r request, args citingArgs) (response citingResponse, err error) {
	if err := r.needDay(args.At, nil); err != nil {
		return response, err
	}
	text, at, meta, state, err := r.openArticle(ctx, args.articleArgs)
	if err != nil {
		return response, err
	}
	if !at.IsMainArticle() {
		return response, mcp.Invalid("引用元を調べられるのは本則の条だけです", mcp.Issue{Path: "article", Message: "本則の条番号を指定してください"})
	}
	if text.Identity.Revision != "" && !text.Searchable {
		// Other laws cite by the numbers of their own day, which that revision may not have.
		return response, mcp.Invalid("現行でない版の引用元は、法令履歴 ID では調べられません", mcp.Issue{Path: "law_name", Message: "法令名と at で指定してください"})
	}
	all, err := r.citing(text, at)
	if err != nil {
		return response, err
	}
	mark := listMark(text, at, all)
	from, err := mcp.ParseCursor(args.Cursor, mark, len(all), 1)
	if err != nil {
		return response, err
	}
	start := from[0]
	response = citingResponse{
		Meta: meta, Total: len(all), Citing: []citingEntry{}, standing: state,
		Note: "条番号で確実に引いているものだけです。章や法令の全体を引くもの、改正法令の附則、告示は含みません。",
	}
	end := min(start+citingPage, len(all))
	for _, p := range all[start:end] {
		entry, err := r.citingEntry(p)
		if err != nil {
			return response, err
		}
		response.Citing = append(response.Citing, entry)
	}
	if end < len(all) {
		response.NextCursor = mcp.FormatCursor(mark, end)
	}
	return response, nil
}

// listMark ties a cursor to its list, so that a sync between two pages can neither skip nor repeat.
func listMark(text *source.Text, at law.Found, all []citingProvision) []byte {
	mark := []byte(text.Identity.ID + at.Label())
	for _, p := range all {
		mark = append(mark, p.revision.ID.LawID()+p.From.String()...)
	}
	return mark
}

// citingProvision is a provision that cites an article, shown by its most telling citation.
type citingProvision struct {
	mirror.Citation
	revision *mirror.Revision
	all      []mirror.Citation
	admitted []ref.Delegation // those of the cited article that its law can be filling in
	standing int              // among laws: the cited law itself, its 施行令 and 施行規則, then the rest by rank
}

// fillsIn reports whether a citation is worded as implementing the paragraph that has a delegation.
func fillsIn(c *mirror.Citation, d ref.Delegation) bool {
	return c.Relation == ref.Implements && c.Covers(d.From.Num, d.From.Paragraph)
}

// citing returns the provisions in force that cite a main article, in the order of the response.
func (r request) citing(text *source.Text, at law.Found) ([]citingProvision, error) {
	article := at.Num.First()
	delegations, err := ref.Delegations(text.Document, at.Index)
	if err != nil {
		return nil, err
	}
	citers, err := r.Mirror.Store.Citers(r.Mirror.Record, r.When(text.At), text.Identity.ID, func(c *mirror.Citation) bool { return c.Covers(article, at.Paragraph) })
	if err != nil {
		return nil, err
	}
	var all []citingProvision
	for _, citer := range citers {
		admitted := ref.Admitting(delegations, &ref.Law{Num: citer.Revision.Num})
		for i := range citer.Citations {
			c := &citer.Citations[i]
			if c.Relation == ref.Implements && c.From.Kind != law.Enactment && !slices.ContainsFunc(admitted, func(d ref.Delegation) bool { return fillsIn(c, d) }) {
				c.Relation = ref.Cites
			}
		}
		slices.SortFunc(citer.Citations, func(a, b mirror.Citation) int {
			return cmp.Or(cmp.Compare(a.Relation, b.Relation), a.FromParagraph-b.FromParagraph, a.Offset-b.Offset, a.Sentence-b.Sentence)
		})
		standing, places := standingOf(citer.Revision, text), map[law.Place]int{}
		for _, c := range citer.Citations {
			if citer.Law.ID == text.Identity.ID && c.From == at.Place {
				continue // a range that takes in its own article
			}
			i, seen := places[c.From]
			if !seen {
				i, all = len(all), append(all, citingProvision{Citation: c, revision: citer.Revision, admitted: admitted, standing: standing})
				places[c.From] = i
			}
			all[i].all = append(all[i].all, c)
		}
	}
	slices.SortFunc(all, func(a, b citingProvision) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.From.Kind/law.Enactment, b.From.Kind/law.Enactment), a.standing-b.standing,
			cmp.Compare(a.revision.ID, b.revision.ID), a.From.Suppl-b.From.Suppl, cmp.Compare(a.From.Kind, b.From.Kind), a.From.Num.Compare(b.From.Num))
	})
	return all, nil
}

func standingOf(citing *mirror.Revision, cited *source.Text) int {
	rank := int((&ref.Law{Num: citing.Num}).Rank())
	base, _ := ref.Family(citing.Title)
	if own, _ := ref.Family(cited.Revision.Title); base == own {
		return rank
	}
	return rank + int(ref.Ordinance) + 1
}

func (r request) citingEntry(p citingProvision) (citingEntry, error) {
	entry := citingEntry{LawID: p.revision.ID.LawID(), LawTitle: p.revision.Title, ArticleNum: p.From.String(), Paragraph: p.FromParagraph, Relation: p.Relation.String()}
	doc, err := r.Mirror.Store.Document(p.revision.ID)
	if err != nil {
		return entry, err
	}
	for i := 0; i < len(doc.Provisions) && entry.Snippet == ""; i++ { // a few laws repeat a number
		if doc.Provisions[i].Place != p.From {
			continue
		}
		node, err := doc.Node(i)
		if err != nil {
			return entry, err
		}
		entry.Caption, entry.Snippet = law.Caption(node), around(ref.MarkedSentence(node, p.Sentence, p.Offset), p.Offset)
	}
	return entry, nil
}

// around returns about 120 characters of a sentence, from a little before an offset.
func around(sentence string, offset int) string {
	const before, length = 30, 120
	characters := []rune(sentence)
	start := max(0, min(utf8.RuneCountInString(sentence[:min(offset, len(sentence))])-before, len(characters)-length))
	end := min(len(characters), start+length)
	snippet := string(characters[start:end])
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(characters) {
		snippet += "…"
	}
	return snippet
}
