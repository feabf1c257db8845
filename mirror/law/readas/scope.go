package readas

import (
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Scope is what one member of a list of citations takes in: 第五条から第九条まで（第七条を除く。）.
type Scope struct {
	Kind  ScopeKind
	Law   *ref.Law
	Doubt ref.Doubt
	// First and Last are the ends of a range, or the same point twice.
	First, Last                 Point
	FirstDivision, LastDivision ref.DivisionPath
	// Except is what its brackets leave out. （第二項に限る。） is the whole scope, except for 第二項.
	Except []Scope
	// Limit is the wording of brackets that narrow it in a way that numbers do not express.
	Limit       string
	WithCaption bool // 見出しを含む
	// Via is the 第三条 of 第三条において準用する第五条, or nil.
	Via *Scope

	Sentence   string
	Start, End int // in Sentence

	borrowed  bool // it is the 会社法 of 第五条において準用する会社法: only what 第五条 applies
	resettled bool // it is not what the resolver took it for
	bare      bool // its law is not written, and no list of applied provisions bears out the one assumed
	orOwn     bool // it may be in the citing law instead, which only the words can show
}

// ScopeKind says how a scope names its provisions.
type ScopeKind uint8

// The kinds of scope.
const (
	Provisions ScopeKind = iota // by number
	Divisions                   // 前款, 第二章から第四章まで
	WholeLaw                    // 会社法の規定
	PartOfLaw                   // 会社法の規定を準用する場合: those that another provision applies
	AllApplied                  // これらの規定
	Described                   // 診療所に関する規定, or wording that was not understood
)

// Point is a provision, or a part of one down to a sentence or a cell.
type Point struct {
	law.Address
	Part Part
	// Row and Column are as written: the 二 of 二の項, and 下欄.
	Row, Column string
	// Rest is further wording that narrows the point and was not understood.
	Rest string
}

// Part is a part of an article, paragraph or item that has no number.
type Part uint8

// The parts.
const (
	Whole          Part = iota
	MainClause          // 本文
	Proviso             // ただし書
	FirstSentence       // 前段
	MiddleSentence      // 中段
	LastSentence        // 後段
	Items               // 各号
	Lead                // 各号列記以外の部分, 柱書
	Caption             // 見出し
	Tables              // 表
	OutsideTables       // 表以外の部分
)

// Raw returns the scope as written.
func (s *Scope) Raw() string { return s.Sentence[s.Start:s.End] }

// LawID returns the id of the scope's law, or "" if that is not certain.
func (s *Scope) LawID() string {
	if s.Law == nil || s.Doubt != ref.None {
		return ""
	}
	return s.Law.ID
}

// InOneProvision reports whether the scope lies within one article or appendix.
func (s *Scope) InOneProvision() bool {
	return s.Kind == Provisions && s.First.Place == s.Last.Place && s.First.Title == s.Last.Title
}

// overlaps reports whether two scopes may share a provision, going by their numbers alone.
func (s *Scope) overlaps(other *Scope) bool {
	switch {
	case s.Law == nil || other.Law == nil || s.Law.ID != other.Law.ID:
		return false
	case s.Kind != Provisions || other.Kind != Provisions:
		return true
	case s.First.Kind != other.First.Kind || (s.First.Suppl == 0) != (other.First.Suppl == 0) || s.First.Title != other.First.Title:
		return false
	}
	return !s.Last.before(other.First) && !other.Last.before(s.First)
}

// before reports whether p ends before other starts. An article is not before its own paragraphs.
func (p Point) before(other Point) bool {
	if order := p.Num.Compare(other.Num); order != 0 {
		return order < 0
	}
	return p.Paragraph != 0 && p.Paragraph < other.Paragraph
}

func (s *Scope) moveTo(p Point) { s.First, s.Last = p, p }
