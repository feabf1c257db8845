package egov

import (
	"bytes"
	"net/http"
	"path"
	"strings"
)

// MayBePage reports whether a download may be a maintenance or proxy page that came with status 200.
// e-Gov names every file in Content-Disposition, and such a page has no name, or not that of HTML.
func (f *File) MayBePage() bool {
	start := bytes.TrimSpace(bytes.TrimPrefix(f.Body[:min(len(f.Body), 1024)], []byte("\uFEFF")))
	kind := http.DetectContentType(start)
	isText := strings.HasPrefix(kind, "text/")
	isHTML := strings.HasPrefix(kind, "text/html") || isText && bytes.Contains(bytes.ToLower(start), []byte("<html"))
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case extension == ".html" || extension == ".htm":
		return false
	case f.Name != "":
		return isHTML
	}
	// RTF and JSON begin with a brace. The other files are XML or not text at all.
	return isHTML || strings.HasPrefix(kind, "text/plain") && !bytes.HasPrefix(start, []byte("{")) && !bytes.HasPrefix(start, []byte("<Law"))
}
