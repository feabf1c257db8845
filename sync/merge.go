package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	gosync "sync"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

// ErrNoBase marks a bundle that leaves out text which the mirror does not hold either.
var ErrNoBase = errors.New("この差分のバンドルは、このミラーには取り込めません")

const sourceBundle = "bundle"

// bundleFile is an open bundle.
type bundleFile struct {
	*bundle.Bundle
	file *os.File
}

func openBundle(ctx context.Context, path string) (*bundleFile, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	b := &bundleFile{file: f}
	info, err := f.Stat()
	if err == nil {
		b.Bundle, err = bundle.Open(ctx, f, info.Size())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return b, nil
}

// newestWord returns the last day of which the bundle says anything.
func (b *bundleFile) newestWord() law.Day {
	newest := max(b.Record.NewestFull(), b.Record.RegisterOn, b.Record.HistoriesOn)
	if n := len(b.Record.Days); n > 0 {
		newest = max(newest, b.Record.Days[n-1].To)
	}
	for _, l := range b.Laws {
		newest = max(newest, l.History.On, l.Status.On)
		for i := range l.Revisions {
			newest = max(newest, l.Revisions[i].LastListed, l.Revisions[i].TextOn, l.Revisions[i].UnreadableOn)
		}
	}
	return newest
}

// takeBundle merges a bundle's laws and then its record, after the checks that take gives an archive.
func (r *run) takeBundle(ctx context.Context, b *bundleFile) error {
	// Observers and those checks know archives, so it is described as one.
	a := &Archive{Path: b.file.Name(), Full: b.Since == "", Date: b.Record.DataDate()}
	listed := &Archive{Path: a.Path}
	for _, l := range b.Laws {
		first := len(a.Rows)
		for i := range l.Revisions {
			a.Rows = append(a.Rows, Row{ID: l.Revisions[i].ID, Listing: l.Revisions[i].Listing, Header: l.Revisions[i].Header})
		}
		if b.Record.Lists(l.Law) {
			listed.Rows = append(listed.Rows, a.Rows[first])
		}
	}
	if err := r.checkDate(a.Path, b.newestWord()); err != nil {
		return err
	}
	if r.Record.NewestFull() != "" && b.Record.NewestFull() >= r.Record.NewestFull() {
		if err := r.checkWhole(listed); err != nil {
			return err
		}
	}
	r.startEarly(rowsByLaw(a.Rows))
	counts, err := r.mergeLaws(ctx, b, a)
	if err != nil {
		return fmt.Errorf("%s: %w", a.Path, err)
	}
	if b.Record.RegisterOn != "" && b.Record.RegisterOn >= r.Record.RegisterOn {
		if err := r.draft.PutRegister(b.Register); err != nil {
			return err
		}
	}
	if counts.leftOut > 0 {
		b.Record.HistoriesOn = ""
	}
	before := r.Record.DataDate()
	r.Record.NeedsFull = r.Record.NeedsFull && b.Record.NewestFull() < r.Record.NewestFull()
	r.Record.Merge(&b.Record)
	if r.Record.DataDate() > before {
		r.Record.BulkSource, r.Record.TotalLaws = sourceBundle, b.Record.TotalLaws
	}
	r.result.Applied = append(r.result.Applied, Applied{Path: a.Path, Full: a.Full, Date: a.Date, Bundle: true, Counts: counts})
	return nil
}

func (r *run) mergeLaws(ctx context.Context, b *bundleFile, a *Archive) (total Counts, err error) {
	var mu gosync.Mutex
	done := 0
	if len(a.Rows) > 0 {
		r.Observer.Ingesting(a, 0, len(a.Rows))
	}
	group, groupCtx := newWorkers(ctx)
	err = b.EachLaw(groupCtx, func(theirs *bundle.Law, texts bundle.Texts) error {
		release := r.room.forBytes(int64(theirs.Held + texts.Largest()))
		group.Go(func() error {
			defer release()
			counts, err := r.mergeLaw(theirs, func(their *mirror.Revision) (string, error) {
				if texts[their.ID] == nil {
					return "", r.withoutText(b, their)
				}
				return texts.XML(their)
			})
			mu.Lock()
			defer mu.Unlock()
			total.Add(counts)
			done += len(theirs.Revisions)
			if err == nil {
				r.Observer.Ingesting(a, done, len(a.Rows))
			}
			return err
		})
		return groupCtx.Err()
	})
	err = cmp.Or(group.Wait(), err)
	slices.SortFunc(total.Failures, func(a, b Failure) int { return cmp.Compare(a.ID, b.ID) })
	return total, err
}

// errLeftOut makes mergeLaw pass over a revision.
var errLeftOut = errors.New("left out")

// withoutText decides about a revision whose text neither the bundle nor the mirror holds. History
// from before the days that either of them claims can be done without.
func (r *run) withoutText(b *bundleFile, their *mirror.Revision) error {
	if their.LastListed <= b.Since && their.LastListed < r.Record.NewestFull() && !r.Record.Knows(their.LastListed) {
		return errLeftOut
	}
	advice := "--since を付けずに書き出し直してください"
	if date := r.Record.DataDate(); date < b.Since {
		advice = fmt.Sprintf("このミラーは %s までなので、--since %s で書き出し直してください", date, date)
	}
	return fmt.Errorf("%w: %s までのミラーにあるはずの本文（%s %s）がありません。%s", ErrNoBase, b.Since, their.Title, their.ID, advice)
}

// mergeLaw takes in another mirror's word on a law, by the rules for archives. It reads only the
// texts that it needs.
func (u *Update) mergeLaw(theirs *bundle.Law, read func(*mirror.Revision) (string, error)) (counts Counts, err error) {
	l, err := u.draft.Law(theirs.ID)
	if err != nil {
		return counts, err
	}
	for i := range theirs.Revisions {
		their := &theirs.Revisions[i]
		ours := *cmp.Or(l.Revision(their.ID), &mirror.Revision{})
		if err := u.noteReturn(l, &ours, their.LastListed); err != nil {
			return counts, err
		}
		r, err := u.mergeRevision(l, their, read)
		switch {
		case errors.Is(err, errLeftOut):
			counts.leftOut++
		case err != nil:
			return counts, err
		case r.Hash != ours.Hash:
			counts.Upserted++
			if err := u.putArrival(r.ID, theirs.Enclosed[r.ID]); err != nil {
				return counts, err
			}
		case !r.Stored():
			counts.Failures = append(counts.Failures, Failure{r.ID, errors.New(r.Unreadable)})
		default:
			counts.addUnchanged(r.Flagged != ours.Flagged)
		}
	}
	l.HearAPI(theirs.Law)
	if len(l.Revisions) == 0 {
		return counts, nil
	}
	return counts, errors.Join(u.finishEarly(l), u.draft.PutLaw(l))
}

// mergeRevision takes in another mirror's word on a revision, and its text if that is the newer.
func (u *Update) mergeRevision(l *mirror.Law, their *mirror.Revision, read func(*mirror.Revision) (string, error)) (r *mirror.Revision, err error) {
	ours := cmp.Or(l.Revision(their.ID), &mirror.Revision{})
	needed := their.Stored() && their.Hash != ours.Hash && (!ours.Stored() || their.TextOn >= ours.TextOn)
	var xml string
	if needed {
		if xml, err = read(their); err != nil {
			return nil, err
		}
	}
	r = l.Hear(their)
	if needed {
		_, err = u.takeText(r, their.Header, their.TextOn, func(law.RevisionID) (string, error) { return xml, nil })
		if err != nil && !errors.Is(err, law.ErrMalformed) {
			return nil, err
		}
	}
	if their.Stored() && their.Hash == r.Hash {
		confirmText(r, max(r.TextOn, their.TextOn))
		r.Updated = max(r.Updated, their.Updated)
	}
	if their.Unreadable != "" {
		markUnreadable(r, their.UnreadableOn, their.Unreadable)
	}
	return r, nil
}

// noteReturn dates a text anew when it is listed again after a full archive left it out. Nothing else
// would show that it had been gone.
func (u *Update) noteReturn(l *mirror.Law, r *mirror.Revision, listed law.Day) error {
	if !r.Stored() || !u.Record.OmittedBefore(l, r, listed) {
		return nil
	}
	return u.putArrival(r.ID, listed)
}

// putArrival dates new text for Export. Word of a day that is already claimed has come late, so a
// mirror of the present data date may lack it.
func (u *Update) putArrival(id law.RevisionID, on law.Day) error {
	if published := u.writer.State.DataDate(); published != "" && !u.fresh {
		on = max(on, published.Add(1))
	}
	return u.draft.PutArrival(id, on)
}

// takeCaches comes after the commit, since a cache cannot be rolled back and a refused bundle must
// change nothing. By then it is too late to interrupt.
func (s *Syncer) takeCaches(ctx context.Context, bundles []*bundleFile) error {
	if s.Cache == nil {
		return nil
	}
	for _, b := range bundles {
		if err := b.EachCached(context.WithoutCancel(ctx), s.Cache.Import); err != nil {
			// Not wrapped: what is said of a full disk, that nothing changed, is untrue here.
			return fmt.Errorf("%s: 法令は取り込みましたが、キャッシュを取り込めませんでした（%s）。同じバンドルをもう一度取り込めます", b.file.Name(), err.Error())
		}
	}
	return nil
}
