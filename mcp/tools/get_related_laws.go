package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

type relatedArgs struct {
	LawName string `json:"law_name"`
}

type relatedResponse struct {
	Law struct {
		LawID  string `json:"law_id"`
		Title  string `json:"title"`
		LawNum string `json:"law_num,omitempty"`
	} `json:"law"`
	Related     []relatedLaw   `json:"related"`
	NotFound    []guessedTitle `json:"not_found"`
	Method      string         `json:"method"`
	Note        string         `json:"note"`
	NextActions []mcp.Action   `json:"next_actions"`
	Meta        callMeta       `json:"meta"`
	standing
}

type relatedLaw struct {
	Relation string       `json:"relation"`
	LawID    string       `json:"law_id"`
	Title    string       `json:"title"`
	LawNum   string       `json:"law_num"`
	LawType  law.Type     `json:"law_type"`
	Abbr     string       `json:"abbr,omitempty"`
	URL      string       `json:"url"`
	Via      string       `json:"via"`              // title or enacting_statement
	Status   wording.Kind `json:"status,omitempty"` // absent while it is in force
}

type guessedTitle struct {
	Relation string `json:"relation"`
	Title    string `json:"title"`
}

func getRelatedLawsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_related_laws",
		Title:       "施行令・施行規則と根拠法",
		Description: "法律からはその施行令・施行規則と、その法律に基づく政省令を、政省令からは根拠の法令を返します。題名と制定文から調べます。",
		Core:        true,
		Schema:      mcp.Schema{LawName()},
	}, getRelatedLaws)
}

func getRelatedLaws(ctx context.Context, r request, args relatedArgs) (response relatedResponse, err error) {
	id, err := r.Resolve(ctx, args.LawName, "")
	if err != nil {
		return response, err
	}
	from := source.Provenance{Origin: source.FromLive}
	response = relatedResponse{Related: []relatedLaw{}, NotFound: []guessedTitle{}, NextActions: []mcp.Action{}, Method: "law_name_rule"}
	var text *source.Text
	if id.Law != nil || !id.Type.Is(law.Act) { // an Act has no 制定文 that would be worth a download
		if text, err = r.Load(ctx, id, ""); err != nil {
			return response, err
		}
		id, from, response.Notices = text.Identity, text.Provenance, r.lawNotices(text)
	}
	response.Law.LawID, response.Law.Title, response.Law.LawNum = id.ID, id.Title, id.Num
	response.Meta, response.Freshness = r.callMeta("", from), r.freshness()
	guesses := guessTitles(id)
	for _, guess := range guesses {
		if found, ok, err := r.Titled(ctx, guess.Title, ""); err != nil {
			return response, err
		} else if ok {
			response.add(r, guess.Relation, "title", found)
		} else {
			response.NotFound = append(response.NotFound, guess)
		}
	}
	if err := response.addParents(ctx, r, text); err != nil {
		return response, err
	}
	if err := response.addChildren(ctx, r, id); err != nil {
		return response, err
	}
	response.Note = r.relatedNote(id, len(guesses) > 0)
	return response, nil
}

func guessTitles(id source.Identity) []guessedTitle {
	base, suffix := ref.Family(id.Title)
	order := guessedTitle{enforcementOrder, base + titleSuffixes[enforcementOrder]}
	rule := guessedTitle{enforcementRule, base + titleSuffixes[enforcementRule]}
	switch {
	case suffix == titleSuffixes[enforcementOrder]:
		return []guessedTitle{{parentAct, base}, rule}
	case suffix != "":
		return []guessedTitle{{parentAct, base}, order}
	case id.Type.Is(law.Act):
		return []guessedTitle{order, rule}
	}
	return nil
}

func (response *relatedResponse) add(r request, relation, via string, l source.Listed) {
	if l.ID == response.Law.LawID || slices.ContainsFunc(response.Related, func(old relatedLaw) bool { return old.LawID == l.ID }) {
		return
	}
	entry, _ := abbrev.ByTitle(l.Title)
	response.Related = append(response.Related, relatedLaw{relation, l.ID, l.Title, l.Num, l.Type, entry.Abbr, egov.LawURL(l.ID), via, standingKinds[l.Standing]})
	reason := "目次から、委任を受けた条を探せます"
	if relation == parentAct || relation == parentOrder {
		reason = "目次から、委任している条を探せます"
	}
	response.NextActions = append(response.NextActions, mcp.Suggest("get_toc", reason, mcp.Example("law_name", r.callName(l.ID, l.Title, ""))))
}

// addParents follows the law's own 制定文. The text may be nil.
func (response *relatedResponse) addParents(ctx context.Context, r request, text *source.Text) error {
	if text == nil {
		return nil
	}
	parents, err := r.Parents(ctx, text)
	for _, parent := range parents {
		relation := parentOrder
		if (&ref.Law{Num: parent.Num}).Rank() == ref.Act {
			relation = parentAct
		}
		response.add(r, relation, "enacting_statement", parent)
	}
	return err
}

// addChildren adds what only a mirror can find: the 施行法, and the laws whose 制定文 names this one.
func (response *relatedResponse) addChildren(ctx context.Context, r request, id source.Identity) error {
	if r.Mirror == nil {
		return nil
	}
	guess := guessedTitle{enforcementAct, id.Title + "施行法"}
	if base, ok := strings.CutSuffix(id.Title, "施行法"); ok {
		guess = guessedTitle{parentAct, base}
	}
	if found, ok, err := r.Titled(ctx, guess.Title, ""); err != nil {
		return err
	} else if ok {
		response.add(r, guess.Relation, "title", found)
	}
	children, err := r.Mirror.Store.Children(r.Mirror.Record, r.When(""), id.ID)
	for _, rank := range []ref.Rank{ref.Order, ref.Ordinance} {
		for _, child := range children {
			if header := child.Revision.Header; max((&ref.Law{Num: header.Num}).Rank(), ref.Order) == rank {
				response.add(r, delegateRelation(rank), "enacting_statement", source.Listed{ID: child.Law.ID, Header: header})
			}
		}
	}
	return err
}

func (r request) relatedNote(id source.Identity, guessed bool) string {
	note := "題名の末尾に「施行令」「施行規則」を付け外しして見つかった法令と、制定文が根拠として挙げる関係だけです。" +
		"そのどちらにも当たらない政省令と告示は含まず、網羅は保証しません。not_found は題名の規則から作った候補で、実在するとは限りません。"
	if r.Mirror == nil {
		note += "ミラーが無いため、この法令に基づく別の題名の政省令は調べていません。"
	}
	if !guessed {
		note += id.Title + " は法律・施行令・施行規則のどれでもないため、題名からの候補は作っていません。"
	}
	return note
}
