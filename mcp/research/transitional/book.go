package transitional

import (
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

// book is the rules of one text, with what has been worked out about them. Calls share it.
type book struct {
	entries []entry

	mu       sync.Mutex
	homes    map[int]home   // by the index of a rule's provision
	captions map[int]string // of the 本則's articles, once one of them is needed
}

// entry is a rule, and the index of its provision.
type entry struct {
	transition.Rule
	index int
}

type bookKey struct {
	revision law.RevisionID
	sums     uint64 // of all the text's provisions, so that no sync can make a kept book wrong
}

var books = sync.OnceValue(func() *lru.Cache[bookKey, *book] {
	cache, _ := lru.New[bookKey, *book](128) // fails only for a size below 1
	return cache
})

func bookOf(s *source.Session, text *source.Text) (*book, error) {
	key := bookKey{revision: text.Revision.ID}
	for i := range text.Provisions {
		key.sums = key.sums*31 + text.Provisions[i].Sum
	}
	if b, ok := books().Get(key); ok {
		return b, nil
	}
	rules, err := s.TransitionalRules(text)
	if err != nil {
		return nil, err
	}
	b := &book{homes: map[int]home{}}
	for i := 0; i < len(text.Provisions) && len(rules) > 0; i++ {
		if text.Provisions[i].Suppl == 0 {
			continue
		}
		if rule, ok := rules[transition.Key(text.Outline, i)]; ok {
			b.entries = append(b.entries, entry{rule, i})
		}
	}
	books().Add(key, b)
	return b, nil
}

// home is what a rule's subject says of the numbers that it cites.
type home struct {
	// confirmed says that an article which has one of those numbers today is on that subject.
	confirmed bool
	// moved is, failing that, the article whose caption is that subject, or "". It is taken to be the
	// first one that the rule cites, under a later number.
	moved law.Num
}

// The shares of a subject's words by which an article is judged.
const (
	onSubject  = 0.6
	offSubject = 0.4
	// leastShared is how many pairs of characters a caption must share with a subject to claim its rule.
	leastShared = 3
)

// homeOf checks a rule's subject against the articles that have its numbers in the text.
func (b *book) homeOf(text *source.Text, e entry) (home, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	h, known := b.homes[e.index]
	subject := transition.TopicOf(e.Subject)
	if known || len(subject) == 0 {
		return h, nil
	}
	best, err := bestShare(text, subject, e.Cites)
	h.confirmed = best >= onSubject
	if best < offSubject && err == nil {
		h.moved, err = b.captioned(text, subject, e)
	}
	if err == nil {
		b.homes[e.index] = h
	}
	return h, err
}

// bestShare returns the largest share of a subject that one of the cited articles has.
func bestShare(text *source.Text, subject transition.Topic, cites []transition.Cite) (best float64, err error) {
	for _, cite := range cites {
		if cite.First.Title != "" { // an appendix keeps its title
			return 1, nil
		}
		i := text.Find(cite.First.Place)
		if i < 0 {
			continue
		}
		share, err := shareOf(text, i, subject)
		if err != nil {
			return 0, err
		}
		best = max(best, share)
		if best >= onSubject {
			break
		}
	}
	return best, nil
}

// shareOf returns the share of a subject that the ith provision has, with the headings above it.
func shareOf(text *source.Text, i int, subject transition.Topic) (float64, error) {
	node, err := text.Node(i)
	if err != nil {
		return 0, err
	}
	return subject.ShareIn(wordsUnder(node, text.DivisionTitles(text.Provisions[i].Division))), nil
}

// wordsUnder returns a provision's words with those of the headings above it.
func wordsUnder(provision *law.Node, headings []string) string {
	return provision.Text() + strings.Join(headings, "")
}

// claims returns how many pairs of characters a caption shares with a subject, if that is most of the
// caption, and else 0.
func claims(caption transition.Topic, subject string) int {
	if shared := caption.In(subject); shared >= leastShared && caption.ShareIn(subject) >= onSubject {
		return shared
	}
	return 0
}

// captioned returns the article whose caption fits a rule's subject best, or "". Among equals, it is the
// one that has the most of the rule's own words.
func (b *book) captioned(text *source.Text, subject transition.Topic, e entry) (law.Num, error) {
	if err := b.readCaptions(text); err != nil {
		return "", err
	}
	var equals []int
	most := 1
	for i, caption := range b.captions {
		if subject.In(caption) < leastShared {
			continue
		}
		if shared := claims(transition.TopicOf(caption), e.Subject); shared > most {
			equals, most = []int{i}, shared
		} else if shared == most {
			equals = append(equals, i)
		}
	}
	best, err := closest(text, e.index, equals)
	if best < 0 {
		return "", err
	}
	share, err := shareOf(text, best, subject)
	if share < onSubject {
		return "", err
	}
	return text.Provisions[best].Num, nil
}

// closest returns the one of the candidates that has the most of the ith provision's words, or -1.
func closest(text *source.Text, i int, candidates []int) (int, error) {
	rule, err := text.Node(i)
	if err != nil {
		return -1, err
	}
	words := transition.TopicOf(rule.Text())
	best, most := -1, 0.0
	for _, candidate := range candidates {
		share, err := shareOf(text, candidate, words)
		switch {
		case err != nil:
			return -1, err
		case share > most:
			best, most = candidate, share
		case share == most:
			best = -1
		}
	}
	return best, nil
}

func (b *book) readCaptions(text *source.Text) error {
	if b.captions != nil {
		return nil
	}
	captions := map[int]string{}
	for i, p := range text.Provisions {
		if !p.IsMainArticle() {
			continue
		}
		head, err := text.Head(i)
		if err != nil {
			return err
		}
		captions[i] = law.Caption(head)
	}
	b.captions = captions
	return nil
}
