package source

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// File is an attachment, or a whole law as one file.
type File struct {
	egov.File
	Provenance
	// Revision is "" when e-Gov's name for a law's file does not say.
	Revision law.RevisionID
	// Text is the revision that a law's file was chosen by, or nil if e-Gov chose.
	Text *Text
}

// AtHand returns a law's text if that takes no request, or else nil. Its errors are those that
// asking e-Gov would not mend.
func (s *Session) AtHand(ctx context.Context, id Identity, at law.Day) (*Text, error) {
	text, err := s.with(cacheOnly).Load(ctx, id, at)
	if outOfReach(err) {
		return nil, nil
	}
	return text, err
}

// LawFile returns a law on a day as xml, json, html, rtf or docx. The first two are made from the
// text where that is at hand. A failure to get it is a *LoadError.
func (s *Session) LawFile(ctx context.Context, id Identity, at law.Day, fileType string) (File, error) {
	load := s.AtHand
	if id.Revision != "" || id.Law != nil && s.Mirror.Record.Select(id.Law, s.When(at)).Standing != mirror.Unproven {
		load = s.Load
	}
	text, err := load(ctx, id, at)
	if err != nil {
		return File{}, err
	}
	var file File
	if text != nil && (text.StaleFor == 0 || id.Revision != "") {
		file, err = s.fileOf(ctx, text, fileType)
	} else if file, err = s.datedFile(ctx, id.Listed, at, fileType); text != nil && (outOfReach(err) || file.StaleFor > 0) {
		if held, heldErr := s.with(cacheOnly).fileOf(ctx, text, fileType); heldErr == nil {
			return held, nil
		}
	}
	if err != nil {
		held := s.held(id.Law)
		held.HasText = text != nil
		return file, &LoadError{Identity: id, At: at, Held: held, Err: err}
	}
	return file, nil
}

func (s *Session) fileOf(ctx context.Context, text *Text, fileType string) (file File, err error) {
	id := text.Revision.ID
	if fileType != "xml" && fileType != "json" {
		file, err = s.revisionFile(ctx, id, text.Revision.Title, text.Revision.Hash, fileType)
		file.Text = text
		return file, err
	}
	file = File{File: egov.File{Name: string(id) + "." + fileType}, Provenance: text.Provenance, Revision: id, Text: text}
	if file.Body, err = text.File(); err != nil || fileType == "xml" {
		return file, err
	}
	tree, err := law.Parse(file.Body)
	if err != nil {
		return file, err
	}
	file.Body, err = tree.MarshalJSON()
	return file, err
}

// fileKey has the hash of the mirror's XML, if any, so that a correction retires the old files.
func fileKey(id law.RevisionID, xml law.Hash, fileType string) string {
	return fmt.Sprintf("file/%s/%x/%s", id, xml.Lo, fileType)
}

func (s *Session) revisionFile(ctx context.Context, id law.RevisionID, title string, xml law.Hash, fileType string) (File, error) {
	file, err := s.fetchFile(ctx, cache.Request{Key: fileKey(id, xml, fileType)}, func(ctx context.Context) (*egov.File, error) {
		return s.downloadFile(ctx, string(id), title, "", fileType)
	})
	file.Revision = id
	return file, err
}

// datedFile lets e-Gov choose the revision. The choice is cached by day, and the file by revision.
func (s *Session) datedFile(ctx context.Context, l Listed, at law.Day, fileType string) (File, error) {
	downloaded := make(chan []byte, 1)
	request := cache.Request{Key: "file-asof/" + l.ID + "/" + string(at) + "/" + fileType, Lifetime: s.lifetime(at)}
	file, err := s.fetchFile(ctx, request, func(ctx context.Context) (*egov.File, error) {
		file, err := s.downloadFile(ctx, l.ID, l.Title, at, fileType)
		if err == nil && revisionNamed(file.Name) != "" {
			s.cache.Put(fileKey(revisionNamed(file.Name), law.Hash{}, fileType), cache.EncodeFile(*file))
			downloaded <- file.Body
			file.Body = nil
		}
		return file, err
	})
	file.Provenance = s.settled(file.Provenance, at)
	file.Revision = revisionNamed(file.Name)
	if err != nil || file.Revision == "" {
		return file, err
	}
	select {
	case file.Body = <-downloaded:
		return file, nil
	default:
		stored, err := s.revisionFile(ctx, file.Revision, l.Title, law.Hash{}, fileType)
		stored.StaleFor = file.StaleFor
		return stored, err
	}
}

// downloadFile refuses a file that is named for another law or revision than the one asked for.
// It takes HTML that has lost its name, as behind some proxies, only if the law's title is in it.
func (s *Session) downloadFile(ctx context.Context, key, title string, at law.Day, fileType string) (*egov.File, error) {
	file, err := s.api().LawFile(ctx, fileType, key, at)
	if err != nil {
		return nil, err
	}
	if fileType == "html" && file.MayBePage() && (title == "" || !bytes.Contains(file.Body, []byte(title))) {
		const cause = "法令の HTML ではなく、メンテナンス中の案内やプロキシのページが返りました"
		return nil, &egov.Error{Kind: egov.APIError, Retryable: true, URL: site.LawFileURL(fileType, key, at), Cause: cause}
	}
	if named := string(revisionNamed(file.Name)); named != "" && !strings.HasPrefix(named, key) {
		return nil, &egov.Error{Kind: egov.APIError, URL: site.LawFileURL(fileType, key, at), Cause: key + " を求めたのに " + named + " が返りました"}
	}
	return file, nil
}

func revisionNamed(fileName string) law.RevisionID {
	id, _ := law.ParseRevisionID(strings.TrimSuffix(fileName, path.Ext(fileName)))
	return id
}
