package prose

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// subject is what a text has shown so far of the law that its bare articles belong to.
type subject struct {
	// home is the law that the text is about: the one in its last heading, or else the first that it
	// named. titled says that it was named in a heading or in the opening words.
	home   *Source
	titled bool
	// headlined says that it was named in a heading, as the subject of study notes is.
	headlined bool
	// habitual is set once a line has cited an article without naming any law.
	habitual bool
	// commentary is set if a law is in its title, so that its numbered headings may be that law's
	// articles. headed says that the first of them has been passed.
	commentary, headed bool
	// heading is the last citation that had a line to itself, as that above a quoted article has.
	heading *Citation
	// recent are the statutes named last, the latest first. The slice is replaced, never changed.
	recent []Source
	// trail has the articles cited last.
	trail []citedArticle
}

type citedArticle struct {
	law    string // a lawKey
	number int
	at     int // where it is cited
}

const (
	maxRecent = 5
	maxTrail  = 60
	// openingWords is how many characters at the start of a text say what it is about.
	openingWords = 100
	// nearArticles is how far apart two articles on one topic may be.
	nearArticles = 30
)

// noteLaw records a source that is named at an offset.
func (s *scanner) noteLaw(source Source, at int) {
	if source.Kind > Former || source.Name == "" {
		return
	}
	if s.inHeading(at-1) && source.Known {
		s.home, s.titled, s.headlined, s.heading = &source, true, true, nil
	} else if s.home == nil && !s.habitual {
		s.home, s.titled = &source, at <= openingWords*wide
	}
	if source.Kind == Statute && (len(s.recent) == 0 || s.recent[0] != source) {
		others := slices.DeleteFunc(slices.Clone(s.recent), func(other Source) bool { return other.Name == source.Name })
		s.recent = append([]Source{source}, others[:min(len(others), maxRecent-1)]...)
	}
}

// noteCitation records a citation whose brackets end at an offset.
func (s *scanner) noteCitation(c *Citation, end int) {
	if c.Num == "" || c.Kind >= Document {
		return
	}
	if s.gaps[c.start] >= line && (s.gaps[end] >= line || s.inHeading(c.start) || s.looksLikeHeading(c.start)) {
		s.heading = c
	}
	if c.Confidence <= Likely && !c.InSuppl() {
		s.trail = append(s.trail[max(0, len(s.trail)-maxTrail+1):], citedArticle{lawKey(c.Source), c.Num.Head(), c.start})
	}
}

// noteHeading decides, at the first of the text's numbered headings, whose articles they are.
func (s *scanner) noteHeading() {
	if !s.headed {
		s.headed, s.commentary = true, !s.own.worded && s.titled && s.home.Known && len(s.trail) == 0
	}
}

// actConfidence says how sure it is that a bare 施行令 at an offset is under the Act that was named last.
func (s *scanner) actConfidence(at int) Confidence {
	if s.latestAt > s.lineStart(at) || s.home != nil && strings.HasPrefix(lawKey(*s.home), lawKey(s.act)) {
		return Likely
	}
	return Doubtful
}

// places follow the 条 of an address or a street.
var places = wordsOf("市 通 西 東 南 北 町 駅 丁目 河原 烏丸 城 家")

// bareArticle reads an article that no name precedes.
func (s *scanner) bareArticle(c *Citation) bool {
	written, before := s.text[c.start:c.end], s.text[:c.start]
	formal := strings.HasPrefix(written, "第") || c.InSuppl()
	isWord := !isDigit(first(written)) && c.Paragraph == 0 && len(written) <= 2*wide // 一条, 九条
	if !formal && (isWord || c.Unreadable || places.starts(s.text[c.end:]) > 0) {
		return false
	}
	switch size := formerMarks.ends(before); {
	case size > 0:
		c.Kind, c.start = Former, c.start-size
	case s.takeFromExcerpt(c):
	case s.own.has[c.Num] && !s.commentary, strings.HasSuffix(before, "本"), s.ofDocument(c.start):
		c.Kind = Document
	default:
		s.guess(c, formal)
	}
	return true
}

// ofDocument reports whether 契約の or 就業規則中 stands before an offset.
func (s *scanner) ofDocument(at int) bool {
	before := s.text[:at]
	word := s.wordBefore(at - nameJoiners.ends(before))
	return slices.ContainsFunc(otherEndings, func(other ending) bool { return other.ends(word) > 0 })
}

// guess gives a bare article the law that it most likely belongs to.
func (s *scanner) guess(c *Citation, formal bool) {
	c.Others = s.recent
	if s.home != nil && s.home.Kind == Statute && !slices.Contains(s.recent, *s.home) {
		c.Others = append(slices.Clone(s.recent), *s.home)
	}
	private := s.own.private && !s.commentary
	if s.parallels(c) || !private && s.isApplied(c) {
		c.Source, c.Confidence = s.provision.Source, max(s.provision.Confidence, Likely)
		return
	}
	if source, ok := s.lawBeside(c); ok && !private {
		c.Source, c.Confidence = source, Likely
		return
	}
	source, sure := s.propose(c)
	small := c.Num.Head() <= smallArticle
	c.Source, c.Confidence = source, Likely
	switch {
	case private && (formal || small), formal && small:
		c.Confidence = Unlikely
	case !sure, !runningText(s.wordBefore(c.start)), c.InSuppl(), private, s.inReplacement(c.start):
		c.Confidence = Doubtful
	}
}

var clauseLinks = wordsOf("、 と や 及び 又は および または 並びに 若しくは")

// parallels reports whether an article goes on from the last one in the same words: the 第34条 of
// 労働基準法第32条の労働時間、第34条の休憩.
func (s *scanner) parallels(c *Citation) bool {
	before, heading := s.provision, s.headingAbove(c.start)
	return before.Num != "" && before.Kind < Document && before.Suppl == c.Suppl && before.Num.Before(c.Num) &&
		before.end > s.sentenceStart(c.start) && before.end >= s.latestAt && c.start-before.end <= 40*wide &&
		clauseLinks.ends(s.text[:c.start]) > 0 && first(s.text[before.end:]) == first(s.text[c.end:]) &&
		!s.bracketClosed(before.end, c.start) && (heading == nil || lawKey(heading.Source) == lawKey(before.Source))
}

var (
	applyingLink = phrase.Pattern(`^(?:の規定)?(?:において|で|が|の)、?(?:読み替えて)?準用(?:する|される|している)$`)
	topicLink    = phrase.Pattern(`^(?:は|では|でも|には|において|においては|によれば|によると)、?(?:その)?$`)
	// providesIn follows an article in which the law before it provides something.
	providesIn = wordsOf("で において に、")
)

// isApplied reports whether an article is the B of A条で準用するB条. Another law's would be named.
func (s *scanner) isApplied(c *Citation) bool {
	before, heading := s.provision, s.headingAbove(c.start)
	return before.Num != "" && before.Kind < Document && !c.InSuppl() && applyingLink().MatchString(s.text[min(before.end, c.start):c.start]) &&
		(heading == nil || lawKey(heading.Source) == lawKey(before.Source))
}

// lawBeside returns the law that is named apart from an article, and plainly for it: 労働基準法では、第32条
// and 第20条（労働基準法）.
func (s *scanner) lawBeside(c *Citation) (Source, bool) {
	if name, _ := s.enclosed(c.end, "（", maxCaption); endsName(last(name)) && s.names.Has(name) && !s.looksLikeHeading(c.start) {
		return Source{Kind: Statute, Name: name, Known: true}, true
	}
	link := s.text[min(s.latestAt, c.start):c.start]
	isTopic := s.latest.Known && s.latestAt > s.provision.end && topicLink().MatchString(link)
	return s.latest, isTopic && (first(link) != 'は' || providesIn.starts(s.text[c.end:]) > 0)
}

// returnsHome reports whether notes on one law have gone back to it after a sentence that cited another:
// the article is near one of theirs, and far from that other law's.
func (s *scanner) returnsHome(c *Citation) bool {
	if !s.headlined || s.latestAt != s.provision.end || s.latestAt > s.sentenceStart(c.start) {
		return false
	}
	own, rival := s.distances(lawKey(*s.home), c.Num.Head(), 0)
	return own <= nearArticles && rival > nearArticles
}

// propose returns the law that the context points to, and whether nothing points elsewhere.
func (s *scanner) propose(c *Citation) (source Source, sure bool) {
	heading := s.headingAbove(c.start)
	inLine := s.latestAt > s.lineStart(c.start) && !s.bracketClosed(s.latestAt, c.start)
	wasHabitual := s.habitual
	s.habitual = s.habitual || s.latestAt <= s.lineStart(c.start)
	switch {
	case s.home == nil && wasHabitual: // the text is about a law that it never names
		return Source{}, false
	case inLine && s.returnsHome(c):
		source = *s.home
	case inLine, s.home == nil:
		source = s.latest
	case heading != nil:
		source = heading.Source
	default:
		source = *s.home
	}
	key := lawKey(source)
	isHome := s.home != nil && lawKey(*s.home) == key
	since := 0
	if isHome && s.headlined && wasHabitual { // such notes name every other law, so one is soon left behind
		since = s.lineStart(s.lineStart(c.start) - 1)
	}
	own, rival := s.distances(key, c.Num.Head(), since)
	switch {
	case rival <= nearArticles && rival <= own, heading != nil && lawKey(heading.Source) != key:
		return source, false
	case own <= nearArticles:
		return source, true
	case inLine:
		return source, isHome || !wasHabitual && s.latestAt > s.sentenceStart(c.start)
	}
	return source, isHome && s.titled && (lawKey(s.latest) == key || wasHabitual && own < rival)
}

const far = 1 << 20

// distances returns how far a number is from the nearest article cited of one law, and from the
// nearest of any other that is cited since an offset.
func (s *scanner) distances(key string, number, since int) (own, rival int) {
	own, rival = far, far
	for _, cited := range s.trail {
		distance := max(cited.number-number, number-cited.number)
		if cited.law == key {
			own = min(own, distance)
		} else if cited.at >= since {
			rival = min(rival, distance)
		}
	}
	return own, rival
}
