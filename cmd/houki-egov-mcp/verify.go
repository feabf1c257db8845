package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify/document"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// standardStream is the path that stands for standard input or output.
const standardStream = "-"

func (a *app) writtenOn() (law.Day, error) {
	if !a.args.has(flagWrittenOn) {
		return "", nil
	}
	day, err := typedDay(flagWrittenOn, a.args.value(flagWrittenOn))
	if err == nil && day > law.DayOf(a.Now()) {
		err = fmt.Errorf("%s に今日より後の日は指定できません: %s", flagWrittenOn, day)
	}
	return day, err
}

func checkVerify(a *app) error {
	_, err := a.writtenOn()
	return err
}

func runVerify(ctx context.Context, a *app) (err error) {
	day, err := a.writtenOn()
	if err != nil {
		return err
	}
	src := a.newSource()
	defer func() { err = errors.Join(err, src.Close()) }()
	session := src.Begin()
	defer session.End()
	report := verifyReport{WrittenOn: day, At: session.Today, Files: []verifiedFile{}}
	for _, path := range a.args[flagVerify] {
		for _, entry := range documentsAt(path, &report) {
			file, err := a.verifyFile(ctx, session, entry, day)
			if err != nil {
				return fmt.Errorf("%s: %w", entry.path, err)
			}
			report.add(file)
		}
	}
	if err := a.printReport(session, report); err != nil {
		return err
	}
	if report.Summary.Problems > 0 || report.Summary.Unreadable > 0 {
		return errReported
	}
	return nil
}

// documentEntry is a file to check, or something that could not be listed.
type documentEntry struct {
	path string
	err  error
}

var errNoDocuments = errors.New("このフォルダに .docx、.txt、.md のファイルはありません")

// documentsAt returns the file at a path, or the documents in a folder and below it. It passes over
// hidden files and Word's lock files, and notes the other files that it leaves out.
func documentsAt(path string, report *verifyReport) []documentEntry {
	if info, err := os.Stat(path); path == standardStream || err != nil || !info.IsDir() {
		return []documentEntry{{path: path}}
	}
	var entries []documentEntry
	// The function returns no error. os.DirFS, unlike filepath.WalkDir, follows a link to the folder.
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, name)
		hidden := name != "." && (strings.HasPrefix(filepath.Base(name), ".") || strings.HasPrefix(filepath.Base(name), "~$"))
		switch {
		case err != nil:
			entries = append(entries, documentEntry{full, err})
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir():
		case document.IsDocument(name) && entry.Type()&^fs.ModeSymlink == 0:
			entries = append(entries, documentEntry{path: full})
		default:
			report.Skipped = append(report.Skipped, full)
		}
		return nil
	})
	if len(entries) == 0 {
		return []documentEntry{{path, errNoDocuments}}
	}
	return entries
}

func (a *app) readDocument(entry documentEntry) (*document.Document, error) {
	if entry.err != nil {
		return nil, entry.err
	}
	if entry.path == standardStream {
		return document.Read("", a.Stdin)
	}
	file, err := os.Open(entry.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return document.Read(entry.path, file)
}

// verifyFile checks one file. Its error is one that the other files would meet too.
func (a *app) verifyFile(ctx context.Context, session *source.Session, entry documentEntry, day law.Day) (verifiedFile, error) {
	file := verifiedFile{Path: entry.path, Citations: []verifiedCitation{}}
	doc, unreadable := a.readDocument(entry)
	if unreadable != nil {
		file.Error = wording.UnreadableDocument(unreadable)
		return file, ctx.Err()
	}
	checked, err := verify.Text(ctx, session, doc.Text, verify.Days{WrittenOn: day},
		func(v verify.Verdict) wording.Finding { return wording.FindingOf(v, false) })
	for _, c := range checked.Citations {
		file.Citations = append(file.Citations, citationAt(doc.Position(c.Offset), c))
	}
	return file, err
}
