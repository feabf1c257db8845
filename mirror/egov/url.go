package egov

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

// AttachmentURL returns the public URL of an attachment or, if src is "", of the zip of them all.
func AttachmentURL(revisionID, src string) string { return Origin + attachmentPath(revisionID, src) }

// LawFileURL returns the public URL of a law as one file. The key is a law id or a revision id,
// and asOf may be "".
func LawFileURL(fileType, key string, asOf law.Day) string {
	return Origin + lawFilePath(fileType, key, asOf)
}

func attachmentPath(revisionID, src string) string {
	return withQuery("/api/2/attachment/"+url.PathEscape(revisionID), "src", src)
}

func lawFilePath(fileType, key string, asOf law.Day) string {
	return withQuery("/api/2/law_file/"+url.PathEscape(fileType)+"/"+url.PathEscape(key), "asof", string(asOf))
}

// withQuery appends pairs of name and value in the order given, leaving out the empty values.
func withQuery(path string, pairs ...string) string {
	separator := "?"
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			path += separator + pairs[i] + "=" + strings.ReplaceAll(url.QueryEscape(pairs[i+1]), "+", "%20")
			separator = "&"
		}
	}
	return path
}
