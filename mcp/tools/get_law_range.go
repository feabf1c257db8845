package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getLawRangeArgs struct {
	LawName string `json:"law_name"`
	selector
	FromArticle *string `json:"from_article"`
	MaxChars    int     `json:"max_chars"`
	At          law.Day `json:"at"`
}

type getLawRangeResponse struct {
	Markdown string         `json:"markdown"`
	Range    rangeSummary   `json:"range"`
	Articles []rangeArticle `json:"articles"`
	Meta     lawMeta        `json:"meta"`
	standing
}

type rangeSummary struct {
	Path       string   `json:"path,omitempty"`
	SupplIndex int      `json:"suppl_index,omitempty"`
	Titles     []string `json:"titles"`
	Tag        string   `json:"tag"`
	// StartsIn are the headings, below Titles, under which the page begins.
	StartsIn        []string     `json:"starts_in,omitempty"`
	ArticleCount    int          `json:"article_count"`
	ReturnedCount   int          `json:"returned_count"`
	SkippedCount    int          `json:"skipped_count"`
	Truncated       bool         `json:"truncated"`
	BodyChars       int          `json:"body_chars"`
	MaxChars        int          `json:"max_chars"`
	FirstArticle    string       `json:"first_article,omitempty"`
	LastArticle     string       `json:"last_article,omitempty"`
	NextFromArticle string       `json:"next_from_article,omitempty"`
	Note            string       `json:"note"`
	NextActions     []mcp.Action `json:"next_actions,omitempty"`
}

type rangeArticle struct {
	Num     law.Num `json:"num"`
	Label   string  `json:"label"`
	Caption string  `json:"caption,omitempty"`
}

func getLawRangeTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_law_range",
		Title:       "章・節・附則を読む",
		Description: "編・章・節・款・目、本則の全体、または 1 つの附則の条文をまとめて返します。範囲は、番号（part など）、path、suppl_index のどれか 1 通りで指定します。長いときは range.next_from_article から続きを読めます。",
		Core:        true,
		Schema: mcp.Schema{
			LawName(),
			mcp.NumberOrString("part", "編の番号（例: 3、第三編）"),
			mcp.NumberOrString("chapter", "章の番号（例: 2、2の2）"),
			mcp.NumberOrString("section", "節の番号"),
			mcp.NumberOrString("subsection", "款の番号"),
			mcp.NumberOrString("division", "目の番号"),
			mcp.String("path", "get_toc の path（例: Part3/Chapter2）。MainProvision は本則の全体"),
			mcp.Integer("suppl_index", "附則の番号（get_toc の suppl_provisions[].index）"),
			mcp.String("from_article", "この条から返します。続きを読むときは range.next_from_article の値"),
			mcp.Integer("max_chars", "本文の文字数の上限。条の途中では切りません").Between(2000, 120000).Or(30000),
			At(),
		},
	}, getLawRange)
}

func getLawRange(ctx context.Context, r request, args getLawRangeArgs) (response getLawRangeResponse, err error) {
	steps, err := args.steps(args.LawName)
	if err != nil {
		if _, scope := r.ResolveLocally(args.LawName, args.At); errors.As(scope, new(*source.OutOfScopeError)) {
			return response, scope
		}
		return response, err
	}
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	e, err := args.find(text, args.LawName, steps)
	if err != nil {
		return response, err
	}
	start := 0
	if args.FromArticle != nil {
		if start, err = e.resume(text, *args.FromArticle); err != nil {
			return response, err
		}
	}
	response = getLawRangeResponse{
		Range:    rangeSummary{Path: e.path, SupplIndex: e.suppl, Titles: e.titles, Tag: e.tag, MaxChars: args.MaxChars},
		Articles: []rangeArticle{}, Meta: r.meta(text), standing: standing{r.freshness(), r.lawNotices(text)},
	}
	body, page, err := response.fill(text, e, start)
	if err != nil {
		return response, err
	}
	notices, err := r.rangeNotices(text, page)
	if err != nil {
		return response, err
	}
	response.Notices = append(response.Notices, notices...)
	summary := &response.Range
	if summary.Truncated {
		next := mcp.Example("law_name", args.LawName).With("path", e.path)
		if e.suppl > 0 {
			next = next.Without("path").With("suppl_index", e.suppl)
		}
		next = next.With("from_article", summary.NextFromArticle)
		if _, given := r.Args.Get("max_chars"); given {
			next = next.With("max_chars", args.MaxChars)
		}
		summary.NextActions = []mcp.Action{mcp.Suggest(r.Tool, "続きを読めます", withDay(next, text))}
	}
	summary.Note = summary.note()
	response.Markdown = r.page("# "+text.Revision.Title+" "+strings.Join(e.titles, " "), body, summary.Note, response.Meta, response.Notices)
	return response, nil
}

// fill takes whole provisions from that position until the page is full, and returns them with their Markdown.
// The headings between them do not count towards the limit.
func (response *getLawRangeResponse) fill(text *source.Text, e extent, start int) (body string, page []law.Found, err error) {
	summary, nested := &response.Range, e.nested
	var blocks []string
	for position, i := range e.provisions {
		p := text.Provisions[i]
		if p.Kind == law.Article {
			if summary.ArticleCount++; position < start {
				summary.SkippedCount++
			}
		}
		if position < start || summary.Truncated {
			continue
		}
		node, err := text.Node(i)
		if err != nil {
			return "", nil, err
		}
		block := renderInRange(p.Place, node, position == 0)
		size := utf8.RuneCountInString(block)
		if position > start {
			size += len("\n\n")
		}
		if position > start && summary.BodyChars+size > summary.MaxChars {
			summary.Truncated, summary.NextFromArticle = true, e.cursor(text, position)
			continue
		}
		for ; len(nested) > 0 && text.Divisions[nested[0]].First <= i; nested = nested[1:] {
			if d := text.Divisions[nested[0]]; position == start && d.End > i {
				summary.StartsIn = append(summary.StartsIn, d.Title)
			} else if position > start || d.First == i {
				blocks = append(blocks, "# "+d.Title)
			}
		}
		blocks, summary.BodyChars = append(blocks, block), summary.BodyChars+size
		page = append(page, law.Found{Address: law.Address{Place: p.Place}, Index: i, Provision: node, Node: node})
		if p.Kind == law.Article {
			response.Articles = append(response.Articles, rangeArticle{p.Num, p.Num.Label("条"), law.Caption(node)})
		}
	}
	for n := 0; n < len(nested) && !summary.Truncated; n++ { // those without articles, such as 第五節　削除
		blocks = append(blocks, "# "+text.Divisions[nested[n]].Title)
	}
	if summary.ReturnedCount = len(response.Articles); summary.ReturnedCount > 0 {
		summary.FirstArticle, summary.LastArticle = response.Articles[0].Label, response.Articles[summary.ReturnedCount-1].Label
	}
	return strings.Join(blocks, "\n\n"), page, nil
}

func renderInRange(place law.Place, node *law.Node, opensRange bool) string {
	body, caption := law.Markdown(node), law.Caption(node)
	switch {
	case place.Kind == law.Article:
		return strings.TrimSuffix("## "+place.Num.Label("条")+"\n"+caption, "\n") + "\n\n" + body
	case place.Kind != law.Paragraphs:
		return strings.TrimSpace("## "+place.Label()+" "+caption) + "\n\n" + body
	case !opensRange: // or they would pass for paragraphs of the article before
		return "## 条に属さない項\n\n" + body
	}
	return body
}

func (s *rangeSummary) note() string {
	note := fmt.Sprintf("この範囲の %d 条のうち %d 条", s.ArticleCount, s.ReturnedCount)
	if s.ArticleCount == 0 {
		note = "この範囲は条に分かれていないため、項をそのまま"
	} else if s.ReturnedCount > 0 {
		note += "（" + s.FirstArticle + "〜" + s.LastArticle + "）を"
	} else {
		note = "この範囲の、条に続く別表などを"
	}
	note += fmt.Sprintf("返しました（%d 字、上限 %d 字）。", s.BodyChars, s.MaxChars)
	if len(s.StartsIn) > 0 {
		note += "先頭は「" + strings.Join(s.StartsIn, " ") + "」にあります。"
	}
	if s.SkippedCount > 0 {
		note += fmt.Sprintf("from_article より前の %d 条は省いています。", s.SkippedCount)
	}
	if s.Truncated {
		note += fmt.Sprintf("上限に達したため途中までです。続きは from_article: %q で読めます。", s.NextFromArticle)
	}
	return note
}

func cursorName(p law.Provision) string {
	if p.Kind == law.Article {
		return string(p.Num)
	}
	return p.String()
}

// cursor returns the from_article for a position. A few laws repeat a number, and then the position
// is added: 5#17.
func (e extent) cursor(text *source.Text, position int) string {
	name := cursorName(text.Provisions[e.provisions[position]])
	if found, err := e.resume(text, name); err != nil || found != position {
		name += "#" + strconv.Itoa(position+1)
	}
	return name
}

// resume returns the position that a from_article names.
func (e extent) resume(text *source.Text, from string) (int, error) {
	at := func(position int) law.Provision { return text.Provisions[e.provisions[position]] }
	if name, ordinal, ok := strings.Cut(strings.TrimSpace(from), "#"); ok {
		if n, _ := strconv.Atoi(ordinal); n >= 1 && n <= len(e.provisions) && cursorName(at(n-1)) == name {
			return n - 1, nil
		}
	}
	a, err := law.ParseAddress(from)
	place := a.Place
	if err != nil || a != (law.Address{Place: place}) || a.Suppl == law.OwnSuppl && e.suppl == 0 {
		return 0, mcp.Errorf(mcp.CodeInvalidArticleNum, "from_article の条番号を読めません: %s", from).
			WithHint("685、30の2、第三十条の二 のように指定するか、range.next_from_article の値をそのまま渡してください")
	}
	if place.Suppl <= 0 {
		place.Suppl = e.suppl
	}
	var outline law.Outline
	for position := range e.provisions {
		outline.Provisions = append(outline.Provisions, at(position))
	}
	if position := outline.Find(place); position >= 0 {
		return position, nil
	}
	hint := "この範囲に条はありません。"
	if first := slices.IndexFunc(outline.Provisions, func(p law.Provision) bool { return p.Kind == law.Article }); first >= 0 {
		hint = "この範囲は" + at(first).Num.Label("条") + "から始まります。"
	}
	return 0, mcp.Errorf(mcp.CodeArticleNotFound, "%s %s に%sはありません", text.Revision.Title, strings.Join(e.titles, " "), place.Label()).
		WithHint(hint + "続きを読むときは range.next_from_article の値を渡してください")
}
