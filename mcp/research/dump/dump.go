// Package dump writes the provisions in force as JSON Lines for data pipelines: all of them, or what
// brings an earlier dump up to date. It reads the mirror alone, one law at a time.
package dump

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Summary describes a dump that was written.
type Summary struct {
	// Day is the day whose text it has. DataDate is the since of the next dump.
	Day, DataDate               law.Day
	Laws, Provisions, Deletions int
	// Unproven are the ids of the laws that are left out because the mirror lacks their text of the day.
	Unproven []string
}

// maxWorkers bounds the laws that are in memory at once, however many cores there are.
const maxWorkers = 4

// Write writes today's provisions in order of law id and then of the text: all of them or, unless since
// is "", the changes to a dump that was made at that data date or later. The error for a since that
// the mirror cannot answer for is a *SinceError.
func Write(ctx context.Context, s *source.Session, w io.Writer, since law.Day) (Summary, error) {
	if s.Mirror == nil {
		return Summary{}, s.NoMirror
	}
	// Damage can hide a law without failing any read, and a pipeline would then take it as repealed.
	if err := s.Monitor.Check(); err != nil {
		return Summary{}, err
	}
	laws, err := s.Mirror.Laws()
	if err != nil {
		return Summary{}, err
	}
	d := &dumper{Generation: s.Mirror, today: s.Today}
	d.catalog, err = s.Mirror.Catalog()
	if err != nil {
		return Summary{}, err
	}
	if since != "" {
		d.base, err = newBase(s.Mirror, laws, since)
		if err != nil {
			return Summary{}, err
		}
	}
	summary := Summary{Day: s.Today, DataDate: s.Mirror.Record.DataDate()}
	err = d.inOrder(ctx, laws, func(c *chunk) error {
		summary.add(c)
		_, err := c.lines.WriteTo(w)
		return err
	})
	return summary, err
}

func (s *Summary) add(c *chunk) {
	s.Provisions += c.provisions
	s.Deletions += c.deletions
	if c.provisions > 0 {
		s.Laws++
	}
	if c.unproven {
		s.Unproven = append(s.Unproven, c.lawID)
	}
}

// dumper is one run over one generation.
type dumper struct {
	*source.Generation
	today   law.Day
	catalog *ref.Laws
	base    *base // nil for a full dump
}

// chunk is the lines of one law.
type chunk struct {
	lawID                 string
	lines                 bytes.Buffer
	provisions, deletions int
	unproven              bool
}

func (c *chunk) add(line any) error {
	encoder := json.NewEncoder(&c.lines)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}

// inOrder makes the chunks of a few laws at a time, and passes them to write in the order of the laws.
func (d *dumper) inOrder(ctx context.Context, laws []*mirror.Law, write func(*chunk) error) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan chan *chunk, min(runtime.GOMAXPROCS(0), maxWorkers))
	group.Go(func() error {
		defer close(queue)
		for _, l := range laws {
			if err := ctx.Err(); err != nil {
				return err
			}
			done := make(chan *chunk, 1)
			select {
			case queue <- done:
			case <-ctx.Done():
				return ctx.Err()
			}
			group.Go(func() error {
				c, err := d.chunkOf(l)
				if err == nil {
					done <- c
				}
				return err
			})
		}
		return nil
	})
	group.Go(func() error {
		for done := range queue {
			select {
			case c := <-done:
				if err := write(c); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

func (d *dumper) chunkOf(l *mirror.Law) (*chunk, error) {
	selection := d.Record.Select(l, mirror.When{Day: d.today})
	c := &chunk{lawID: l.ID, unproven: selection.Standing == mirror.Unproven}
	var drift mirror.Drift
	if d.base != nil {
		var err error
		drift, err = d.DriftSince(d.Record, l, d.base.dataDate, d.today)
		if err != nil || !drift.Changed && !d.base.citesOtherwise(l.ID) {
			return c, err
		}
	}
	current := &text{}
	if selection.Searchable {
		var err error
		current, err = d.open(selection.Revision)
		if err != nil {
			return nil, err
		}
	}
	if err := d.addDeletions(c, drift, current); err != nil {
		return nil, err
	}
	if !selection.Searchable {
		return c, nil
	}
	return c, d.addProvisions(c, selection, current)
}

// text is a revision as get_law serves it, with the id of each provision.
type text struct {
	*law.Document
	revision *mirror.Revision
	ids      []string
}

func (d *dumper) open(r *mirror.Revision) (*text, error) {
	doc, err := d.Document(r.ID)
	if err != nil {
		return nil, err
	}
	ids, err := provisionIDs(r.ID.LawID(), doc)
	return &text{doc, r, ids}, err
}
