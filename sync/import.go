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
	var in inputs
	defer in.close()
	if err := in.open(ctx, paths); err != nil {
		return Result{}, err
	}
	if err := in.checkQuiet(quiet, law.DayOf(s.Now())); err != nil {
		return Result{}, err
	}
	whole := slices.ContainsFunc(in.archives, func(a *Archive) bool { return a.Full }) || len(in.bundles) > 0 && in.bundles[0].Since == ""
	result, err := s.write(ctx, whole, func(r *run) error { return r.takeInputs(ctx, &in, quiet) })
	if errors.Is(err, mirror.ErrNoMirror) {
		err = fmt.Errorf("%w。差分だけでは作れないので、全件の zip（all_xml.zip）か、--since なしのバンドルも一緒に指定してください", err)
	} else if err == nil {
		err = s.takeCaches(ctx, in.bundles)
		s.unpin(result.stored)
	}
	return result, err
}

// inputs are the open files of an import, in the order in which they go in.
type inputs struct {
	archives []*Archive
	bundles  []*bundleFile
}

func (in *inputs) open(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if bundle.Is(path) {
			b, err := openBundle(ctx, path)
			if err != nil {
				return err
			}
			in.bundles = append(in.bundles, b)
			continue
		}
		a, err := OpenArchive(path)
		if err != nil {
			return err
		}
		in.archives = append(in.archives, a)
	}
	// The result is the same in any order. In this one, the counts read as a history.
	slices.SortStableFunc(in.archives, func(a, b *Archive) int { return cmp.Compare(a.Date, b.Date) })
	// A bundle made with --since comes after all that may be its base.
	slices.SortStableFunc(in.bundles, func(a, b *bundleFile) int { return cmp.Compare(a.Since, b.Since) })
	return nil
}

func (in *inputs) close() {
	for _, a := range in.archives {
		_ = a.Close()
	}
	for _, b := range in.bundles {
		_ = b.file.Close()
	}
}

func (in *inputs) checkQuiet(quiet []law.Day, today law.Day) error {
	for _, day := range quiet {
		if day >= today {
			return fmt.Errorf("%s はまだ終わっていない日なので、更新がなかった日にはできません", day)
		}
		if i := slices.IndexFunc(in.archives, func(a *Archive) bool { return !a.Full && a.Date == day }); i >= 0 {
			return fmt.Errorf("%s は更新がなかった日と指定されていますが、%s はその日の差分です", day, in.archives[i].Path)
		}
	}
	return nil
}

func (r *run) takeInputs(ctx context.Context, in *inputs, quiet []law.Day) error {
	for _, a := range in.archives {
		if _, err := r.take(ctx, a); err != nil {
			return err
		}
	}
	reached := r.writer.State.DataDate()
	for _, b := range in.bundles {
		if err := r.takeBundle(ctx, b); err != nil {
			return err
		}
		if err := r.takeBundledPins(ctx, b); err != nil {
			return err
		}
		reached = max(reached, b.Record.DataDate())
	}
	for _, day := range quiet {
		r.Record.AddQuiet(day)
	}
	r.advanced = r.Record.DataDate() > max(r.Record.NewestFull(), reached)
	return nil
}
