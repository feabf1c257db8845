package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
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
	Summary struct {
		Total       int  `json:"total"`
		Found       int  `json:"found"`
		NotFound    int  `json:"not_found"`
		Ambiguous   int  `json:"ambiguous"`
		AllFound    bool `json:"all_found"`
		WithNotices int  `json:"with_notices"`
	} `json:"summary"`
	Results   []citationResult `json:"results"`
	Method    string           `json:"method"`
	Note      string           `json:"note"`
	Meta      callMeta         `json:"meta"`
	Freshness *freshness       `json:"freshness,omitempty"`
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
		},
	}, verifyCitations)
}

func verifyCitations(ctx context.Context, r request, args verifyCitationsArgs) (response verifyCitationsResponse, err error) {
	if err := needLaws(args.Citations); err != nil {
		return response, err
	}
	given, _ := r.Args.Get("citations")
	inputs, _ := given.([]any)
	v, summary := r.verifier(args.At), &response.Summary
	for i, c := range args.Citations {
		result := citationResult{Index: i, Input: inputs[i]}
		verdict, err := v.checkListed(ctx, c, &result)
		if err != nil {
			return response, err
		}
		switch result.finding = *verdict; result.Status {
		case statusFound:
			summary.Found++
		case statusAmbiguous:
			summary.Ambiguous++
		default:
			summary.NotFound++
		}
		if len(result.Notices) > 0 {
			summary.WithNotices++
		}
		response.Results = append(response.Results, result)
	}
	summary.Total, summary.AllFound = len(inputs), summary.Found == len(inputs)
	response.Method, response.Note = "per_citation_lookup", verifyCitationsNote
	response.Meta, response.Freshness = r.callMeta(args.At, v.from), r.freshness()
	return response, nil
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
		if c.LawID = source.CleanName(c.LawID); c.LawName == "" && c.LawID == "" {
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

// checkListed judges a citation, and fills in as much of the result as exists.
func (v *verifier) checkListed(ctx context.Context, c listedCitation, result *citationResult) (*finding, error) {
	text, verdict, err := v.listedLaw(ctx, c)
	if text == nil {
		return verdict, err
	}
	named := verifiedLawOf(text.Identity.Listed)
	result.Law, result.RevisionID, result.Basis = &named, text.Revision.ID, text.Basis
	switch text.Identity.Via {
	case source.ViaID:
		result.ResolvedBy = "law_id"
	case source.ViaDictionary, source.ViaAbbreviation:
		result.ResolvedBy = "abbreviation"
	default:
		result.ResolvedBy = "exact_title"
	}
	name := cmp.Or(c.LawName, text.Revision.Title)
	at, err := v.locate(text, name, c.addressArgs)
	if at.Provision != nil {
		result.Article = &verifiedArticle{string(at.Place.Num), at.Place.Label(), law.Caption(at.Provision), orNull(at.Place.Suppl)}
		if at.Place.Kind != law.Article {
			result.Article.Num = at.Place.String()
		}
		result.Paragraph, result.Item = at.Paragraph, at.Item
	}
	if err == nil {
		result.Notices, err = v.provisionNotices(text, at)
		return &finding{Status: statusFound}, err
	}
	if verdict, err = misplaced(err); err != nil {
		return nil, err
	}
	result.Notices = v.lawNotices(text)
	if verdict.Status == statusAmbiguous && at.Provision != nil {
		verdict.Actions = []mcp.Action{addParagraph(text, name, c.addressArgs, at.Provision)}
	} else if !slices.ContainsFunc(verdict.Actions, func(a mcp.Action) bool { return a.Action == "get_toc" }) {
		verdict.Actions = append(verdict.Actions, tocAction(text, name))
	}
	return verdict, nil
}

// addParagraph proposes the first paragraph that has the item.
func addParagraph(text *source.Text, name string, a addressArgs, provision *law.Node) mcp.Action {
	item, _, _ := law.ParseItem(a.Item.Text)
	example := mcp.Example("law_name", name).With("article", a.Article).With("paragraph", append(paragraphsWith(provision, item), 1)[0])
	if a.SupplIndex > 0 {
		example = example.With("suppl_index", a.SupplIndex)
	}
	return mcp.Suggest("add_paragraph", "この引用に paragraph を加えると、号まで確かめられます", withDay(example, text))
}

// listedLaw returns the law that a citation names, or else the verdict on it.
func (v *verifier) listedLaw(ctx context.Context, c listedCitation) (*source.Text, *finding, error) {
	name := cmp.Or(c.LawID, c.LawName)
	if narrow := law.Narrow(c.LawID); c.LawID != "" && !law.IsID(narrow[:min(len(narrow), 15)]) && !law.LooksLikeLawNum(c.LawID) {
		e := mcp.Errorf(mcp.CodeLawNotFound, "law_id %s の法令はありません", c.LawID).WithHint("法令 ID は 129AC0000000089 のような 15 文字です")
		return nil, failed(statusNotFound, e.WithActions(searchLawAction(cmp.Or(c.LawName, c.LawID)))), nil
	}
	id, err := v.resolve(ctx, name)
	if e, ok := errors.AsType[*source.NameError](err); ok && (e.Total > 0 || v.unanswered(e)) {
		verdict := findingf(statusAmbiguous, "%s", e).among(e.Candidates...)
		if verdict.Actions = []mcp.Action{searchLawAction(name)}; v.unanswered(e) {
			verdict.Reason += "。e-Gov に接続できないため、実在するかは確かめられていません"
		}
		return nil, verdict, nil
	}
	if err == nil && id.Via == source.ViaTopic {
		return nil, topicFinding(id), nil
	}
	var text *source.Text
	if err == nil {
		text, err = v.load(ctx, id)
	}
	if err != nil {
		verdict, failure := v.absent(err)
		if verdict != nil && id.ID != "" {
			verdict.Actions = v.afterMissingText(c)
		}
		return nil, verdict, failure
	}
	if c.LawID == "" {
		return text, nil, nil
	}
	text.Identity.Via = source.ViaID
	if verdict, err := v.contradiction(ctx, c.LawName, text); verdict != nil || err != nil {
		return nil, verdict, err
	}
	return text, nil, nil
}

func (v *verifier) afterMissingText(c listedCitation) (actions []mcp.Action) {
	if v.at != "" && c.LawName != "" {
		actions = append(actions, mcp.Suggest("get_law_revisions", "各版の施行日を確かめられます", mcp.Example("law_name", c.LawName)))
	}
	return append(actions, searchLawAction(cmp.Or(c.LawName, c.LawID)))
}

// contradiction returns the verdict on a name that is not that of the law that an id led to, or nil.
func (v *verifier) contradiction(ctx context.Context, name string, text *source.Text) (*finding, error) {
	if name == "" || bears(text.Identity.Header, name) {
		return nil, nil
	}
	meant := text.Identity.Listed
	other, err := v.resolve(ctx, name)
	switch {
	case err == nil && other.ID == meant.ID:
		return nil, nil
	case err == nil:
		return findingf(statusAmbiguous, "law_id %s は %s ですが、law_name は %s を指しています", meant.ID, meant.Title, cmp.Or(other.Title, other.ID)).among(meant, other.Listed), nil
	}
	if _, err := v.absent(err); err != nil {
		return nil, err
	}
	return findingf(statusAmbiguous, "law_id %s は %s で、law_name の「%s」と一致しません", meant.ID, meant.Title, name).among(meant), nil
}

// bears reports whether a name is a law's title or one of e-Gov's abbreviations of it.
func bears(h law.Header, name string) bool {
	key := law.NameKey(source.CleanName(name))
	return slices.ContainsFunc(append(h.Abbreviations(), h.Title, law.InnerTitle(h.Title)), func(own string) bool { return law.NameKey(own) == key })
}
