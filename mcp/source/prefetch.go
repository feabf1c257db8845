package source

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Prefetched says how much of a law has been stored for use offline.
type Prefetched struct {
	Identity Identity
	// Revisions of Total are stored, with Attachments files among them.
	Revisions, Total, Attachments int
	// Missing are the texts and files that e-Gov lists but does not serve, or that are too large.
	Missing []error
}

// Prefetch pins a law's history, each revision's attachments, and the texts that the mirror lacks, in
// the cache. The mirror's writer takes the texts from there. What is held already is not downloaded
// again, so a run that fails can be repeated. progress may be nil, and is called after each revision.
func (s *Session) Prefetch(ctx context.Context, name string, progress func(Prefetched)) (done Prefetched, err error) {
	if done.Identity, err = s.Resolve(ctx, name, ""); err != nil {
		return done, err
	}
	s = s.with(pinned)
	history, from, err := s.liveHistory(ctx, done.Identity.ID)
	switch {
	case err != nil:
		return done, err
	case from.StaleFor > 0:
		return done, errors.New("e-Gov から改正履歴を取得できません。前回保存した内容はそのまま使えます")
	case len(history.Revisions) == 0:
		return done, errNoSuchRevision
	}
	revisions := newestFirst(history.Revisions)
	done.Identity.Listed = listedLive(lawOn(history, s.Today, s.Today), s.Today)
	if err := s.pinNames(ctx, history); err != nil {
		return done, err
	}
	done.Total = len(revisions)
	for _, revision := range revisions {
		if err := done.tolerate(s.pinRevision(ctx, revision, &done)); err != nil {
			return done, err
		}
		if progress != nil {
			progress(done)
		}
	}
	return done, nil
}

// tolerate notes a failure that trying again would not mend, and returns any other.
func (p *Prefetched) tolerate(err error) error {
	failure, ok := errors.AsType[*egov.Error](err)
	if ok && (failure.Kind == egov.TooLarge || failure.Code == egov.CodeNoAttachment || failure.Code == egov.CodeNoLawText) {
		p.Missing = append(p.Missing, err)
		return nil
	}
	return err
}

func (s *Session) pinRevision(ctx context.Context, revision egov.RevisionInfo, done *Prefetched) error {
	id, ok := law.ParseRevisionID(revision.ID)
	if !ok {
		return errNoSuchRevision
	}
	updated, _ := time.Parse(time.RFC3339, revision.Updated)
	if held, ok := s.cache.Peek(revisionKey(id)); ok && held.Fetched.Before(updated) { // a correction
		if _, _, err := s.download(ctx, string(id), ""); err != nil {
			return err
		}
	}
	data, _, err := s.liveRevision(ctx, id)
	if err != nil {
		return err
	}
	xml, err := s.revisionXML(ctx, done.Identity.Law, id)
	if err != nil {
		return err
	}
	text, err := law.Split(string(xml))
	if err != nil {
		return err
	}
	files, err := mergeAttachments(id, data.Attachments, text.Document)
	if err != nil {
		return err
	}
	for _, a := range files {
		if _, err := s.Download(ctx, a); err == nil {
			done.Attachments++
		} else if err := done.tolerate(err); err != nil {
			return err
		}
	}
	done.Revisions++
	return nil
}

func nameKey(name string) string {
	if law.LooksLikeLawNum(name) {
		return "name/" + law.LawNumKey(name)
	}
	return "name/" + law.NameKey(name)
}

func (s *Session) pinnedIDs(name string) (ids []string) {
	if entry, ok := s.cache.Peek(nameKey(name)); ok {
		_ = json.Unmarshal(entry.Data, &ids) // it passed its checksum
	}
	return ids
}

// pinNames lets a law that the mirror lacks, as it does repealed ones, be found by name offline.
func (s *Session) pinNames(ctx context.Context, history *egov.History) error {
	names := []string{history.Info.Num}
	for _, r := range history.Revisions {
		names = append(append(names, r.Title, law.InnerTitle(r.Title)), law.Header{Abbrev: r.Abbrev}.Abbreviations()...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		ids := s.pinnedIDs(name)
		if name == "" || slices.Contains(ids, history.Info.ID) {
			continue
		}
		data, err := json.Marshal(append(ids, history.Info.ID))
		if err != nil {
			return err
		}
		s.cache.Put(nameKey(name), data)
		if _, _, err := s.fetch(ctx, cache.Request{Key: nameKey(name)}, func(context.Context) ([]byte, error) { return data, nil }); err != nil {
			return err
		}
	}
	return nil
}

// prefetchedClaims returns the prefetched laws that have, or once had, that name.
func (s *Session) prefetchedClaims(name string, at law.Day) []Identity {
	var claims []Identity
	for _, lawID := range s.pinnedIDs(name) {
		if history, age, ok := s.cachedHistory(lawID); ok {
			day := s.When(at).Day
			listed := listedLive(lawOn(&history, s.askedOn(Provenance{StaleFor: age}), day), day)
			claims = append(claims, Identity{Listed: listed, Via: claim(listed.Header, name)})
		}
	}
	return claims
}
