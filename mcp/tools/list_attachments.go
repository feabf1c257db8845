package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type listAttachmentsArgs struct {
	LawName string  `json:"law_name"`
	At      law.Day `json:"at"`
}

type listAttachmentsResponse struct {
	Meta        lawMeta           `json:"meta"`
	Count       int               `json:"count"`
	Attachments []attachmentEntry `json:"attachments"`
	NextCursor  string            `json:"next_cursor,omitempty"`
	ZipURL      *string           `json:"zip_url"`
	Note        string            `json:"note"`
	NextActions []mcp.Action      `json:"next_actions,omitempty"`
	standing
}

type attachmentEntry struct {
	Src         *string         `json:"src"`
	FileName    string          `json:"file_name"`
	FileType    string          `json:"file_type"`
	ContentType string          `json:"content_type"`
	URL         string          `json:"url"`
	Location    *figureLocation `json:"location"`
	Updated     string          `json:"updated,omitempty"`
	// UsedIn is every place that shows the file, as get_law takes it.
	UsedIn []figureUse `json:"used_in,omitempty"`
}

type figureLocation struct {
	Tag            string  `json:"tag"`
	Title          string  `json:"title,omitempty"`
	RelatedArticle string  `json:"related_article,omitempty"`
	Article        law.Num `json:"article,omitempty"`
	AmendLawNum    string  `json:"amend_law_num,omitempty"`
}

type figureUse struct {
	Article    string `json:"article"`
	SupplIndex int    `json:"suppl_index,omitempty"`
	Paragraph  int    `json:"paragraph,omitempty"`
}

func listAttachmentsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "list_attachments",
		Title:       "図・様式の一覧",
		Description: "法令の図や様式のファイル（jpg、pdf）を、URL と載っている場所とともに一覧します。文字で書かれた別表は含みません（get_law で読めます）。",
		Core:        true,
		Schema:      mcp.Schema{LawName(), At(), mcp.Cursor()},
	}, listAttachments)
}

// attached is a revision with its attachments, both as the source has them and as they are shown.
type attached struct {
	text *source.Text
	source.Attachments
	entries []attachmentEntry
	standing
}

func (r request) attached(ctx context.Context, name string, at law.Day) (a attached, err error) {
	if a.text, err = r.Open(ctx, name, at); err != nil {
		return a, err
	}
	if a.Attachments, err = r.Attachments(ctx, a.text); err != nil {
		return a, err
	}
	a.standing = standing{r.freshness(), r.lawNotices(a.text)}
	if a.Unlisted != nil {
		a.Notices = append(a.Notices, notice{Kind: wording.KindIncomplete, Message: "e-Gov の添付ファイルの一覧を取得できないため、本文にある図だけを挙げています"})
	}
	a.entries = make([]attachmentEntry, len(a.Files))
	for i, file := range a.Files {
		if a.entries[i], err = describeAttachment(a.text, file); err != nil {
			return a, err
		}
	}
	return a, nil
}

func listAttachments(ctx context.Context, r request, args listAttachmentsArgs) (response listAttachmentsResponse, err error) {
	a, err := r.attached(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	response = listAttachmentsResponse{Meta: r.meta(a.text), Count: len(a.entries), Attachments: a.entries, Note: wording.Attachments(a.Attachments), standing: a.standing}
	if len(a.entries) == 0 {
		return response, nil
	}
	response.ZipURL = new(site.AttachmentURL(string(a.text.Revision.ID), ""))
	save := mcp.Suggest("get_attachment", "ファイルを保存できます", onDay(mcp.Example("law_name", args.LawName).With("src", a.Files[0].Src).With("save", true), a.text.At))
	if !r.savable(r.download(ctx, a, 0)) {
		save.Reason, save.Example = "ファイルの URL と、オフラインで使う方法を確かめられます", save.Example.Without("save")
	}
	response.NextActions = []mcp.Action{save}
	if i := slices.IndexFunc(a.entries, func(e attachmentEntry) bool { return e.FileType == "pdf" }); i >= 0 {
		response.NextActions = append(response.NextActions, readPDFAction(a.entries[i].URL))
	}
	return mcp.Paged(r.Call, fmt.Sprint(a.text.Revision.ID, a.Files), len(a.entries), func(p mcp.Page) (listAttachmentsResponse, error) {
		page := response
		page.Attachments, page.NextCursor = a.entries[p.From:p.To], p.NextCursor
		if p.NextCursor != "" {
			page.NextActions = append(slices.Clone(page.NextActions), r.Again("続きを見られます", "cursor", p.NextCursor))
		}
		if p.To-p.From < len(a.entries) {
			page.Note += fmt.Sprintf("この応答は %d〜%d 件目です。", p.From+1, p.To)
		}
		return page, nil
	})
}

func readPDFAction(url string) mcp.Action {
	return mcp.Suggest("pdf-reader-mcp:read_url", "PDF の内容を読めます", mcp.Example("url", url))
}

var contentTypes = map[string]string{
	"jpg": "image/jpeg", "jpeg": "image/jpeg", "png": "image/png", "gif": "image/gif", "pdf": "application/pdf", "zip": "application/zip",
	"xml": "application/xml", "json": "application/json", "html": "text/html", "rtf": "application/rtf",
	"docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}

func describeAttachment(text *source.Text, a source.Attachment) (attachmentEntry, error) {
	entry := attachmentEntry{
		Src: &a.Src, FileName: a.Name(), FileType: a.Type(), ContentType: cmp.Or(contentTypes[a.Type()], "application/octet-stream"),
		URL: site.AttachmentURL(string(a.Revision), a.Src), Updated: a.Updated,
	}
	for _, figure := range a.Figures {
		place := text.Provisions[figure.Provision].Place
		paragraph, _ := strconv.Atoi(string(figure.Paragraph))
		entry.UsedIn = append(entry.UsedIn, figureUse{place.String(), place.Suppl, paragraph})
	}
	if len(a.Figures) == 0 {
		return entry, nil
	}
	node, err := text.Node(a.Figures[0].Provision)
	if err != nil {
		return entry, err
	}
	place := text.Provisions[a.Figures[0].Provision].Place
	entry.Location = &figureLocation{Tag: "Law"}
	if place.Suppl > 0 {
		entry.Location = &figureLocation{Tag: "SupplProvision", AmendLawNum: text.Suppls[place.Suppl-1].AmendLawNum}
	}
	switch l := entry.Location; place.Kind {
	case law.Article:
		l.Tag, l.Article, l.Title = node.Tag, place.Num, squeeze(node.Child("ArticleTitle").Text()+law.Caption(node))
	case law.Appendix:
		l.Tag, l.RelatedArticle = node.Tag, squeeze(node.Child("RelatedArticleNum").Text())
		l.Title = squeeze(cmp.Or(node.Child(node.Tag+"Title"), node.Child("ArithFormulaNum")).Text())
	default:
	}
	return entry, nil
}

var spaceRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\s　]{2,}`) })

func squeeze(s string) string { return spaceRun().ReplaceAllString(strings.TrimSpace(s), " ") }
