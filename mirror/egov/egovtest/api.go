package egovtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func asOf(req *http.Request) (law.Day, *refusal) {
	text := req.FormValue("asof")
	if text == "" {
		return "", nil
	}
	day, err := law.ParseDay(text)
	if err != nil || string(day) != text {
		return "", badDate
	}
	if day < "2017-04-01" {
		return "", earlyAsOf
	}
	return day, nil
}

// pick returns the index of the revision that asof selects, or -1.
func pick(history []Revision, asOf, today law.Day) int {
	if asOf == "" {
		return max(lastInForce(history, today), 0) // a law that is yet to start shows its first text
	}
	if asOf <= today {
		return lastInForce(history, asOf)
	}
	for i, r := range slices.Backward(history) {
		if r.Enforced <= asOf {
			return i
		}
	}
	return -1
}

func (w *World) serveLaws(out http.ResponseWriter, req *http.Request) *refusal {
	day, refused := asOf(req)
	if refused != nil {
		return refused
	}
	for lawType := range strings.SplitSeq(req.FormValue("law_type"), ",") {
		if lawType != "" && lawType != "Misc" && typeNames[lawType] == "" {
			return badType
		}
	}
	today, laws := w.Today(), []object{}
	for _, history := range w.historiesOn(today) {
		i := pick(history, day, today)
		if i < 0 || !matches(req, history, history[i]) {
			continue
		}
		entry := object{"law_info": lawInfo(history[i]), "revision_info": revisionInfo(history, i, today)}
		if req.FormValue("omit_current_revision_info") != "true" {
			entry["current_revision_info"] = revisionInfo(history, pick(history, "", today), today)
		}
		laws = append(laws, entry)
	}
	limit, _ := strconv.ParseUint(cmp.Or(req.FormValue("limit"), "100"), 10, 30)
	offset, _ := strconv.ParseUint(req.FormValue("offset"), 10, 30)
	first, end := min(int(offset), len(laws)), min(int(offset+limit), len(laws))
	answer := object{"total_count": len(laws), "count": end - first, "laws": laws[first:end]}
	if first == len(laws) {
		answer["total_count"] = 0
	}
	if end < len(laws) {
		answer["next_offset"] = end
	}
	return sendJSON(out, answer)
}

func matches(req *http.Request, history []Revision, r Revision) bool {
	oneOf := func(name, value string) bool {
		return req.FormValue(name) == "" || slices.Contains(strings.Split(req.FormValue(name), ","), value)
	}
	named := slices.ContainsFunc(history, func(other Revision) bool {
		names := append([]string{other.Title, other.Abbrev}, other.FormerTitles...)
		return strings.Contains(strings.Join(names, "\n"), req.FormValue("law_title"))
	})
	return named && strings.Contains(r.LawID, req.FormValue("law_id")) && strings.Contains(r.Num, req.FormValue("law_num")) &&
		slices.ContainsFunc(strings.Split(r.Type, ","), func(t string) bool { return oneOf("law_type", t) }) &&
		oneOf("repeal_status", cmp.Or(r.RepealStatus, "None"))
}

// history returns the law that a law id, a law number or a revision id names, or nil.
func (w *World) history(key string) []Revision {
	lawID, _, _ := strings.Cut(key, "_")
	if history := w.Revisions(lawID); len(history) > 0 {
		return history
	}
	for _, history := range w.historiesOn(w.Today()) {
		if history[0].Num == key {
			return history
		}
	}
	return nil
}

func (w *World) serveRevisions(out http.ResponseWriter, req *http.Request) *refusal {
	history := w.history(req.PathValue("key"))
	if history == nil || strings.Contains(req.PathValue("key"), "_") {
		return noResult
	}
	var revisions []object
	for i := range slices.Backward(history) {
		revisions = append(revisions, revisionInfo(history, i, w.Today()))
	}
	return sendJSON(out, object{"law_info": lawInfo(history[0]), "revisions": revisions})
}

// find returns the revision that a request's key and asof select, and its place in its history.
func (w *World) find(req *http.Request) ([]Revision, int, *refusal) {
	key := req.PathValue("key")
	history := w.history(key)
	i := slices.IndexFunc(history, func(r Revision) bool { return r.ID() == key })
	if !strings.Contains(key, "_") {
		day, refused := asOf(req)
		if refused != nil {
			return nil, 0, refused
		}
		i = pick(history, day, w.Today())
	}
	if i < 0 || history == nil {
		return nil, 0, noText
	}
	return history, i, nil
}

func (w *World) serveLawData(out http.ResponseWriter, req *http.Request) *refusal {
	history, i, refused := w.find(req)
	if refused != nil {
		return refused
	}
	r, info := history[i], revisionInfo(history, i, w.Today())
	// Both differ from what the other endpoints say of the same revision.
	info["abbrev"], info["updated"] = r.Abbrev, string(r.Published)+"T23:59:00+09:00"
	answer := object{"law_info": lawInfo(r), "revision_info": info, "attached_files_info": nil, "law_full_text": r.Bytes()}
	if req.FormValue("law_full_text_format") != "xml" {
		tree, err := law.Parse(r.Bytes())
		if err != nil {
			return serverFault
		}
		answer["law_full_text"] = tree
	}
	var files []object
	for _, src := range slices.Sorted(maps.Keys(r.Attachments)) {
		files = append(files, object{"law_revision_id": r.ID(), "src": src, "updated": updated(r)})
	}
	if files != nil {
		answer["attached_files_info"] = object{"image_data": "", "attached_files": files}
	}
	return sendJSON(out, answer)
}

// serveLawFile gives html, rtf and docx the right signature and the law's title, but not its text.
func (w *World) serveLawFile(out http.ResponseWriter, req *http.Request) *refusal {
	history, i, refused := w.find(req)
	if refused != nil {
		return refused
	}
	r, fileType := history[i], req.PathValue("type")
	var body []byte
	switch fileType {
	case "xml":
		body = r.Bytes()
	case "json":
		tree, err := law.Parse(r.Bytes())
		if err != nil {
			return serverFault
		}
		body, _ = json.Marshal(tree)
	case "html":
		body = []byte("<!DOCTYPE html><title>" + escape(r.Title) + "</title><p>" + r.ID())
	case "rtf":
		body = []byte(`{\rtf1 ` + r.Title + " " + r.ID() + "}")
	case "docx":
		body = []byte("PK\x03\x04" + r.Title + " " + r.ID())
	default:
		return badFileType
	}
	startFile(out, "application/octet-stream", r.ID()+"."+fileType)
	_, _ = out.Write(body)
	return nil
}

func (w *World) serveAttachment(out http.ResponseWriter, req *http.Request) *refusal {
	history, i, refused := w.find(req)
	if refused != nil || history[i].ID() != req.PathValue("key") || len(history[i].Attachments) == 0 {
		return noAttachment
	}
	r, src := history[i], req.FormValue("src")
	if src == "" {
		start(out, http.StatusOK, "application/zip")
		_ = writeZip(out, r.Published, func(add func(string, []byte)) {
			for _, src := range slices.Sorted(maps.Keys(r.Attachments)) {
				add(path.Clean(src), r.Attachments[src])
			}
		})
		return nil
	}
	body, ok := r.Attachments[src]
	if !ok {
		return noAttachment
	}
	contentType := "application/octet-stream"
	if path.Ext(src) == ".jpg" {
		contentType = "image/jpeg"
	}
	send(out, http.StatusOK, contentType, body)
	return nil
}
