package egov

import (
	"bytes"
	"net/http"
	"path"
	"strings"
)

// MayBePage reports whether a download may be a maintenance or proxy page that came with status 200.
// e-Gov names every file in Content-Disposition. Such a page is text with no name, or HTML under the
// name of another type.
func (f *File) MayBePage() bool {
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case extension == ".html" || extension == ".htm":
		return false
	case f.Name != "":
		return f.looksLikeHTML()
	}
	label := strings.ToLower(f.ContentType)
	isText := (strings.HasPrefix(label, "text/") || strings.Contains(label, "json")) && strings.HasPrefix(http.DetectContentType(f.Body), "text/")
	return f.looksLikeHTML() || len(f.Body) == 0 || isText && !bytes.HasPrefix(f.Body, []byte(`{\rtf`))
}

func (f *File) looksLikeHTML() bool {
	start := bytes.TrimPrefix(f.Body[:min(len(f.Body), 1024)], []byte("\uFEFF"))
	kind := http.DetectContentType(start)
	return strings.HasPrefix(kind, "text/html") || strings.HasPrefix(kind, "text/") && bytes.Contains(bytes.ToLower(start), []byte("<html"))
}

// isPageInsteadOf reports whether a download is a page and not the type of file that was asked for, which
// is "" for an attachment. Only a caller that knows the law can tell a page from a law's HTML.
func (f *File) isPageInsteadOf(fileType string) bool {
	switch fileType {
	case "html":
		return false
	case "xml", "json":
		return f.looksLikeHTML() || f.Name == "" && strings.HasPrefix(strings.ToLower(f.ContentType), "text/html")
	}
	return f.MayBePage()
}
