package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

type resolveAbbreviationArgs struct {
	Abbr string `json:"abbr"`
}

type resolveAbbreviationResponse struct {
	Abbr     string        `json:"abbr"`
	Resolved *resolvedName `json:"resolved"`
	InScope  *bool         `json:"in_scope,omitempty"`
	// MatchedBy is the kind of name, and Source is dictionary or mirror.
	MatchedBy   string          `json:"matched_by,omitempty"`
	Source      string          `json:"source,omitempty"`
	Status      wording.Kind    `json:"status,omitempty"` // as in search_law
	Candidates  []*resolvedName `json:"candidates,omitempty"`
	Hint        string          `json:"hint,omitempty"`
	Note        string          `json:"note,omitempty"`
	NextActions []mcp.Action    `json:"next_actions,omitempty"`
}

type resolvedName struct {
	Abbr     string   `json:"abbr"`
	Formal   string   `json:"formal"`
	LawID    *string  `json:"law_id"`
	LawNum   string   `json:"law_num,omitempty"`
	LawType  law.Type `json:"law_type,omitempty"`
	Domain   string   `json:"domain"`
	Category string   `json:"category"`
	Owner    string   `json:"source_mcp_hint"`
	Aliases  []string `json:"aliases,omitempty"`
	Note     string   `json:"note,omitempty"`
}

func resolveAbbreviationTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "resolve_abbreviation",
		Title:       "略称の解決",
		Description: "略称・通称・旧題名から、正式な題名と法令 ID を調べます。どの種類の名前に一致したかを matched_by に示します。部分一致はしません（部分一致は search_law）。",
		Core:        true,
		Local:       true,
		Schema:      mcp.Schema{mcp.String("abbr", "略称、正式な題名、または別名（例: 消法、労基法）").NotBlank("略称・正式名称・別名のどれかを指定してください（例: 消法）")},
	}, resolveAbbreviation)
}

func resolveAbbreviation(_ context.Context, r request, args resolveAbbreviationArgs) (resolveAbbreviationResponse, error) {
	response, name := resolveAbbreviationResponse{Abbr: args.Abbr}, source.CleanName(args.Abbr)
	if entry, match, ok := abbrev.Lookup(name); ok {
		response.Resolved, response.InScope = resolvedEntry(entry), new(entry.InScope())
		response.MatchedBy, response.Source = string(match), "dictionary"
		if !entry.InScope() {
			response.Hint = entry.Title + " は " + entry.Owner + " の管轄です。" + entry.Owner + "-mcp で取得してください"
		} else if match == abbrev.MatchTopic {
			response.Note = "「" + name + "」は法令の名前ではなく、この法令が扱う主題です"
		}
		return response, nil
	}
	id, err := r.ResolveLocally(name, "")
	unknown, isUnknown := errors.AsType[*source.NameError](err)
	if err != nil && !isUnknown {
		return response, err
	}
	if kind := kindOfName(id, name); id.Title != "" && kind != "" {
		response.Resolved, response.InScope = resolvedLaw(id.Listed), new(true)
		response.MatchedBy, response.Source, response.Status = kind, string(source.FromMirror), standingKinds[id.Standing]
		return response, nil
	}
	similar, err := r.Similar(name)
	if err != nil {
		return response, err
	}
	switch {
	case isUnknown && unknown.Shared:
		response.Note = wording.Failed(unknown) + "。candidates の法令 ID を law_name に渡してください"
		for _, candidate := range unknown.Candidates {
			response.Candidates = append(response.Candidates, resolvedLaw(candidate))
		}
	case len(similar) > 0:
		response.Note = "この名前の法令は見つかりません。candidates の法令の書き誤りかもしれません"
		for _, candidate := range similar {
			response.Candidates = append(response.Candidates, resolvedLaw(candidate))
		}
	case r.Mirror != nil:
		response.Note = "この名前は略称辞書にも、ミラーの法令の題名・略称にもありません。正式名称かその一部を search_law で探してください"
	default:
		response.Note = "この名前は略称辞書にありません。正式名称なら、ほかのツールの law_name にそのまま渡せます"
	}
	response.NextActions = []mcp.Action{mcp.Suggest("search_law", "題名の部分一致で探せます", mcp.Example("keyword", args.Abbr))}
	return response, nil
}

// kindOfName says how the mirror knew a name. An abbreviation must be spelt as e-Gov spells it, as
// the dictionary's must, or the result is "".
func kindOfName(id source.Identity, name string) string {
	switch {
	case id.Via == source.ViaID:
		return "law_id"
	case id.Via == source.ViaFormerTitle:
		return "former_title"
	case id.Via == source.ViaVariant && law.LawNumKey(name) == law.LawNumKey(id.Num):
		return "law_num"
	case id.Via != source.ViaAbbreviation:
		return string(abbrev.MatchTitle)
	case slices.ContainsFunc(id.Abbreviations(), func(short string) bool { return law.Narrow(short) == law.Narrow(name) }):
		return "egov_abbreviation"
	}
	return ""
}

func resolvedEntry(e abbrev.Entry) *resolvedName {
	return &resolvedName{e.Abbr, e.Title, orNull(e.LawID), e.LawNum, e.LawType, e.Domain, e.Category, e.Owner, e.Aliases, e.Note}
}

// resolvedLaw describes a law of the mirror as the dictionary does, or would.
func resolvedLaw(l source.Listed) *resolvedName {
	if entry, ok := abbrev.ByID(l.ID); ok {
		return resolvedEntry(entry)
	}
	entry := abbrev.Entry{
		Abbr: l.Title, Title: l.Title, LawID: l.ID, LawNum: l.Num, LawType: l.Type,
		Domain: "other", Category: cmp.Or(l.Type.Category(), "other"), Owner: abbrev.OwnerEGov,
	}
	if short := l.Abbreviations(); len(short) > 0 {
		entry.Abbr, entry.Aliases = short[0], short[1:]
	}
	return resolvedEntry(entry)
}
