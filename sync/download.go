package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Full downloads the archive of all laws, and creates or updates the mirror from it.
func (s *Syncer) Full(ctx context.Context) (Result, error) {
	return s.write(ctx, true, func(r *run) error {
		_, err := r.download(ctx, "")
		return err
	})
}

// Day applies one day's zip, if there is one. It leaves the sync record as it was.
func (s *Syncer) Day(ctx context.Context, day law.Day) (Result, error) {
	return s.write(ctx, false, func(r *run) error {
		if err := r.Client.Probe(ctx); err != nil {
			return err
		}
		r.readClock()
		record := r.Record
		got, err := r.download(ctx, day)
		r.Record = record
		if err != nil || !got.NoDiff || day >= r.today {
			return err
		}
		if outcome, why := r.explainAbsence(ctx, day); outcome == Hidden {
			return why
		}
		return nil
	})
}

// fetchError is a failure that left the update as it was, so that what came before can be published.
type fetchError struct{ error }

func (e fetchError) Unwrap() error { return e.error }

// downloaded is what became of a request for a zip.
type downloaded struct {
	egov.Download
	Counts
}

// tempPattern names the folders of this mirror's downloads, apart from those of any other.
func (s *Syncer) tempPattern(kind string) string {
	return fmt.Sprintf("houki-egov-%s-%016x-*", kind, xxh3.HashString(string(s.Dir)))
}

// sweepDownloads removes the zips of writers that were killed. The caller holds the write lock.
func (s *Syncer) sweepDownloads() {
	folder := cmp.Or(s.TempDir, os.TempDir())
	left, _ := fs.Glob(os.DirFS(folder), s.tempPattern("*"))
	for _, name := range left {
		_ = os.RemoveAll(filepath.Join(folder, name))
	}
}

// download fetches a day's zip, or with "" the full one, applies it and deletes it.
func (r *run) download(ctx context.Context, day law.Day) (downloaded, error) {
	return r.downloadAndApply(ctx, day, day != "")
}

// downloadAndApply reads a dispensable zip through first, since damage found halfway would cost the
// rest of the update too.
func (r *run) downloadAndApply(ctx context.Context, day law.Day, dispensable bool) (got downloaded, err error) {
	kind, name, fetch := "bulk", "all_xml.zip", r.Client.DownloadFull
	if day != "" {
		kind, name = "diff", "R"+day.Compact()[2:]+".zip"
		fetch = func(ctx context.Context, path string, progress egov.Progress) (egov.Download, error) {
			return r.Client.DownloadDay(ctx, day, path, progress)
		}
	}
	folder, err := os.MkdirTemp(r.TempDir, r.tempPattern(kind))
	if err != nil {
		return got, fetchError{fmt.Errorf("zip の保存先を作れません（TMPDIR で変えられます）: %w", err)}
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, name)
	r.Observer.Downloading(day, path, 0)
	if got.Download, err = fetch(ctx, path, func(bytes int64) { r.Observer.Downloading(day, path, bytes) }); err != nil {
		return got, fetchError{err}
	}
	r.Observer.Downloaded(day, got.Download)
	r.readClock()
	if got.NoDiff {
		return got, nil
	}
	a, err := openArchive(path, true)
	if err != nil {
		return got, fetchError{err}
	}
	defer func() { _ = a.Close() }()
	if err := checkAnswer(a, day, dispensable); err != nil {
		return got, fetchError{err}
	}
	if got.Counts, err = r.take(ctx, a); err == nil && a.Full {
		r.Record.DownloadedOn, r.hasFull = r.today, true
	}
	return got, err
}

// checkAnswer refuses another zip than the one asked for, as a proxy that ignores the query gives.
func checkAnswer(a *Archive, day law.Day, readThrough bool) error {
	if a.Full != (day == "") || !a.Full && a.Date != day {
		return fmt.Errorf("%w: 求めたものと違う zip（%s 付）が返りました", ErrBadArchive, a.Date)
	}
	if !readThrough {
		return nil
	}
	for _, row := range a.Rows {
		if _, err := a.XML(row.ID); errors.Is(err, ErrBadArchive) {
			return err
		}
	}
	return nil
}
