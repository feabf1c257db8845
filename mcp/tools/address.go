package tools

import (
	"cmp"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// addressArgs are the arguments by which a caller names a provision, paragraph or item.
type addressArgs struct {
	Article    string      `json:"article"`
	Paragraph  int         `json:"paragraph"`
	Item       mcp.Numeral `json:"item"`
	SupplIndex int         `json:"suppl_index"`
}

// read returns the address in a document that the arguments name. article may hold all of it
// (709条1項), and the other arguments must then agree.
func (args addressArgs) read(doc *law.Document) (law.Address, error) {
	typed := args.Article
	a, err := law.ParseAddress(typed)
	if err != nil {
		if args.SupplIndex > 0 {
			typed = law.Place{Kind: law.Paragraphs, Suppl: args.SupplIndex}.String() + typed
		}
		a, err = doc.ReadAddress(typed)
	}
	switch {
	case errors.Is(err, law.ErrBadNum):
		return a, mcp.Errorf(mcp.CodeInvalidArticleNum, "条番号を読めません: %s", args.Article).
			WithHint("709、30の2、第30条の2、第三十条の二、第30条の2第1項、附則第3条、別表第一、本則、前文 のように、1 つの条だけを指定してください。法令名・見出し・ただし書などは含めません")
	case err != nil:
		return a, err
	case a.Suppl > 0 && args.SupplIndex > 0 && a.Suppl != args.SupplIndex:
		return a, mcp.Invalid("article と suppl_index が別の附則を指しています", mcp.Issue{Path: "suppl_index", Message: "article の附則の番号と違います"})
	case a.Paragraph > 0 && args.Paragraph > 0 && a.Paragraph != args.Paragraph:
		return a, contradiction("paragraph")
	}
	if args.SupplIndex > 0 {
		a.Suppl = args.SupplIndex
	}
	a.Paragraph = max(a.Paragraph, args.Paragraph)
	if !args.Item.Given {
		return a, nil
	}
	item, subitem, err := law.ParseItem(args.Item.Text)
	switch {
	case err != nil:
		return a, mcp.Errorf(mcp.CodeInvalidArticleNum, "号番号を読めません: %s", args.Item.Text).WithHint(`8、"8の2"、"第八号の二"、"12の8ロ" のように指定してください`)
	case a.Item != "" && a.Item != item, a.Subitem != "" && subitem != "" && a.Subitem != subitem:
		return a, contradiction("item")
	}
	a.Item, a.Subitem = item, cmp.Or(subitem, a.Subitem)
	return a, nil
}

func contradiction(argument string) error {
	return mcp.Invalid("article と "+argument+" の番号が食い違っています", mcp.Issue{Path: argument, Message: "article に書かれた番号と違います"})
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
