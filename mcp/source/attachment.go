package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// Attachment is a figure or form of one revision.
type Attachment struct {
	Src string
	// Revision is the one under which e-Gov has the file. In a composed text it can be an earlier one.
	Revision law.RevisionID
	Listed   bool   // e-Gov's list of files has it
	Updated  string // as that list says
	Figures  []Figure
}

// Figure is where the text shows an attachment.
type Figure struct {
	Provision int
	Paragraph law.Num // of an article, or ""
}

// Attachments are those that e-Gov lists, in its order, and then those that only the text shows.
type Attachments struct {
	Files []Attachment
	// Unlisted is why e-Gov's list could not be had, or nil.
	Unlisted error
}

// Attachments merges e-Gov's list of a revision's files with the figures of its text.
func (s *Session) Attachments(ctx context.Context, text *Text) (all Attachments, err error) {
	var data *egov.LawData
	all.Unlisted = s.briefly(ctx, func(ctx context.Context, s *Session) (from Provenance, err error) {
		data, from, err = s.liveRevision(ctx, text.Revision.ID)
		return from, err
	})
	if err := ctx.Err(); err != nil {
		return all, err
	}
	var listed []egov.AttachedFile
	if all.Unlisted == nil {
		listed = data.Attachments
	} else if _, ok := FailureOf(all.Unlisted); !ok { // the wait ran out
		all.Unlisted = &egov.Error{Kind: egov.Timeout, Retryable: true, URL: site.LawDataURL(string(text.Revision.ID))}
	}
	all.Files, err = mergeAttachments(text.Revision.ID, listed, text.Document)
	for i := 0; i < len(all.Files) && text.Composition != nil && !text.Identity.AsPublished; i++ {
		if file := &all.Files[i]; len(file.Figures) > 0 {
			file.Revision = text.Composition.Sources[file.Figures[0].Provision].Revision
		}
	}
	return all, err
}

// Name returns the last segment of the file's src.
func (a Attachment) Name() string { return lastSegment(a.Src) }

// lastSegment also cuts at a backslash, as in a path pasted from Windows.
func lastSegment(src string) string { return src[strings.LastIndexAny(src, `/\`)+1:] }

// Type returns the file's extension in lower case: jpg, pdf.
func (a Attachment) Type() string { return strings.ToLower(strings.TrimPrefix(path.Ext(a.Src), ".")) }

// Find returns the position of the file with that src or, failing that, of all with its last segment.
func (all Attachments) Find(src string) (found []int) {
	for i, file := range all.Files {
		if file.Src == src {
			return []int{i}
		}
		if file.Name() == lastSegment(src) {
			found = append(found, i)
		}
	}
	return found
}

// SavedName numbers a file whose name, once cleaned, is also an earlier one's, so that neither replaces the other.
func (all Attachments) SavedName(i int) string {
	name := cache.CleanName(all.Files[i].Name())
	if slices.ContainsFunc(all.Files[:i], func(a Attachment) bool { return strings.EqualFold(cache.CleanName(a.Name()), name) }) {
		return fmt.Sprintf("%d_%s", i+1, name)
	}
	return name
}

func mergeAttachments(id law.RevisionID, listed []egov.AttachedFile, doc *law.Document) ([]Attachment, error) {
	var files []Attachment
	positions := map[string]int{}
	entry := func(first Attachment) *Attachment {
		if _, ok := positions[first.Src]; !ok {
			first.Revision = id
			positions[first.Src], files = len(files), append(files, first)
		}
		return &files[positions[first.Src]]
	}
	for _, file := range listed {
		if file.Src != "" {
			entry(Attachment{Src: file.Src, Listed: true, Updated: file.Updated})
		}
	}
	for i := range doc.Provisions {
		if xml, err := doc.XML(i); err == nil && !strings.Contains(xml, "<Fig") {
			continue
		}
		provision, err := doc.Node(i)
		if err != nil {
			return nil, err
		}
		for _, child := range provision.Children {
			figure := Figure{Provision: i}
			if child.Tag == "Paragraph" {
				figure.Paragraph = child.Number()
			}
			child.Walk(func(n *law.Node) bool {
				if n.Tag == "Fig" && n.Attr("src") != "" {
					if file := entry(Attachment{Src: n.Attr("src")}); !slices.Contains(file.Figures, figure) {
						file.Figures = append(file.Figures, figure)
					}
				}
				return true
			})
		}
	}
	return files, nil
}

// Download returns one attachment, from the cache unless e-Gov's list says that it has changed since.
func (s *Session) Download(ctx context.Context, a Attachment) (File, error) {
	return s.fetchFile(ctx, s.attachmentRequest(a.Revision, a.Src, a), func(ctx context.Context) (*egov.File, error) {
		return s.api().Attachment(ctx, string(a.Revision), a.Src)
	})
}

func (s *Session) attachmentRequest(id law.RevisionID, src string, contents ...Attachment) cache.Request {
	request := cache.Request{Key: "attachment/" + string(id) + "/" + src}
	for _, a := range contents {
		if updated, err := time.Parse(time.RFC3339, a.Updated); err == nil && updated.Before(s.Time) && (request.Lifetime == 0 || s.since(updated) < request.Lifetime) {
			request.Lifetime = s.since(updated)
		}
	}
	return request
}

// DownloadZip returns e-Gov's zip of a revision's attachments. With e-Gov out of reach it packs its
// own, if every file that e-Gov lists is in the cache.
func (s *Session) DownloadZip(ctx context.Context, id law.RevisionID, all Attachments) (File, error) {
	file, err := s.fetchFile(ctx, s.attachmentRequest(id, "", all.Files...), func(ctx context.Context) (*egov.File, error) {
		return s.api().Attachment(ctx, string(id), "")
	})
	if !outOfReach(err) || all.Unlisted != nil {
		return file, err
	}
	if body, packErr := s.with(cacheOnly).packCached(ctx, all.Files); packErr == nil {
		return File{File: egov.File{Body: body, ContentType: "application/zip"}, Provenance: Provenance{Origin: FromCache}, Revision: id}, nil
	}
	return file, err
}

func (s *Session) packCached(ctx context.Context, files []Attachment) ([]byte, error) {
	var packed bytes.Buffer
	archive, count := zip.NewWriter(&packed), 0
	for _, a := range files {
		file, err := s.Download(ctx, a)
		if err != nil && a.Listed {
			return nil, err
		} else if err != nil {
			continue
		}
		// A name from e-Gov must not lead outside the folder that the zip is unpacked in.
		var name []string
		for element := range strings.SplitSeq(path.Clean("/" + a.Src)[1:], "/") {
			name = append(name, cache.CleanName(element))
		}
		w, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(name...), Modified: s.Time})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(file.Body); err != nil {
			return nil, err
		}
		count++
	}
	if count == 0 {
		return nil, errors.New("キャッシュに添付ファイルがありません")
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// fetchFile is fetch for a download.
func (s *Session) fetchFile(ctx context.Context, request cache.Request, get func(context.Context) (*egov.File, error)) (File, error) {
	entry, from, err := s.fetch(ctx, request, func(ctx context.Context) ([]byte, error) {
		file, err := get(ctx)
		if err != nil {
			return nil, err
		}
		return cache.EncodeFile(*file), nil
	})
	file := File{Provenance: from}
	if err == nil {
		file.File, err = cache.DecodeFile(entry.Data)
	}
	return file, err
}
