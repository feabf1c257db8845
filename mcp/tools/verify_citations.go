package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type verifyCitationsArgs struct {
	Citations []listedCitation `json:"citations"`
	At        law.Day          `json:"at"`
}

type listedCitation struct {
	LawName string `json:"law_name"`
	LawID   string `json:"law_id"`
	addressArgs
}

type verifyCitationsResponse struct {
	Summary    citationSummary  `json:"summary"`
	Results    []citationResult `json:"results"`
	NextCursor string           `json:"next_cursor,omitempty"`
	Method     string           `json:"method"`
	Note       string           `json:"note"`
	Meta       callMeta         `json:"meta"`
	standing
}

type citationSummary struct {
	Total       int  `json:"total"`
	Found       int  `json:"found"`
	NotFound    int  `json:"not_found"`
	Ambiguous   int  `json:"ambiguous"`
	AllFound    bool `json:"all_found"`
	WithNotices int  `json:"with_notices"`
}

type citationResult struct {
	Index int `json:"index"`
	Input any `json:"input"`
	finding
	Law        *verifiedLaw     `json:"law,omitempty"`
	ResolvedBy string           `json:"resolved_by,omitempty"`
	RevisionID law.RevisionID   `json:"law_revision_id,omitempty"`
	Basis      mirror.Basis     `json:"basis,omitempty"`
	Article    *verifiedArticle `json:"article,omitempty"`
	Paragraph  int              `json:"paragraph,omitempty"`
	Item       law.Num          `json:"item,omitempty"`
	Notices    []notice         `json:"notices,omitempty"`
}

type verifiedArticle struct {
	Num        string `json:"num"`
	Label      string `json:"label"`
	Caption    string `json:"caption,omitempty"`
	SupplIndex *int   `json:"suppl_index"`
}

const verifyCitationsNote = "確かめたのは法令・条・項・号が実在するかだけで、その条文が主張の根拠になるかは判定していません。" +
	"法令名が完全一致しないときは ambiguous とし、candidates に候補を最大 5 件示します（code は付きません）。" +
	"e-Gov から本文を取得できなかったときは、not_found とせず、呼び出し全体を SOURCE_* のエラーにします。削除・廃止と、ミラーから読んだ法令では改正予定も、notices に示します。"

func verifyCitationsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "verify_citations",
		Title:       "引用の実在を確かめる",
		Description: "最大 50 件の引用について、法令・条・項・号が実在するかを 1 件ずつ判定します。本文は返しません。文章の中の引用は verify_text で確かめられます。",
		Core:        true,
		Schema: mcp.Schema{
			mcp.Array("citations", "確かめる引用", 50, mcp.Object(
				mcp.String("law_name", "法令名か略称。law_id とどちらかが必要"),
				mcp.String("law_id", "法令 ID。law_name とどちらかが必要"),
				mcp.String("article", "条番号（例: 709、30の2）か別表の題名").NotBlank("条番号（例: 709、30の2）を指定してください"),
				mcp.Integer("paragraph", "項番号"),
				mcp.NumberOrString("item", "号番号（例: 8、8の2）"),
				mcp.Integer("suppl_index", "附則の条のときの、附則の番号（get_toc の suppl_provisions[].index）"),
				mcp.String("label", "呼び出し側の目印。そのまま返す"),
			)).Required(),
			At(),
			mcp.Cursor(),
		},
	}, verifyCitations)
}

func verifyCitations(ctx context.Context, r request, args verifyCitationsArgs) (response verifyCitationsResponse, err error) {
	if err := needLaws(args.Citations); err != nil {
		return response, err
	}
	entries := make([]verify.Entry, len(args.Citations))
	for i, c := range args.Citations {
		entries[i] = verify.Entry{LawName: c.LawName, LawID: c.LawID, Citation: c.citation()}
	}
	verdicts, from, err := verify.List(ctx, r.Session, entries, args.At)
	if err != nil {
		return response, err
	}
	given, _ := r.Args.Get("citations")
	inputs, _ := given.([]any)
	results := make([]citationResult, len(verdicts))
	for i, v := range verdicts {
		results[i] = r.citationResult(v, args.Citations[i], args.At)
		results[i].Index, results[i].Input = i, inputs[i]
		response.Summary.count(results[i])
	}
	response.Method, response.Note = "per_citation_lookup", verifyCitationsNote
	response.Meta, response.Freshness = r.callMeta(args.At, from), r.freshness()
	return mcp.Paged(r.Call, fmt.Sprint(inputs, args.At), len(results), func(page mcp.Page) (verifyCitationsResponse, error) {
		response.Results, response.NextCursor = results[page.From:page.To], page.NextCursor
		return response, nil
	})
}

func (s *citationSummary) count(result citationResult) {
	s.Total++
	switch result.Status {
	case verify.Found:
		s.Found++
	case verify.Ambiguous:
		s.Ambiguous++
	default:
		s.NotFound++
	}
	if len(result.Notices) > 0 {
		s.WithNotices++
	}
	s.AllFound = s.Found == s.Total
}

// needLaws drops blank names and ids, and refuses the citations that are left with neither.
func needLaws(citations []listedCitation) error {
	var nameless []string
	var issues []mcp.Issue
	for i := range citations {
		c := &citations[i]
		if source.CleanName(c.LawName) == "" {
			c.LawName = ""
		}
		c.LawID = source.CleanName(c.LawID)
		if c.LawName == "" && c.LawID == "" {
			nameless = append(nameless, fmt.Sprintf("citations[%d]", i))
			issues = append(issues, mcp.Issue{Path: fmt.Sprintf("citations.%d", i), Message: "law_name か law_id が必要です"})
		}
	}
	if nameless == nil {
		return nil
	}
	return mcp.Invalid("law_name も law_id も無い引用があります: "+strings.Join(nameless, ", "), issues...).
		WithHint("それぞれの引用に、法令名か法令 ID を指定してください")
}

var resolvedBy = map[source.Via]string{source.ViaID: "law_id", source.ViaDictionary: "abbreviation", source.ViaAbbreviation: "abbreviation"}

func (r request) citationResult(v verify.Verdict, c listedCitation, at law.Day) citationResult {
	if v.Text != nil { // suggested calls use the caller's name for the law, or else its title
		v.Text.Identity.Name = cmp.Or(c.LawName, v.Text.Revision.Title)
	}
	worded := wording.FindingOf(v, r.Core)
	result := citationResult{finding: r.finding(worded), Notices: r.notices(worded.Notices...)}
	r.adviseCaller(&result.finding, v, c, at)
	if v.Text == nil {
		return result
	}
	result.Law, result.RevisionID, result.Basis = new(verifiedLawOf(worded.Law.Listed)), worded.Law.Revision, worded.Law.Basis
	result.ResolvedBy = cmp.Or(resolvedBy[v.Text.Identity.Via], "exact_title")
	if found := v.Found; found.Provision != nil {
		result.Article = &verifiedArticle{string(found.Num), found.Place.Label(), worded.Caption, orNull(found.Suppl)}
		if found.Kind != law.Article {
			result.Article.Num = found.String()
		}
		result.Paragraph, result.Item = found.Paragraph, found.Item
	}
	return result
}

// adviseCaller gives a finding the code and the suggested calls that the TypeScript server has for it.
func (r request) adviseCaller(f *finding, v verify.Verdict, c listedCitation, at law.Day) {
	search := searchLawAction(cmp.Or(c.LawName, c.LawID))
	switch v.Ground {
	case verify.PartialName, verify.UnlistedName, verify.BadID:
		f.Actions = []mcp.Action{search}
	case verify.NoSuchLaw:
		if at != "" && c.LawName != "" {
			f.Actions = []mcp.Action{mcp.Suggest("get_law_revisions", "各版の施行日を確かめられます", mcp.Example("law_name", c.LawName))}
		}
		f.Actions = append(f.Actions, search)
	case verify.UnknownName, verify.OutOfScope, verify.Missing:
		failure, _ := errors.AsType[*mcp.Error](r.failure(v.Err)) // it knows the errors of these grounds
		f.Reason, f.Actions = cmp.Or(f.Reason, failure.Message), failure.NextActions
		if failure.Code != mcp.CodeRangeNotFound {
			f.Code = failure.Code
		}
	default:
	}
	if v.Ground != verify.Missing {
		return
	}
	if e, ok := errors.AsType[*provision.MissingError](v.Err); ok && e.Miss == law.SeveralParagraphs {
		example := mcp.Example("law_name", v.Text.Identity.Name).With("article", c.Article).With("paragraph", append(e.Candidates, 1)[0])
		if c.SupplIndex > 0 {
			example = example.With("suppl_index", c.SupplIndex)
		}
		f.Actions = []mcp.Action{mcp.Suggest("add_paragraph", "この引用に paragraph を加えると、号まで確かめられます", onDay(example, at))}
	} else if !slices.ContainsFunc(f.Actions, func(a mcp.Action) bool { return a.Action == "get_toc" }) {
		f.Actions = append(f.Actions, *r.action(new(wording.Contents(v.Text))))
	}
}
