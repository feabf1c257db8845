package index

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// maxBatch is how many candidates are confirmed between two looks at the call's context.
const maxBatch = 256

// verdict is a candidate as it is checked against the stored text.
type verdict struct {
	candidate
	wanted bool // it may be on the page, so its hit is to be filled in
	ok     bool
	hit    Hit
}

// confirm judges a batch: its provisions, and then the laws that were matched by name.
func (s *search) confirm(batch []verdict) error {
	err := inParallel(maxWorkers, len(batch), func(worker, i int) error {
		if batch[i].signals&LawName != 0 {
			return nil
		}
		return s.confirmProvision(worker, &batch[i])
	})
	for i := range batch {
		if batch[i].ok {
			s.confirmedLaws[s.places[batch[i].at].law] = true
		}
	}
	for i := 0; i < len(batch) && err == nil; i++ {
		if batch[i].signals&LawName != 0 {
			err = s.confirmLaw(&batch[i])
		}
	}
	return err
}

func (s *search) confirmProvision(worker int, v *verdict) (err error) {
	if s.certain && !v.wanted {
		v.ok = true
		return nil
	}
	if s.readers[worker] == nil {
		s.readers[worker] = s.store.Provisions()
	}
	var text string
	if v.hit, text, err = s.read(s.readers[worker], v.candidate); err != nil {
		return err
	}
	folded := law.Fold(text)
	words := s.wordingIn(folded)
	found, cited := s.cited[v.at]
	v.ok = words != nil || cited
	if found.Node != found.Provision {
		v.hit.Snippet = partSnippet(found)
	} else if v.ok && v.wanted {
		v.hit.Snippet = snippet(text, v.hit.Caption, folded, words)
	}
	return nil
}

// wordingIn returns the first of the query's wordings whose words are all in a folded text, or nil.
func (s *search) wordingIn(folded string) []string {
	if i := slices.IndexFunc(s.wordings, func(words []string) bool { return containsAll(folded, words) }); i >= 0 {
		return s.wordings[i]
	}
	return nil
}

// confirmLaw accepts a hit on a law's name if none of the law's provisions is a hit.
func (s *search) confirmLaw(v *verdict) error {
	l := &s.laws[^v.at]
	if s.confirmedLaws[^v.at] {
		return nil
	}
	for i := 0; !s.certain && i < len(s.queue); i++ {
		if other := s.queue[i]; other.at >= l.first && other.at < l.end {
			provision := verdict{candidate: other}
			if err := s.confirmProvision(0, &provision); err != nil || provision.ok {
				return err
			}
		}
	}
	v.ok, v.hit = true, v.candidate.hit(l)
	v.hit.Snippet = l.selection.Revision.Title
	return nil
}

// read returns the hit for a candidate provision, without its snippet, and its law.CaptionAndBody.
func (v *View) read(reader *mirror.ProvisionReader, c candidate) (Hit, string, error) {
	l := &v.laws[v.places[c.at].law]
	hit := c.hit(l)
	skeleton, err := v.store.Skeleton(l.selection.Revision.ID)
	if err != nil {
		return hit, "", err
	}
	i := c.at - l.first
	p := skeleton.Provisions[i]
	xml, err := reader.XML(skeleton.IDs[i])
	if err != nil {
		return hit, "", err
	}
	node, err := law.ParseProvision(xml, p.Place)
	if err != nil {
		return hit, "", err
	}
	hit.Place, hit.Index = &p.Place, int(i)
	hit.Caption, hit.Deleted = law.Caption(node), law.IsDeleted(node)
	switch {
	case p.Suppl > 0:
		hit.Path = skeleton.Suppls[p.Suppl-1].Label
	case p.Kind == law.Appendix && hit.Caption == "":
		hit.Path = "別表"
	case p.Kind == law.Appendix:
		hit.Path = hit.Caption
	default:
		var titles []string
		for _, d := range skeleton.Ancestors(p.Division) {
			titles = append(titles, d.Title)
		}
		hit.Path = strings.Join(titles, " ")
	}
	return hit, law.CaptionAndBody(node), nil
}
