// Package site writes the addresses of e-Gov 法令検索. It makes no request, so the front ends can use it
// without the client.
package site

import (
	"net/url"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Origin is e-Gov 法令検索's public address.
const Origin = "https://laws.e-gov.go.jp"

// LawURL returns the public page of a law.
func LawURL(lawID string) string { return Origin + "/law/" + url.PathEscape(lawID) }

// RevisionURL returns the public page of one revision of a law.
func RevisionURL(revisionID string) string {
	lawID, rest, _ := strings.Cut(revisionID, "_")
	return LawURL(lawID) + "/" + url.PathEscape(rest)
}

// LawDataURL returns the API's address for the text of a law or a revision.
func LawDataURL(key string) string { return Origin + "/api/2/law_data/" + url.PathEscape(key) }

// AttachmentURL returns the public URL of an attachment or, if src is "", of the zip of them all.
func AttachmentURL(revisionID, src string) string { return Origin + AttachmentPath(revisionID, src) }

// LawFileURL returns the public URL of a law as one file. The key is a law id or a revision id,
// and asOf may be "".
func LawFileURL(fileType, key string, asOf law.Day) string {
	return Origin + LawFilePath(fileType, key, asOf)
}

// AttachmentPath is AttachmentURL without the origin.
func AttachmentPath(revisionID, src string) string {
	return WithQuery("/api/2/attachment/"+url.PathEscape(revisionID), "src", src)
}

// LawFilePath is LawFileURL without the origin.
func LawFilePath(fileType, key string, asOf law.Day) string {
	return WithQuery("/api/2/law_file/"+url.PathEscape(fileType)+"/"+url.PathEscape(key), "asof", string(asOf))
}

// WithQuery appends pairs of name and value in the order given, leaving out the empty values.
func WithQuery(path string, pairs ...string) string {
	separator := "?"
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			path += separator + pairs[i] + "=" + strings.ReplaceAll(url.QueryEscape(pairs[i+1]), "+", "%20")
			separator = "&"
		}
	}
	return path
}
