package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type getLawFileArgs struct {
	LawName  string  `json:"law_name"`
	FileType string  `json:"file_type"`
	At       law.Day `json:"at"`
	Save     bool    `json:"save"`
}

type getLawFileResponse struct {
	Meta        lawMeta       `json:"meta"`
	FileType    string        `json:"file_type"`
	ContentType string        `json:"content_type"`
	URL         string        `json:"url"`
	Saved       *savedLawFile `json:"saved,omitempty"`
	Note        string        `json:"note"`
	NextActions []mcp.Action  `json:"next_actions,omitempty"`
	standing
}

type savedLawFile struct {
	Path       string          `json:"path"`
	Bytes      int64           `json:"bytes"`
	FileName   *string         `json:"file_name"`
	RevisionID *law.RevisionID `json:"law_revision_id"`
}

func getLawFileTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_law_file",
		Title:       "法令全体のファイル",
		Description: "法令の全文を 1 つのファイルで取る URL を返します。save: true で保存します。条文を読むだけなら get_law か get_law_range を使ってください。",
		Core:        true,
		SavesFiles:  true,
		Schema: mcp.Schema{
			LawName(),
			mcp.Enum("file_type", "xml は法令標準 XML、json は e-Gov の JSON、docx は Word", "xml", "json", "html", "rtf", "docx").Required(),
			At(),
			saveParam(),
		},
	}, getLawFile)
}

func getLawFile(ctx context.Context, r request, args getLawFileArgs) (response getLawFileResponse, err error) {
	id, err := r.Resolve(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	// A bare id may be no law's, and e-Gov refuses early days: either would make a dead URL.
	early, load := args.At != "" && args.At < mirror.HistoryBegins, r.AtHand
	if id.Title == "" || id.Revision != "" || early && !args.Save {
		load = r.Load
	}
	text, err := load(ctx, id, args.At)
	if err != nil {
		return response, err
	}
	response = getLawFileResponse{
		FileType: args.FileType, ContentType: contentTypes[args.FileType],
		standing: standing{Freshness: r.freshness()},
	}
	var serves string
	response.URL, serves = fileURL(args, id, text)
	var file source.File
	if args.Save {
		if file, err = r.LawFile(ctx, id, args.At, args.FileType); err != nil {
			return response, err
		}
		if file.Text != nil || text != nil && text.Revision.ID != file.Revision {
			text = file.Text
		}
	}
	response.Notices = r.staleNotices(file.Provenance)
	if text != nil {
		text.Identity.AsPublished, text.Unchecked = true, false // the file is e-Gov's own, even if it is behind
		if !args.Save || file.Text == nil {                     // its age says nothing of the URL, or of what e-Gov has just sent
			text.StaleFor = file.StaleFor
		}
		id, response.Notices = text.Identity, r.lawNotices(text)
	}
	response.Meta = r.identityMeta(id, args.At, file.Provenance)
	ofText := args.FileType == "xml" || args.FileType == "json"
	if ofText {
		response.NextActions = []mcp.Action{readFirstAction(args, text)}
	}
	if !args.Save {
		savable := ofText && text != nil || r.savable(func() (source.File, error) { return r.LawFile(ctx, id, args.At, args.FileType) })
		response.Note = fmt.Sprintf("%s の全文（%s）の URL です。認証なしで開けます（%s）。%s", id.Title, args.FileType, serves, r.unsavedNote(savable))
		return response, nil
	}
	name := cmp.Or(file.Name, cmp.Or(string(file.Revision), id.ID)+"."+args.FileType)
	saved, err := r.save(cmp.Or(string(file.Revision), id.ID), name, file.Body, response.URL)
	if err != nil {
		return response, err
	}
	response.Saved, response.Note = &savedLawFile{saved.Path, saved.Bytes, orNull(file.Name), orNull(file.Revision)}, r.savedNote(name, saved)
	return response, nil
}

// fileURL returns the public address of a law's file, and says which revision that serves. The text may be nil.
func fileURL(args getLawFileArgs, id source.Identity, text *source.Text) (url, serves string) {
	switch {
	case text != nil && (id.Revision != "" || args.At != "" && args.At < mirror.HistoryBegins):
		return site.LawFileURL(args.FileType, string(text.Revision.ID), ""), "履歴 " + string(text.Revision.ID)
	case args.At != "":
		return site.LawFileURL(args.FileType, id.ID, args.At), string(args.At) + " 以前で最新の履歴"
	}
	return site.LawFileURL(args.FileType, id.ID, ""), "現時点で最新の履歴"
}

// readFirstAction suggests the first article, as far as the text, which may be nil, is known.
func readFirstAction(args getLawFileArgs, text *source.Text) mcp.Action {
	example := mcp.Example("law_name", args.LawName).With("article", "1")
	if text != nil {
		if i := slices.IndexFunc(text.Provisions, func(p law.Provision) bool { return p.Kind == law.Article || p.Kind == law.Paragraphs }); i >= 0 {
			example = example.With("article", text.Provisions[i].String())
		}
	}
	return mcp.Suggest("get_law", "条文を読むだけなら、1 条ずつのほうが小さく済みます", onDay(example, args.At))
}
