package egov

import (
	"context"
	"mime"
	"net/http"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// MaxFileBytes is the size of the largest attachment or law file that is downloaded.
const MaxFileBytes = 50 << 20

// Attachment downloads one attachment of a revision or, if src is "", a zip of them all. A missing
// one is CodeNoAttachment, and one past MaxFileBytes is TooLarge.
func (c *Client) Attachment(ctx context.Context, revisionID, src string) (*File, error) {
	return c.file(ctx, attachmentPath(revisionID, src), false)
}

// LawFile downloads a law as xml, json, html, rtf or docx. Its key, asOf and errors are those of
// LawData, and a file past MaxFileBytes is TooLarge.
func (c *Client) LawFile(ctx context.Context, fileType, key string, asOf law.Day) (*File, error) {
	return c.file(ctx, lawFilePath(fileType, key, asOf), fileType == "html")
}

func (c *Client) file(ctx context.Context, path string, wantHTML bool) (*File, error) {
	var file *File
	err := c.get(ctx, path, MaxFileBytes, func(resp *http.Response, body []byte) error {
		_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
		// A proxy's login page would otherwise be cached for good as the file.
		if isHTML(resp) && !wantHTML && params["filename"] == "" {
			return unusable("ファイルではなく HTML のページが返りました")
		}
		file = &File{Body: body, ContentType: resp.Header.Get("Content-Type"), Name: params["filename"]}
		return nil
	})
	return file, err
}
