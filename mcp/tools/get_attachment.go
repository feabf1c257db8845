package tools

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type getAttachmentArgs struct {
	LawName string  `json:"law_name"`
	Src     string  `json:"src"`
	At      law.Day `json:"at"`
	Save    bool    `json:"save"`
}

type getAttachmentResponse struct {
	Meta lawMeta `json:"meta"`
	Kind string  `json:"kind"`
	attachmentEntry
	Saved       *savedAttachment `json:"saved,omitempty"`
	Note        string           `json:"note"`
	NextActions []mcp.Action     `json:"next_actions,omitempty"`
	standing
}

type savedAttachment struct {
	Path        string `json:"path"`
	Bytes       int64  `json:"bytes"`
	ContentType string `json:"response_content_type"`
}

// maxListedFiles is how many attachments an error names.
const maxListedFiles = 10

func getAttachmentTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_attachment",
		Title:       "図・様式の取得",
		Description: "法令の図や様式のファイル 1 つ、またはすべてをまとめた zip の URL を返します。save: true で保存します。ファイルの中身は応答に含みません。",
		Core:        true,
		SavesFiles:  true,
		Schema:      mcp.Schema{LawName(), mcp.String("src", "list_attachments の src かファイル名。省くと zip"), At(), saveParam()},
	}, getAttachment)
}

func getAttachment(ctx context.Context, r request, args getAttachmentArgs) (response getAttachmentResponse, err error) {
	a, err := r.attached(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	i, err := r.pickAttachment(a, args)
	if err != nil {
		return response, err
	}
	id := a.text.Revision.ID
	response = getAttachmentResponse{Meta: r.meta(a.text), Kind: "file", standing: a.standing}
	if i >= 0 {
		response.attachmentEntry = a.entries[i]
		response.Note = response.FileName + " の URL です。認証なしで開けます。"
		if !a.Files[i].Listed && a.Unlisted == nil {
			response.Note += "e-Gov のファイルの一覧には無いため、取得できないことがあります。"
		}
	} else {
		response.Kind, response.Note = "zip", "添付ファイルをまとめた zip の URL です。"+wording.Attachments(a.Attachments)
		response.attachmentEntry = attachmentEntry{
			FileName: string(id) + ".zip", FileType: "zip", ContentType: contentTypes["zip"], URL: site.AttachmentURL(string(id), ""),
		}
	}
	get := r.download(ctx, a, i)
	if !args.Save {
		savable := r.savable(get)
		response.Note += r.unsavedNote(savable)
		if !savable {
			response.Note += r.prefetchHint() + "。"
		}
		if response.FileType == "pdf" {
			response.NextActions = []mcp.Action{readPDFAction(response.URL)}
		}
		return response, nil
	}
	name := response.FileName
	if i >= 0 {
		name = a.SavedName(i)
	}
	file, err := get()
	if err != nil {
		return response, r.downloadFailure(err, response.FileName)
	}
	saved, err := r.save(string(id), name, file.Body, response.URL)
	if err != nil {
		return response, err
	}
	response.Saved, response.Note = &savedAttachment{saved.Path, saved.Bytes, file.ContentType}, r.savedNote(response.FileName, saved)
	response.Meta.Source = file.Origin
	if response.FileType == "pdf" {
		response.NextActions = []mcp.Action{mcp.Suggest("pdf-reader-mcp:read_text", "保存した PDF の内容を読めます", mcp.Example("path", saved.Path))}
	}
	return response, nil
}

// download returns the function that gets the ith attachment, or for -1 the zip.
func (r request) download(ctx context.Context, a attached, i int) func() (source.File, error) {
	return func() (source.File, error) {
		if i < 0 {
			return r.DownloadZip(ctx, a.text.Revision.ID, a.Attachments)
		}
		return r.Download(ctx, a.Files[i])
	}
}

func (r request) prefetchHint() string {
	return "添付ファイルはミラーに含まれません。接続できる所で " + r.Command("--prefetch") + " に法令名を渡すと、オフラインでも使えます"
}

// pickAttachment returns the index of the file that is asked for, or -1 for the zip.
func (r request) pickAttachment(a attached, args getAttachmentArgs) (int, error) {
	src, revision := strings.TrimSpace(law.Typed(args.Src)), a.text.Revision
	var all, matches []string
	for _, file := range a.Files {
		all = append(all, file.Src)
	}
	found := a.Find(src)
	for _, i := range found {
		matches = append(matches, all[i])
	}
	switch {
	case src == "" && len(all) > 0:
		return -1, nil
	case src != "" && len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		e := mcp.Invalid(fmt.Sprintf("%s という名前の添付ファイルが %d 件あります", a.Files[found[0]].Name(), len(matches)), mcp.Issue{Path: "src", Message: "ファイル名だけでは 1 つに決められません"}).
			WithHint("src を省略せずに指定してください: " + someOf(matches)).WithRetryable(false)
		for _, match := range matches[:min(len(matches), maxListedFiles)] {
			e.WithActions(r.Again(match+" を取得できます", "src", match))
		}
		return 0, e
	case a.Unlisted != nil && !r.Offline():
		// The file may be one that only e-Gov's list has, and an outage is never "not found".
		e, _ := source.FailureOf(a.Unlisted)
		return 0, r.egovFailure(e, &source.LoadError{}, fmt.Sprintf("本文にある図は %d 件です。%s", len(all), someOf(all)))
	case len(all) == 0:
		return 0, mcp.Errorf(mcp.CodeAttachmentNotFound, "%s（%s）%s添付ファイルはありません", revision.Title, revision.ID, a.scope()).
			WithHint("ほかの時点の版にはあるかもしれません。改正履歴で施行日を確かめて at を指定してください").
			WithActions(mcp.Suggest("get_law_revisions", "各版の施行日を確かめられます", mcp.Example("law_name", args.LawName)))
	}
	return 0, mcp.Errorf(mcp.CodeAttachmentNotFound, "%s（%s）%s添付ファイル %s はありません", revision.Title, revision.ID, a.scope(), src).
		WithHint(fmt.Sprintf("添付ファイルは %d 件です: %s", len(all), someOf(all))).
		WithActions(mcp.Suggest("list_attachments", "添付ファイルの一覧を見られます", onDay(mcp.Example("law_name", args.LawName), a.text.At)))
}

// scope words where a file was looked for.
func (a attached) scope() string {
	if a.Unlisted != nil {
		return "の本文に"
	}
	return "に"
}

func someOf(srcs []string) string {
	if len(srcs) > maxListedFiles {
		srcs = append(slices.Clone(srcs[:maxListedFiles]), "…")
	}
	return strings.Join(srcs, "、")
}

// downloadFailure treats e-Gov's codes as being about the file, never about the law.
func (r request) downloadFailure(err error, name string) error {
	e, ok := source.FailureOf(err)
	if !ok {
		return err
	}
	if e.Reason == source.NoAttachment {
		return mcp.Errorf(mcp.CodeAttachmentNotFound, "e-Gov に添付ファイル %s がありません", name).
			WithHint("法令には載っていますが、e-Gov がファイルを提供していません").WithDetail(mcp.Detail{Status: e.Status, URL: e.URL, Cause: e.Body})
	}
	failure := r.egovFailure(e, &source.LoadError{}, r.prefetchHint())
	if e.Status == http.StatusBadRequest || e.Status == http.StatusNotFound {
		failure.Detail.Cause = e.Body
	}
	return failure
}
