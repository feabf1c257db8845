package sync

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

// Exported describes a bundle that was written.
type Exported struct {
	bundle.Summary
	DataDate law.Day
}

// Export writes the published generation and the cache as a bundle: all of it or, unless since is "",
// what a mirror with that data date lacks. It takes no lock and writes nothing but the file at path.
func (s *Syncer) Export(ctx context.Context, path string, since law.Day) (out Exported, err error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !bundle.Is(path)) {
		return out, fmt.Errorf("%s はすでにあり、バンドルではないので上書きしません。別のファイル名を指定してください", path)
	}
	state, store, err := s.Dir.OpenCurrent()
	if err != nil {
		return out, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	out.DataDate = state.DataDate()
	if since > out.DataDate {
		return out, fmt.Errorf("%s は、このミラーの last_sync_date（%s）より先です。取り込む側のミラーの last_sync_date を指定してください", since, out.DataDate)
	}
	if state.NeedsFull {
		return out, ErrNeedsFull
	}
	// A damaged tree can hide a law without failing any read, and the bundle would then unlist it.
	if err := s.Dir.Verify(state.Generation); err != nil {
		return out, err
	}
	contents := &bundle.Contents{Record: state.After(since), Since: since, Store: store, Cache: s.Cache}
	if contents.Laws, err = lawsSince(store, &state.Record, since); err != nil {
		return out, err
	}
	if contents.Register, err = store.Register(); err != nil {
		return out, err
	}
	removeAbandoned(filepath.Dir(path))
	err = durable.Write(path, func(w io.Writer) (err error) {
		out.Summary, err = bundle.Write(ctx, w, contents)
		return err
	})
	if err != nil {
		return out, fmt.Errorf("%s を書き出せません: %w", path, err)
	}
	return out, nil
}

// removeAbandoned removes the half-written bundles that killed exports left in a folder.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // the write reports a folder that is unusable
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !durable.IsTemp(entry.Name()) || !entry.Type().IsRegular() || !bundle.Is(path) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(path)
		}
	}
}

// lawsSince returns the laws with any word or text that a mirror of that date may lack.
func lawsSince(store *mirror.Store, rec *mirror.Record, since law.Day) ([]*bundle.Law, error) {
	all, err := store.Laws()
	if err != nil {
		return nil, err
	}
	var heard law.Day
	if since != "" {
		heard = rec.HeardThrough(since)
	}
	var laws []*bundle.Law
	for _, l := range all {
		enclosed := map[law.RevisionID]law.Day{}
		for i := range l.Revisions {
			r := &l.Revisions[i]
			arrived, err := store.Arrival(r)
			if err != nil {
				return nil, err
			}
			// A mirror that has lived on zips lacks what no zip had, whatever its date.
			unzipped := r.APIOnly && r.LastListed != ""
			if r.Stored() && (since == "" || arrived > since || unzipped) {
				enclosed[r.ID] = arrived
			}
		}
		if since == "" || len(enclosed) > 0 || l.Status.On != "" || l.History.On > heard ||
			slices.ContainsFunc(l.Revisions, func(r mirror.Revision) bool { return r.LastListed > heard }) {
			laws = append(laws, &bundle.Law{Law: l, Enclosed: enclosed})
		}
	}
	return laws, nil
}
