package egov

import (
	"bytes"
	"context"
	"encoding/json"
	"mime"
	"net/http"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// MaxFileBytes is the size of the largest attachment or law file that is downloaded.
const MaxFileBytes = 50 << 20

// Attachment downloads one attachment of a revision or, if src is "", a zip of them all. A missing
// one is CodeNoAttachment, and one past MaxFileBytes is TooLarge.
func (c *Client) Attachment(ctx context.Context, revisionID, src string) (*File, error) {
	return c.file(ctx, site.AttachmentPath(revisionID, src), "")
}

// LawFile downloads a law as xml, json, html, rtf or docx. Its key, asOf and errors are those of
// LawData, and a file past MaxFileBytes is TooLarge.
func (c *Client) LawFile(ctx context.Context, fileType, key string, asOf law.Day) (*File, error) {
	return c.file(ctx, site.LawFilePath(fileType, key, asOf), fileType)
}

func (c *Client) file(ctx context.Context, path, fileType string) (*File, error) {
	var file *File
	err := c.get(ctx, path, MaxFileBytes, func(resp *http.Response, body []byte) error {
		_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
		got := &File{Body: body, ContentType: resp.Header.Get("Content-Type"), Name: params["filename"]}
		if got.isPageInsteadOf(fileType) {
			return unusable("ファイルではなく、メンテナンス中の案内やプロキシのページが返りました")
		}
		if endsByClosing(resp) && cutShort(body) {
			return unusable("応答が途中で切れました")
		}
		file = got
		return nil
	})
	return file, err
}

// endsByClosing reports whether only the closing of the connection marks the end of the body, as
// behind some proxies. HTTP cannot then tell a whole body from a part.
func endsByClosing(resp *http.Response) bool {
	return resp.ProtoMajor == 1 && resp.ContentLength < 0 && len(resp.TransferEncoding) == 0 && !resp.Uncompressed
}

// cutShort reports whether body begins as a known format and lacks that format's closing mark.
func cutShort(body []byte) bool {
	if bytes.HasPrefix(body, []byte("<?xml")) && bytes.Contains(body, []byte("</html>")) {
		return false // XHTML
	}
	for start, end := range map[string]string{"%PDF": "%%EOF", "\xff\xd8": "\xff\xd9", "PK\x03\x04": "PK\x05\x06", "<?xml": "</Law>"} {
		if bytes.HasPrefix(body, []byte(start)) {
			return !bytes.Contains(body[max(0, len(body)-2048):], []byte(end))
		}
	}
	// JSON and RTF are both one balanced pair of braces.
	return len(body) == 0 || body[0] == '{' && bytes.Count(body, []byte("{")) > bytes.Count(body, []byte("}")) && !json.Valid(body)
}
