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
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// tracked is a provision, or a paragraph or item of it, on its way through a law's revisions.
type tracked struct {
	edition
	located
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
func (r request) pendingNotices(text *source.Text, at located) ([]notice, error) {
	if text.Identity.Law == nil || len(text.Pending) == 0 {
		return nil, nil
	}
	events, err := r.forecast(text, at)
	return r.announce(text, at, text.Identity.Law, text.Pending, events), err
}

// livePendingNotices is pendingNotices for a text of today or later whose pending revisions only e-Gov
// knows. No notice means no amendment, so it says when it could not tell.
func (r request) livePendingNotices(ctx context.Context, text *source.Text, at located) []notice {
	if text.Origin == source.FromMirror || len(text.Pending) > 0 || text.Superseded || r.When(text.At).Day < r.Today {
		return nil
	}
	t, read := tracker{tracked: tracked{edition{text.Revision, text.Document}, at}, last: -1}, 0
	pending, err := r.Upcoming(ctx, text, func(revision *mirror.Revision, doc *law.Document) error {
		sum := t.Provisions[t.index].Sum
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
			noticeIncomplete, "この法令には " + takesEffect(pending[read]) + " 以降に施行される改正があります。" + at.label() + "が変わるかは、本文を取得できず確かめられていません",
			readRevision(pending[read], nil),
		})
	case text.StaleFor > 0: // its own notice says as much
		return nil
	}
	return []notice{{Kind: noticeIncomplete, Message: "e-Gov の改正履歴を取得できないため、公布済みの改正があるかは確かめられていません"}}
}

// announce words what the pending revisions do. l is the mirror's record, if they are the mirror's.
func (r request) announce(text *source.Text, at located, l *mirror.Law, pending []*mirror.Revision, events []event) []notice {
	if len(events) == 0 {
		return nil
	}
	n := notice{Kind: noticePending}
	var sentences []string
	for _, e := range events {
		revision, previous := pending[e.pending], text.Revision
		if e.before >= 0 {
			previous = pending[e.before]
		}
		if sentences = append(sentences, r.amendedOn(l, previous, revision)+e.what); n.NextAction == nil {
			if !r.Core {
				n.NextAction = compareAction(text.Identity.ID, previous.ID, revision.ID, at.place)
			} else if !e.deleted {
				n.NextAction = readRevision(revision, &e.place)
			}
		}
	}
	n.Message = at.label() + "には公布済みの改正があります: " + strings.Join(slices.Compact(sentences), "。") // two amendments may share a day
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
		t.events = append(t.events, event{i, t.last, s.describe(was, t.tracked), s.deleted, t.place})
	}
	return err
}

// forecast follows what was asked for through the pending revisions, until one deletes it.
func (r request) forecast(text *source.Text, at located) ([]event, error) {
	key := binary.LittleEndian.AppendUint64([]byte(string(text.Revision.ID)+at.label()), text.Provisions[at.index].Sum)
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
		same, err := r.Mirror.Store.Holds(revision.ID, t.Provisions[t.index].Sum)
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
	case was.deleted() && !s.moved:
		return "この番号に新しい規定"
	case s.moved && s.reworded:
		return now.label() + "に移り、文言も変更"
	case s.moved:
		return now.label() + "に移動（文言は同じ）"
	}
	return "文言を変更"
}

// follow moves t on to a later revision.
func (t *tracked) follow(next edition) (s effect, err error) {
	index, changed, err := counterpart(t.edition, next, t.located)
	if err != nil || index == diff.None {
		return effect{deleted: changed}, err
	}
	now := t.located
	if now.provision, err = next.Node(index); err != nil {
		return s, err
	}
	revived := diff.IsDeleted(t.provision)
	if now.index, now.node = index, now.provision; changed {
		now.place = next.Provisions[index].Place
		s.moved = !revived && numberOf(now.place, now.provision) != numberOf(t.place, t.provision)
		s.reworded = revived || bodyWords(now.provision) != bodyWords(t.provision)
	}
	if t.node != t.provision && !revived {
		inner := followInside(t.located, &now)
		s = effect{inner.reworded, !inner.deleted && (s.moved || inner.moved), inner.deleted}
	} else {
		now.paragraph, now.item = 0, ""
	}
	*t = tracked{next, now}
	return s, nil
}

// counterpart returns what became of a provision, and whether that is a change. Its index is diff.None
// if it is deleted, or if there is nothing to read because it is unchanged.
func counterpart(from, to edition, at located) (index int, changed bool, err error) {
	index, changed, settled, err := diff.InPlace(from.Document, to.Document, at.index)
	if err != nil || settled && !diff.IsDeleted(at.provision) {
		return index, changed, err
	}
	result, err := compareEditions(from, to)
	if err != nil {
		return diff.None, false, err
	}
	if !diff.IsDeleted(at.provision) {
		change, ok := result.Of(at.index)
		if !ok {
			return diff.None, false, nil
		}
		return change.New, true, nil
	}
	place := at.place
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
		return strings.TrimPrefix(diff.Words(n), diff.AppendixName(n))
	}
	return diff.Words(&law.Node{Tag: n.Tag, Children: slices.DeleteFunc(slices.Clone(n.Children), func(c *law.Node) bool {
		return c.Tag == n.Tag+"Title" || c.Tag == n.Tag+"Num"
	})})
}

// followInside finds a paragraph or item in the provision's next text, and points now at it.
func followInside(was located, now *located) (s effect) {
	old := was.provision
	if was.paragraph > 0 {
		old = cmp.Or(old.Numbered("Paragraph", law.Num(strconv.Itoa(was.paragraph))), old.Child("Paragraph"))
		if now.node = diff.Counterpart(was.provision, now.provision, old); now.node == nil {
			return effect{deleted: !was.deleted()}
		}
		if num := now.node.Number(); num != old.Number() {
			now.paragraph, _ = law.ScanNumber(string(num))
		}
	}
	if was.item != "" {
		if now.node = diff.Counterpart(old, now.node, was.node); now.node == nil {
			return effect{deleted: true}
		}
		if num := now.node.Number(); !num.Covers(was.item) {
			now.item = num
		}
	}
	if now.deleted() {
		return effect{deleted: !was.deleted()}
	}
	return effect{reworded: bodyWords(was.node) != bodyWords(now.node), moved: now.paragraph != was.paragraph || now.item != was.item}
}
