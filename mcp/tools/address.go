package tools

import (
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// addressArgs are the arguments by which a caller names a provision, paragraph or item.
type addressArgs struct {
	Article    string      `json:"article"`
	Paragraph  int         `json:"paragraph"`
	Item       mcp.Numeral `json:"item"`
	SupplIndex int         `json:"suppl_index"`
}

func (args addressArgs) citation() provision.Citation {
	c := provision.Citation{Article: args.Article, Paragraph: args.Paragraph, Suppl: args.SupplIndex}
	if args.Item.Given {
		c.Item = &args.Item.Text
	}
	return c
}

// addressFields are an address in a response. get_law takes them back.
type addressFields struct {
	Article   string `json:"article,omitempty"`
	Paragraph int    `json:"paragraph,omitempty"`
	Item      string `json:"item,omitempty"`
}

func fieldsOf(a law.Address) addressFields {
	return addressFields{a.Article(), a.Paragraph, a.Item.String() + a.Subitem}
}
