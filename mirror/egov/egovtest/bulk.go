package egovtest

import (
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// ServeFull serves a file from disk as the full zip. With "", the world's own is served again.
func (w *World) ServeFull(path string) { w.ServeDay("", path) }

// ServeDay serves a file from disk as a day's zip, and gives that day's update list an entry.
func (w *World) ServeDay(day law.Day, path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files[day] = path
}

func (w *World) fileFor(day law.Day) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.files[day]
}

func (w *World) serveBulk(out http.ResponseWriter, req *http.Request) {
	var (
		day     law.Day
		archive Archive
		exists  bool
	)
	switch req.FormValue("file_section") {
	case "1":
		archive, exists = w.Full(w.Built()), true
	case "3":
		var err error
		if day, err = law.ParseDay(req.FormValue("update_date")); err == nil {
			archive = w.Daily(day)
			reachable := day <= w.Built() && w.Today().Sub(day) <= 92
			exists = reachable && len(archive.Rows) > 0 || w.fileFor(day) != ""
		}
	}
	if !exists {
		page(out, http.StatusInternalServerError, "エラーが発生しました。")
		return
	}
	path := w.fileFor(day)
	if path == "" {
		startFile(out, "application/octet-stream", archive.Name())
		_ = archive.Write(out)
		return
	}
	f, err := os.Open(path)
	if err != nil {
		page(out, http.StatusServiceUnavailable, err.Error())
		return
	}
	defer func() { _ = f.Close() }()
	startFile(out, "application/octet-stream", archive.Name())
	_, _ = io.Copy(out, f)
}

// serveUpdateList knows of a day's changes before its zip is built, and says ０件 of the future.
func (w *World) serveUpdateList(out http.ResponseWriter, req *http.Request) {
	const list = `<?xml version="1.0" encoding="UTF-8"?><DataRoot><Result><Code>%d</Code><Message>%s</Message></Result><ApplData>%s</ApplData></DataRoot>`
	const contentType = "application/xml"
	day, err := law.ParseDay(req.PathValue("day"))
	if err != nil {
		send(out, http.StatusBadRequest, contentType, fmt.Appendf(nil, list, 1, "日付が誤っています。", ""))
		return
	}
	var entries []byte
	if w.fileFor(day) != "" {
		entries = []byte("<LawNameListInfo/>")
	} else if day <= w.Today() {
		for _, row := range w.Daily(day).Rows {
			entries = fmt.Appendf(entries, "<LawNameListInfo><LawName>%s</LawName><LawId>%s</LawId></LawNameListInfo>", escape(row.Title), row.LawID)
		}
	}
	if entries == nil {
		send(out, http.StatusNotFound, contentType, fmt.Appendf(nil, list, 1, "取得結果が０件でした。", ""))
		return
	}
	send(out, http.StatusOK, contentType, fmt.Appendf(nil, list, 0, "", entries))
}
