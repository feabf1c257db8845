package mirror

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"slices"
)

// backlog sorts entries that come in no order, in bounded memory. Put into bbolt as they come, they
// would leave its pages half full, and each transaction would rewrite most of the bucket.
type backlog struct {
	dir   string // for the runs
	limit int    // the bytes at which the entries become a run

	entries []entry
	bytes   int
	runs    []*os.File // each in order of key
}

func byKey(a, b entry) int { return cmp.Or(cmp.Compare(a.Bucket, b.Bucket), cmp.Compare(a.Key, b.Key)) }

func (b *backlog) add(e entry) error {
	b.entries = append(b.entries, e)
	b.bytes += e.size()
	if b.bytes < b.limit {
		return nil
	}
	return b.spill()
}

// spill moves the entries in memory to a new run.
func (b *backlog) spill() error {
	f, err := os.CreateTemp(b.dir, "run-")
	if err != nil {
		return err
	}
	b.runs = append(b.runs, f)
	out := bufio.NewWriter(f)
	encoder := gob.NewEncoder(out)
	for _, e := range b.take() {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = f.Seek(0, io.SeekStart)
	return err
}

// take removes the entries in memory, and returns them in order.
func (b *backlog) take() []entry {
	entries := b.entries
	b.entries, b.bytes = nil, 0
	slices.SortStableFunc(entries, byKey)
	return entries
}

// drain empties the backlog in order of key. Entries with one key come in the order of their adding.
func (b *backlog) drain(visit func(entry) error) (err error) {
	defer func() { err = errors.Join(err, b.close()) }()
	if len(b.runs) == 0 {
		for _, e := range b.take() {
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	}
	if err := b.spill(); err != nil {
		return err
	}
	type run struct {
		*gob.Decoder
		next entry
	}
	var runs []*run
	advance := func(r *run) error {
		r.next = entry{}
		err := r.Decode(&r.next)
		if errors.Is(err, io.EOF) {
			runs = slices.DeleteFunc(runs, func(other *run) bool { return other == r })
			return nil
		}
		return err
	}
	for _, f := range b.runs {
		runs = append(runs, &run{Decoder: gob.NewDecoder(f)})
		if err := advance(runs[len(runs)-1]); err != nil {
			return err
		}
	}
	for len(runs) > 0 {
		first := slices.MinFunc(runs, func(a, b *run) int { return byKey(a.next, b.next) })
		if err := cmp.Or(visit(first.next), advance(first)); err != nil {
			return err
		}
	}
	return nil
}

// close removes the runs.
func (b *backlog) close() error {
	var errs []error
	for _, f := range b.runs {
		errs = append(errs, f.Close(), os.Remove(f.Name()))
	}
	b.runs = nil
	return errors.Join(errs...)
}
