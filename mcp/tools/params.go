package tools

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// LawName is the required law_name parameter.
func LawName() mcp.Param {
	return mcp.String("law_name", "法令名・略称・法令番号・法令 ID（例: 民法、労基法）").
		NotBlank("法令名か略称（例: 民法、労基法）を指定してください")
}

// LawNames is the optional law_names parameter.
func LawNames() mcp.Param {
	item := LawName()
	item.Description = ""
	return mcp.Array("law_names", "対象をこれらの法令に絞る（法令名・略称・法令番号・法令 ID）", 100, item)
}

// At is the optional at parameter.
func At() mcp.Param {
	return mcp.Date("at", "この日に施行されていた内容を使う（YYYY-MM-DD）。省くと現行")
}

// LawType is the optional law_type parameter.
func LawType() mcp.Param {
	var codes, names []string
	for _, t := range law.Types() {
		codes = append(codes, string(t))
		names = append(names, t.Name())
	}
	return mcp.Enum("law_type", "法令の種別で絞る（順に "+strings.Join(names, "・")+"）", codes...)
}
