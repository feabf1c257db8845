package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

// Import takes in zips and bundles, given in any order, and records that e-Gov published nothing
// on the quiet days. Either all of that happens or none. It uses no network.
func (s *Syncer) Import(ctx context.Context, paths []string, quiet []law.Day) (Result, error) {
	var archives []*Archive
	var bundles []*bundleFile
	for _, path := range paths {
		if bundle.Is(path) {
			b, err := openBundle(ctx, path)
			if err != nil {
				return Result{}, err
			}
			defer func() { _ = b.file.Close() }()
			bundles = append(bundles, b)
			continue
		}
		a, err := OpenArchive(path)
		if err != nil {
			return Result{}, err
		}
		defer func() { _ = a.Close() }()
		archives = append(archives, a)
	}
	for _, day := range quiet {
		if day >= law.DayOf(s.Now()) {
			return Result{}, fmt.Errorf("%s はまだ終わっていない日なので、更新がなかった日にはできません", day)
		}
		if i := slices.IndexFunc(archives, func(a *Archive) bool { return !a.Full && a.Date == day }); i >= 0 {
			return Result{}, fmt.Errorf("%s は更新がなかった日と指定されていますが、%s はその日の差分です", day, archives[i].Path)
		}
	}
	// The result is the same in any order. In this one, the counts read as a history.
	slices.SortStableFunc(archives, func(a, b *Archive) int { return cmp.Compare(a.Date, b.Date) })
	// A bundle made with --since comes after all that may be its base.
	slices.SortStableFunc(bundles, func(a, b *bundleFile) int { return cmp.Compare(a.Since, b.Since) })
	create := slices.ContainsFunc(archives, func(a *Archive) bool { return a.Full }) || len(bundles) > 0 && bundles[0].Since == ""
	result, err := s.write(ctx, create, func(r *run) error {
		for _, a := range archives {
			if _, err := r.take(ctx, a); err != nil {
				return err
			}
		}
		reached := r.writer.State.DataDate()
		for _, b := range bundles {
			if err := r.takeBundle(ctx, b); err != nil {
				return err
			}
			reached = max(reached, b.Record.DataDate())
		}
		for _, b := range bundles {
			if err := r.takeBundledPins(ctx, b); err != nil {
				return err
			}
		}
		for _, day := range quiet {
			r.Record.AddQuiet(day)
		}
		r.advanced = r.Record.DataDate() > max(r.Record.NewestFull(), reached)
		return nil
	})
	if errors.Is(err, mirror.ErrNoMirror) {
		err = fmt.Errorf("%w。差分だけでは作れないので、全件の zip（all_xml.zip）か、--since なしのバンドルも一緒に指定してください", err)
	} else if err == nil {
		err = s.takeCaches(ctx, bundles)
		s.unpin(result.stored)
	}
	return result, err
}
