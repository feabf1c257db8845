package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	gosync "sync"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Counts is what became of an archive's revisions.
type Counts struct {
	Upserted  int // new to the archives, or with new text
	Unchanged int
	// StatusChanged counts, among the unchanged, those whose 未施行 flag was set or cleared.
	StatusChanged int
	Failures      []Failure

	leftOut int // past revisions that a bundle names without their text
}

// Failure is a revision whose XML could not be read. The mirror records it, and the rest go in.
type Failure struct {
	ID  law.RevisionID
	Err error
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Upserted += other.Upserted
	c.Unchanged += other.Unchanged
	c.StatusChanged += other.StatusChanged
	c.leftOut += other.leftOut
	c.Failures = append(c.Failures, other.Failures...)
}

func (c *Counts) addUnchanged(statusChanged bool) {
	c.Unchanged++
	if statusChanged {
		c.StatusChanged++
	}
}

// maxWorkers bounds memory: each worker holds a whole file and the trees of its new provisions.
const maxWorkers = 6

// Apply takes in an archive, and tells progress, which may be nil, how many of its rows are done.
func (u *Update) Apply(ctx context.Context, a *Archive, progress func(done, total int)) (Counts, error) {
	byLaw := rowsByLaw(a.Rows)
	u.startEarly(byLaw)
	var mu gosync.Mutex
	var total Counts
	done := 0
	group, groupCtx := newWorkers(ctx)
	for _, id := range slices.Sorted(maps.Keys(byLaw)) {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			counts, err := u.applyLaw(groupCtx, a, byLaw[id])
			mu.Lock()
			defer mu.Unlock()
			total.Add(counts)
			done += len(byLaw[id])
			if progress != nil && err == nil {
				progress(done, len(a.Rows))
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return total, err
	}
	slices.SortFunc(total.Failures, func(a, b Failure) int { return cmp.Compare(a.ID, b.ID) })
	if a.Full {
		u.Record.AddFull(a.Date)
	} else {
		u.Record.AddDays(a.Date, a.Date)
	}
	return total, nil
}

func rowsByLaw(rows []Row) map[string][]*Row {
	byLaw := map[string][]*Row{}
	for i := range rows {
		id := rows[i].ID.LawID()
		byLaw[id] = append(byLaw[id], &rows[i])
	}
	return byLaw
}

// unknownListing stands in for a lost row. The calendar does not put such a revision in force, and
// once its date has passed, the text before it is served only with a notice.
var unknownListing = mirror.Listing{Flagged: true, Note: "一覧の行を読めなかったため、施行されたかどうかは未確認"}

// standInForLost fills in a row that could not be read from what the law has, and returns how to read
// its text. Without a listing to go by, the text is not taken.
func standInForLost(a *Archive, l *mirror.Law, row Row) (Row, func(law.RevisionID) (string, error)) {
	if before := l.Revision(row.ID); before != nil {
		row.Listing, row.Header = before.Listing, before.Header
		return row, a.XML
	}
	row.Listing = unknownListing
	if len(l.Revisions) > 0 {
		row.Header = l.Revisions[len(l.Revisions)-1].Header
	}
	return row, func(law.RevisionID) (string, error) {
		return "", fmt.Errorf("%w: 一覧のこの版の行を読めません", law.ErrMalformed)
	}
}

// applyLaw takes in the rows of one law.
func (u *Update) applyLaw(ctx context.Context, a *Archive, rows []*Row) (Counts, error) {
	var counts Counts
	l, err := u.draft.Law(rows[0].ID.LawID())
	if err != nil {
		return counts, err
	}
	for _, listed := range rows {
		if err := ctx.Err(); err != nil {
			return counts, err
		}
		before := *cmp.Or(l.Revision(listed.ID), &mirror.Revision{})
		row, read := *listed, a.XML
		if row.lost {
			row, read = standInForLost(a, l, row)
		}
		if err := u.noteReturn(l, &before, a.Date); err != nil {
			return counts, err
		}
		r := l.Observe(row.ID, row.Listing, a.Date)
		early := before.APIOnly && r.Flagged == row.Flagged // the API was only ahead of this archive
		r.APIOnly = before.APIOnly && !early
		if !r.Stored() {
			r.Header = row.Header
		}
		release := u.room.forBytes(a.size(row.ID))
		changed, err := u.takeText(r, row.Header, a.Date, read)
		release()
		switch {
		case errors.Is(err, law.ErrMalformed):
			counts.Failures = append(counts.Failures, Failure{row.ID, err})
		case err != nil:
			return counts, err
		case changed, early:
			counts.Upserted++
		default:
			counts.addUnchanged(r.Flagged != before.Flagged)
		}
	}
	return counts, errors.Join(u.finishEarly(l), u.draft.PutLaw(l))
}

// takeText stores the XML that e-Gov gave for a revision on that day, unless newer XML is stored. A
// law.ErrMalformed is also recorded in the revision, which keeps any text that it had. listed is what
// came with the XML to say which law it is.
func (u *Update) takeText(r *mirror.Revision, listed law.Header, on law.Day, read func(law.RevisionID) (string, error)) (changed bool, err error) {
	if r.Stored() && on < r.TextOn {
		return false, nil
	}
	xml, err := read(r.ID)
	if err == nil {
		if hash := xxh3.HashString128(xml); hash != r.Hash {
			if err = u.storeText(r, listed, xml); err == nil {
				r.Hash, r.Updated = hash, ""
				changed, err = true, u.putArrival(r.ID, on)
			}
		}
	}
	switch {
	case err == nil:
		confirmText(r, on)
	case errors.Is(err, law.ErrMalformed):
		markUnreadable(r, on, err.Error())
	}
	return changed, err
}

// confirmText records that the stored text was e-Gov's on that day.
func confirmText(r *mirror.Revision, on law.Day) {
	r.TextOn = on
	if on >= r.UnreadableOn {
		r.Unreadable, r.UnreadableOn = "", ""
	}
}

// markUnreadable records why that day's text could not be stored, unless there is newer word.
func markUnreadable(r *mirror.Revision, on law.Day, reason string) {
	if on >= r.UnreadableOn && (!r.Stored() || on > r.TextOn) {
		r.Unreadable, r.UnreadableOn = reason, on
	}
}

func (u *Update) storeText(r *mirror.Revision, listed law.Header, xml string) error {
	release, err := u.room.forTrees(xml)
	if err != nil {
		return err
	}
	defer release()
	file, err := law.Split(xml)
	if err != nil {
		return err
	}
	if err := checkIdentity(r.ID, listed.Num, file.Header); err != nil {
		return err
	}
	emptyMain, err := file.MainIsEmpty()
	if err != nil {
		return err
	}
	_, added, err := u.draft.PutText(r.ID, file)
	if err != nil {
		return err
	}
	r.Header = law.Header{
		Title: cmp.Or(file.Title, r.Title), Kana: cmp.Or(file.Kana, r.Kana), Abbrev: file.Abbrev, Num: fullNumber(file.Num, listed.Num),
		Type: cmp.Or(file.Type, r.Type), Promulgated: promulgation(file.Header, cmp.Or(listed.Promulgated, r.Promulgated)),
	}
	r.Units, r.EmptyMain = len(file.Provisions), emptyMain
	if err := u.index.Add(added...); err != nil {
		return err
	}
	return u.analyseEarly(r, file)
}
