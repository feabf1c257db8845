package tools

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// tracked is a provision, or a paragraph or item of it, on its way through a law's revisions.
type tracked struct {
	edition
	law.Found
}

// effect is what one revision does to what is tracked.
type effect struct {
	reworded, moved, deleted bool
}

// event is what one of the pending revisions does, in words.
type event struct {
	pending int // an index into the pending revisions
	before  int // the same for the last one that was read before it, or -1
	what    string
	deleted bool
	place   law.Place // where the provision then stands, unless it is deleted
}

// forecasts are kept by the hashes of every text that they were read from, so no sync can make one wrong.
var forecasts = sync.OnceValue(func() *lru.Cache[string, []event] {
	cache, _ := lru.New[string, []event](4096) // fails only for a size below 1
	return cache
})

// pendingNotices says when, and how, promulgated amendments change exactly what was asked for.
func (r request) pendingNotices(text *source.Text, at law.Found) ([]notice, error) {
	if text.Identity.Law == nil || len(text.Pending) == 0 {
		return nil, nil
	}
	events, err := r.forecast(text, at)
	return r.announce(text, at, text.Identity.Law, text.Pending, events), err
}

// livePendingNotices is pendingNotices for a text of today or later whose pending revisions only e-Gov
// knows. No notice means no amendment, so it says when it could not tell.
func (r request) livePendingNotices(ctx context.Context, text *source.Text, at law.Found) []notice {
	if text.Origin == source.FromMirror || len(text.Pending) > 0 || text.Superseded || r.When(text.At).Day < r.Today {
		return nil
	}
	t, read := tracker{tracked: tracked{edition{text.Revision, text.Document}, at}, last: -1}, 0
	pending, err := r.Upcoming(ctx, text, func(revision *mirror.Revision, doc *law.Document) error {
		sum := t.Provisions[t.Index].Sum
		if !t.gone && !slices.ContainsFunc(doc.Provisions, func(p law.Provision) bool { return p.Sum == sum }) {
			if err := t.advance(read, edition{revision, doc}); err != nil {
				return err
			}
		}
		t.last, read = read, read+1
		return nil
	})
	notices := r.announce(text, at, nil, pending, t.events)
	switch {
	case err == nil, t.gone:
		return notices
	case read < len(pending):
		return append(notices, notice{
			wording.KindIncomplete, "この法令には " + takesEffect(pending[read]) + " 以降に施行される改正があります。" + at.Label() + "が変わるかは、本文を取得できず確かめられていません",
			readRevision(pending[read], nil),
		})
	case text.StaleFor > 0: // its own notice says as much
		return nil
	}
	return []notice{{Kind: wording.KindIncomplete, Message: "e-Gov の改正履歴を取得できないため、公布済みの改正があるかは確かめられていません"}}
}

// announce words what the pending revisions do. l is the mirror's record, if they are the mirror's.
func (r request) announce(text *source.Text, at law.Found, l *mirror.Law, pending []*mirror.Revision, events []event) []notice {
	if len(events) == 0 {
		return nil
	}
	n := notice{Kind: wording.KindPending}
	var sentences []string
	for _, e := range events {
		revision, previous := pending[e.pending], text.Revision
		if e.before >= 0 {
			previous = pending[e.before]
		}
		if sentences = append(sentences, r.amendedOn(l, previous, revision)+e.what); n.NextAction == nil {
			if !r.Core {
				n.NextAction = compareAction(text.Identity.ID, previous.ID, revision.ID, at.Place)
			} else if !e.deleted {
				n.NextAction = readRevision(revision, &e.place)
			}
		}
	}
	n.Message = at.Label() + "には公布済みの改正があります: " + strings.Join(slices.Compact(sentences), "。") // two amendments may share a day
	return []notice{n}
}

// tracker collects the events of what it follows.
type tracker struct {
	tracked
	events []event
	last   int  // the last pending revision that was read, or -1
	gone   bool // one has deleted it
}

// advance follows it into the ith pending revision.
func (t *tracker) advance(i int, next edition) error {
	was := t.tracked
	s, err := t.follow(next)
	if t.gone = s.deleted; err == nil && s != (effect{}) {
		t.events = append(t.events, event{i, t.last, s.describe(was, t.tracked), s.deleted, t.Place})
	}
	return err
}

// forecast follows what was asked for through the pending revisions, until one deletes it.
func (r request) forecast(text *source.Text, at law.Found) ([]event, error) {
	key := binary.LittleEndian.AppendUint64([]byte(string(text.Revision.ID)+at.Label()), text.Provisions[at.Index].Sum)
	for _, revision := range append([]*mirror.Revision{text.Revision}, text.Pending...) {
		key = binary.LittleEndian.AppendUint64(key, revision.Hash.Lo)
	}
	if events, ok := forecasts().Get(string(key)); ok {
		return events, nil
	}
	t := tracker{tracked: tracked{edition{text.Revision, text.Document}, at}, last: -1}
	for i, revision := range text.Pending {
		if !revision.Stored() || t.gone {
			continue
		}
		// Where a revision has the provision's very bytes, nothing is read.
		same, err := r.Mirror.Store.Holds(revision.ID, t.Provisions[t.Index].Sum)
		if err == nil && !same {
			var next edition
			if next, err = r.stored(revision); err == nil {
				err = t.advance(i, next)
			}
		}
		if err != nil {
			return nil, err
		}
		t.last = i
	}
	forecasts().Add(string(key), t.events)
	return t.events, nil
}

func (s effect) describe(was, now tracked) string {
	switch {
	case s.deleted:
		return "削除"
	case was.Deleted() && !s.moved:
		return "この番号に新しい規定"
	case s.moved && s.reworded:
		return now.Label() + "に移り、文言も変更"
	case s.moved:
		return now.Label() + "に移動（文言は同じ）"
	}
	return "文言を変更"
}

// follow moves t on to a later revision.
func (t *tracked) follow(next edition) (s effect, err error) {
	index, changed, err := counterpart(t.edition, next, t.Found)
	if err != nil || index == diff.None {
		return effect{deleted: changed}, err
	}
	now := t.Found
	if now.Provision, err = next.Node(index); err != nil {
		return s, err
	}
	revived := law.IsDeleted(t.Provision)
	if now.Index, now.Node = index, now.Provision; changed {
		now.Place = next.Provisions[index].Place
		s.moved = !revived && numberOf(now.Place, now.Provision) != numberOf(t.Place, t.Provision)
		s.reworded = revived || bodyWords(now.Provision) != bodyWords(t.Provision)
	}
	if t.Node != t.Provision && !revived {
		inner := followInside(t.Found, &now)
		s = effect{inner.reworded, !inner.deleted && (s.moved || inner.moved), inner.deleted}
	} else {
		now.Paragraph, now.Item = 0, ""
	}
	*t = tracked{next, now}
	return s, nil
}

// counterpart returns what became of a provision, and whether that is a change. Its index is diff.None
// if it is deleted, or if there is nothing to read because it is unchanged.
func counterpart(from, to edition, at law.Found) (index int, changed bool, err error) {
	index, changed, settled, err := diff.InPlace(from.Document, to.Document, at.Index)
	if err != nil || settled && !law.IsDeleted(at.Provision) {
		return index, changed, err
	}
	result, err := compareEditions(from, to)
	if err != nil {
		return diff.None, false, err
	}
	if !law.IsDeleted(at.Provision) {
		change, ok := result.Of(at.Index)
		if !ok {
			return diff.None, false, nil
		}
		return change.New, true, nil
	}
	place := at.Place
	place.Suppl = result.Suppls[place.Suppl]
	for _, c := range result.Changes { // a number that read 削除 may be used again
		if c.New != diff.None && place.Kind == law.Article && to.Provisions[c.New].Place == place {
			return c.New, true, nil
		}
	}
	return diff.None, false, nil
}

// bodyWords returns the words of a provision, paragraph or item without its own number.
func bodyWords(n *law.Node) string {
	if n.Tag != "Article" && n.Tag != "Paragraph" && n.Tag != "Item" {
		return strings.TrimPrefix(diff.Words(n), law.AppendixName(n))
	}
	return diff.Words(&law.Node{Tag: n.Tag, Children: slices.DeleteFunc(slices.Clone(n.Children), func(c *law.Node) bool {
		return c.Tag == n.Tag+"Title" || c.Tag == n.Tag+"Num"
	})})
}

// followInside finds a paragraph or item in the provision's next text, and points now at it.
func followInside(was law.Found, now *law.Found) (s effect) {
	old := was.Provision
	if was.Paragraph > 0 {
		old = cmp.Or(old.Numbered("Paragraph", law.Num(strconv.Itoa(was.Paragraph))), old.Child("Paragraph"))
		if now.Node = diff.Counterpart(was.Provision, now.Provision, old); now.Node == nil {
			return effect{deleted: !was.Deleted()}
		}
		if num := now.Node.Number(); num != old.Number() {
			now.Paragraph, _ = law.ScanNumber(string(num))
		}
	}
	if was.Item != "" {
		if now.Node = diff.Counterpart(old, now.Node, was.Node); now.Node == nil {
			return effect{deleted: true}
		}
		if num := now.Node.Number(); !num.Covers(was.Item) {
			now.Item = num
		}
	}
	if now.Deleted() {
		return effect{deleted: !was.Deleted()}
	}
	return effect{reworded: bodyWords(was.Node) != bodyWords(now.Node), moved: now.Paragraph != was.Paragraph || now.Item != was.Item}
}
