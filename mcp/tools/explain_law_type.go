package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type explainLawTypeArgs struct {
	Name string `json:"name"`
}

type explainLawTypeResponse struct {
	Name         string              `json:"name"`
	Found        bool                `json:"found"`
	Info         *wording.Instrument `json:"info,omitempty"`
	RelatedTools []string            `json:"related_tools,omitempty"`
	Hint         string              `json:"hint,omitempty"`
	SeeAlso      string              `json:"see_also"`
	NextActions  []mcp.Action        `json:"next_actions,omitempty"`
}

// ExplainLawType is the explain_law_type tool.
func ExplainLawType() mcp.Tool {
	return mcp.NewTool(mcp.Tool{
		Name:        "explain_law_type",
		Title:       "法令の種別の解説",
		Description: "法律・政令・省令・通達などの種別について、制定者、上下関係、国民を拘束するか、罰則を置けるかを説明します。個々の法令の種別は search_law で調べます。",
		Core:        true,
		Local:       true,
		Schema: mcp.Schema{
			mcp.String("name", "種別の名前、別名、または law_type の値（例: 政令、施行規則、Act）").
				NotBlank("種別の名前（例: 政令）、別名（例: 施行令）、または law_type の値（例: Act）を指定してください"),
		},
	}, explainLawType)
}

func explainLawType(_ context.Context, _ mcp.Call, args explainLawTypeArgs) (explainLawTypeResponse, error) {
	response := explainLawTypeResponse{Name: args.Name, SeeAlso: wording.EGovSearch.URL}
	name, _, _ := strings.Cut(strings.TrimSpace(args.Name), ",") // a compound law_type has the force of its first part
	var names []string
	for _, row := range wording.Instruments() {
		if name == row.Name || law.Type(name) == row.LawTypeCode || slices.Contains(row.Aliases, name) {
			response.Found, response.Info = true, &row
			response.RelatedTools = []string{"search_law", "get_law", "get_toc"}
			return response, nil
		}
		names = append(names, row.Name)
	}
	response.Hint = "この名前の種別は知りません。個々の法令の種別は search_law で分かります。説明できる種別: " + strings.Join(names, ", ")
	response.NextActions = []mcp.Action{{
		Action:  "list_known_law_types",
		Reason:  "names のどれかを name に渡して explain_law_type を呼び直せます",
		Example: mcp.Example("names", names),
	}}
	return response, nil
}
