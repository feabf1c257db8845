package reader

import (
	"cmp"
	"errors"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// figureTypes are the types of file that a browser may show in place. None of them can run a script here.
var figureTypes = map[string]string{".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".gif": "image/gif"}

func figureType(src string) string { return figureTypes[strings.ToLower(path.Ext(src))] }

// figureURL returns where a figure of the text is served, or "" if it is neither at hand nor within reach.
func (m *marker) figureURL(src string) string {
	if m.Offline() {
		if _, err := m.figure(src); err != nil {
			return ""
		}
	}
	return m.own(m.text).page("/figure", "src", src)
}

// figureReader returns a function that gets a text's figures and forms, from the cache or from e-Gov.
func (v *visit) figureReader(text *source.Text) func(src string) (source.File, error) {
	attachments := sync.OnceValues(func() (source.Attachments, error) { return v.Attachments(v.ctx, text) })
	return func(src string) (source.File, error) {
		all, err := attachments()
		i := slices.IndexFunc(all.Files, func(a source.Attachment) bool { return a.Src == src })
		if err != nil || i < 0 {
			return source.File{}, cmp.Or(err, errNoPage)
		}
		return v.Download(v.ctx, all.Files[i])
	}
}

// figureFile serves a figure or form of a revision, from the cache or from e-Gov.
func figureFile(v *visit) (response, error) {
	text, err := v.open()
	if err != nil {
		return response{}, err
	}
	src := v.param("src")
	file, err := v.figureReader(text)(src)
	if errors.Is(err, errNoPage) {
		return response{}, err
	}
	if err != nil {
		return response{}, newProblem(http.StatusServiceUnavailable, "この図を取得できません", wording.Failed(err),
			"e-Gov に接続できる端末で "+v.Command("--prefetch "+text.Identity.ID)+" を実行すると、図も取り込めます。")
	}
	if picture := figureType(src); picture != "" {
		return response{http.StatusOK, map[string]string{"Content-Type": picture}, file.Body}, nil
	}
	return download(path.Base(src), "application/octet-stream", file.Body), nil
}

func download(name, contentType string, body []byte) response {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": name})
	return response{http.StatusOK, map[string]string{"Content-Type": contentType, "Content-Disposition": disposition}, body}
}
