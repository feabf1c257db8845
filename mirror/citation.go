package mirror

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// The buckets of the citation graph. All of it is derived from the stored text.
const (
	citationsBucket = "citations" // a Link's key → the citations along it, each with its revisions
	citersBucket    = "citers"    // law id → its analysed revisions
	linksBucket     = "links"     // law id → its links and probes, for the writer
	citedBucket     = "cited"     // law id → Cited
)

// Citation is a reference from a provision to the 本則 of a law.
type Citation struct {
	From          law.Place
	FromParagraph int
	// Article is "" when the law is cited as a whole, and Paragraph 0 when the article is. The Through
	// pair is the other end of a range, or zero.
	Article, ThroughArticle     law.Num
	Paragraph, ThroughParagraph int
	Relation                    ref.Relation
	Details

	// Sentence is ref.SentenceMark of the citing sentence, and Offset the place in it.
	Sentence, Offset int
}

// Details is what only some citations have. A graph of ref.Rules 1 has none.
type Details struct {
	Divisions ref.DivisionRange // in place of Article
	Item      law.Num           // the one item that is implemented
	Role      Role
	Group     int    // tells apart the applications of one provision
	Words     string // a Reworded citation changes only paragraphs that have one of these lines, if any
}

func (d *Details) fields(c *codec) {
	role := int(d.Role)
	c.int(&role)
	c.int(&d.Group)
	d.Role = Role(role) //nolint:gosec // as it was written
	text(c, &d.Divisions.First, &d.Divisions.Last)
	text(c, &d.Item)
	text(c, &d.Words)
}

// hasDetails is the bit of a stored citation's first number that says that Details follow.
const hasDetails = 1 << 17

// CitationOf returns where a reference stands and what it takes in.
func CitationOf(r *ref.Reference, from law.Place) Citation {
	c := Citation{From: from, FromParagraph: r.From.Paragraph, Article: r.Num, Relation: r.Relation, Offset: r.Start}
	if r.Num != "" {
		c.Paragraph = r.Paragraph
	}
	c.Divisions = r.Divisions
	if r.Relation == ref.Implements && r.Num != "" && !r.IsRange() {
		c.Item = r.Item
	}
	if r.Num.Before(r.Through.Num) || r.Through.Num == r.Num && r.Through.Paragraph > r.Paragraph {
		c.ThroughArticle, c.ThroughParagraph = r.Through.Num, r.Through.Paragraph
	}
	return c
}

// Covers reports whether the citation takes in an article or, unless it is 0, a paragraph of it.
func (c *Citation) Covers(article law.Num, paragraph int) bool {
	last, lastParagraph := c.Article, c.Paragraph
	if c.ThroughArticle != "" {
		last, lastParagraph = c.ThroughArticle, c.ThroughParagraph
	}
	if !article.Between(c.Article, last) {
		return false
	}
	return paragraph == 0 || (article != c.Article || paragraph >= c.Paragraph) && (article != last || lastParagraph == 0 || paragraph <= lastParagraph)
}

// Link names one list of the graph: the cited law's id, with a suffix for a list of applications.
type Link string

// Applies reports whether the link is the list of all applications of a law.
func (l Link) Applies(id string) bool { return string(l) == id+appliedSuffix }

// key puts the laws that cite one law side by side. Under ref.Rules 1, a list with # held a law's own
// transitional rules, and its key had no citing law.
func (l Link) key(citing string) string {
	if strings.Contains(string(l), "#") {
		return string(l)
	}
	return string(l) + "<" + citing
}

// Analysed is a revision whose citations are stored. Its position among a law's is its bit in a RevisionSet.
type Analysed struct {
	ID      law.RevisionID
	Hash    law.Hash // of the text that was analysed
	Parents []string // the ids of the laws that its 制定文 gives as authority
}

// RevisionSet is a bitmap of a law's analysed revisions.
type RevisionSet []byte

// Set adds or removes the nth revision.
func (s *RevisionSet) Set(n int, member bool) {
	for len(*s) <= n/8 {
		*s = append(*s, 0)
	}
	(*s)[n/8] &^= 1 << (n % 8)
	if member {
		(*s)[n/8] |= 1 << (n % 8)
	}
}

func hasRevision(set string, n int) bool { return n >= 0 && n/8 < len(set) && set[n/8]>>(n%8)&1 == 1 }

// Edge is a citation with the law that it leads to.
type Edge struct {
	Link
	Citation
}

// Citations is all that one law cites, in any of its revisions.
type Citations struct {
	Revisions []Analysed
	Edges     map[Edge]*RevisionSet
	Probes    map[ref.Probe]struct{}

	stored []Link
}

// NewCitations returns the citations of a law that has none.
func NewCitations() *Citations {
	return &Citations{Edges: map[Edge]*RevisionSet{}, Probes: map[ref.Probe]struct{}{}}
}

// Clear forgets everything, so that the law can be analysed again.
func (c *Citations) Clear() {
	c.Revisions = nil
	clear(c.Edges)
	clear(c.Probes)
}

// number stores a number without branches as an integer, and any other as -1 and its text.
func (c *codec) number(n *law.Num) {
	head := n.Head()
	if *n != law.WholeNum(head) {
		head = -1
	}
	c.int(&head)
	if head < 0 {
		text(c, n)
	} else if c.reading {
		*n = law.WholeNum(head)
	}
}

// storedCitation is a citation with the bitmap of its revisions.
type storedCitation struct {
	Citation
	revisions string
}

func (s *storedCitation) fields(c *codec) {
	kinds := int(s.From.Kind)<<2 | int(s.Relation)
	if s.Details != (Details{}) {
		kinds |= hasDetails
	}
	for _, n := range [...]*int{&kinds, &s.From.Suppl, &s.FromParagraph, &s.Paragraph, &s.ThroughParagraph, &s.Sentence, &s.Offset} {
		c.int(n)
	}
	s.From.Kind, s.Relation = law.Kind(kinds>>2&7), ref.Relation(kinds&3) //nolint:gosec // as they were written
	c.number(&s.Article)
	c.number(&s.ThroughArticle)
	text(c, &s.From.Num)
	var unused string // ref.Rules 1 had the words of a transitional rule here
	text(c, &unused, &s.revisions)
	if kinds&hasDetails != 0 {
		s.Details.fields(c)
	}
}

// eachCitation decodes the value of a link. The citation is reused between calls.
func eachCitation(value []byte, visit func(c *storedCitation, offset int)) error {
	return decode(value, func(c *codec) {
		var s storedCitation
		for c.in != "" && !c.short {
			offset := len(value) - len(c.in)
			s = storedCitation{}
			s.fields(c)
			visit(&s, offset)
		}
	})
}

func analysedFields(revisions *[]Analysed) func(*codec) {
	return func(c *codec) {
		list(c, revisions, func(a *Analysed) {
			text(c, &a.ID)
			c.hash(&a.Hash)
			list(c, &a.Parents, func(id *string) { text(c, id) })
		})
	}
}

func linkFields(probes *[]ref.Probe, links *[]Link) func(*codec) {
	return func(c *codec) {
		previous := 0
		list(c, probes, func(p *ref.Probe) { // sorted, so the gaps are short
			gap := int(*p) - previous
			c.int(&gap)
			previous += gap
			*p = ref.Probe(previous) //nolint:gosec // as it was written
		})
		list(c, links, func(l *Link) {
			article := 0 // of a list of transitional rules, under ref.Rules 1
			text(c, l)
			c.int(&article)
			if article != 0 {
				*l += Link("#" + strconv.Itoa(article))
			}
		})
	}
}

// optional treats a record that is not stored as empty.
func optional(err error) error {
	if errors.Is(err, ErrNotStored) {
		return nil
	}
	return err
}

// Analysed returns the revisions of a law whose citations are stored.
func (s *Store) Analysed(id string) (revisions []Analysed, err error) {
	err = s.get(citersBucket, id, func(v []byte) error { return decode(v, analysedFields(&revisions)) })
	return revisions, optional(err)
}

// Citations returns all that a law cites, to change and pass to PutCitations.
func (s *Store) Citations(id string) (c *Citations, err error) {
	c = NewCitations()
	if c.Revisions, err = s.Analysed(id); err != nil {
		return nil, err
	}
	var probes []ref.Probe
	if err := optional(s.get(linksBucket, id, func(v []byte) error { return decode(v, linkFields(&probes, &c.stored)) })); err != nil {
		return nil, err
	}
	for _, p := range probes {
		c.Probes[p] = struct{}{}
	}
	for _, link := range c.stored {
		err := s.get(citationsBucket, link.key(id), func(v []byte) error {
			return eachCitation(v, func(stored *storedCitation, _ int) {
				set := RevisionSet(stored.revisions)
				c.Edges[Edge{link, stored.Citation}] = &set
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Probed returns the laws whose analysis made one of those probes.
func (s *Store) Probed(changed map[ref.Probe]bool) (ids []string, err error) {
	var probes []ref.Probe
	var links []Link
	err = s.scan(linksBucket, "", func(k, v []byte) error {
		err := decode(v, linkFields(&probes, &links))
		if slices.ContainsFunc(probes, func(p ref.Probe) bool { return changed[p] }) {
			ids = append(ids, string(k))
		}
		return err
	})
	return ids, err
}

// PutCitations saves what a law cites, and returns the laws that it cites or used to. Store must
// be called before Finish, as CountCitations does.
func (d *Draft) PutCitations(id string, c *Citations) (cited []string, err error) {
	byLink := map[Link][]*storedCitation{}
	all := make([]storedCitation, 0, len(c.Edges))
	for edge, set := range c.Edges {
		if slices.Max(*set) > 0 {
			all = append(all, storedCitation{edge.Citation, string(*set)})
			byLink[edge.Link] = append(byLink[edge.Link], &all[len(all)-1])
		}
	}
	links := slices.Sorted(maps.Keys(byLink))
	for _, link := range c.stored {
		if byLink[link] == nil {
			cited = append(cited, string(link))
			if err := d.putLink(link.key(id), nil); err != nil {
				return nil, err
			}
		}
	}
	for _, link := range links {
		value := encode(func(c *codec) {
			for _, citation := range byLink[link] {
				citation.fields(c)
			}
		})
		cited = append(cited, string(link))
		if err := d.putLink(link.key(id), value); err != nil {
			return nil, err
		}
	}
	probes := slices.Sorted(maps.Keys(c.Probes))
	c.stored = links
	return cited, errors.Join(d.put(citersBucket, id, encode(analysedFields(&c.Revisions))), d.put(linksBucket, id, encode(linkFields(&probes, &links))))
}
