package source

import (
	"errors"
	"net/http"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// OutOfScopeError is a name that the dictionary gives to another server, such as a 通達.
type OutOfScopeError struct{ Entry abbrev.Entry }

func (e *OutOfScopeError) Error() string { return "not on e-Gov: " + e.Entry.Title }

// NameError is a name that is not exactly one law's.
type NameError struct {
	Name     string // as it was given
	Searched string // what was looked for: the dictionary's title for an abbreviation
	// Candidates are the laws that share the name, if Shared is set, or else the first few whose
	// titles contain it. Total counts them all.
	Candidates []Listed
	Total      int
	Shared     bool
	// Similar are the laws whose names differ by a slip of the pen, if there are no Candidates.
	Similar []Listed
	// MirrorOnly says that e-Gov could not be asked, so the law may exist there.
	MirrorOnly bool
	// MirrorOn is the mirror's data date, or "".
	MirrorOn law.Day
}

func (e *NameError) Error() string { return "not the name of one law: " + e.Name }

// LoadError is a failure to get a law once it is known which law is meant.
type LoadError struct {
	Identity Identity
	At       law.Day
	Held     Held
	Err      error
}

// Held is what can be had of a law without e-Gov. It is zero if there is no mirror.
type Held struct {
	// MirrorOn is the mirror's data date.
	MirrorOn law.Day
	// HasLaw says that the mirror has the law, and Periods for which days. The last may have no end.
	HasLaw  bool
	Periods []mirror.Period
	// HasText says that the text of the day is at hand, and only a file in another format is not.
	HasText bool
}

func (e *LoadError) Error() string { return e.Err.Error() }
func (e *LoadError) Unwrap() error { return e.Err }

// The reasons for a LoadError that are not e-Gov's.
var (
	ErrNotEnacted    = errors.New("not promulgated by that day")
	ErrDatedRevision = errors.New("a revision id with a day")
)

// Failure is a request to e-Gov that failed, with the reason that a caller acts on.
type Failure struct {
	*egov.Error
	Reason Reason
}

// Reason is why a request failed.
type Reason uint8

// The reasons.
const (
	BadAnswer    Reason = iota // an error status or an unusable body
	DayTooEarly                // e-Gov does not take that day
	NoSuchLaw                  // e-Gov has no such law, or no text of it on that day
	NoAttachment               // e-Gov does not serve a file
	FileTooLarge
	Offline
	RateLimited
	TimedOut
	NoConnection
)

// FailureOf returns the failed request behind an error, if there is one.
func FailureOf(err error) (Failure, bool) {
	e, ok := errors.AsType[*egov.Error](err)
	if !ok {
		return Failure{}, false
	}
	failure := Failure{Error: e}
	switch {
	case e.Code == egov.CodeAsOfTooEarly:
		failure.Reason = DayTooEarly
	case e.Code == egov.CodeNoLawText, e.Code == egov.CodeNoResult:
		failure.Reason = NoSuchLaw
	case e.Code == egov.CodeNoAttachment && (e.Status == http.StatusBadRequest || e.Status == http.StatusNotFound):
		failure.Reason = NoAttachment
	case e.Kind == egov.TooLarge && e.Limit == egov.MaxFileBytes:
		failure.Reason = FileTooLarge
	case errors.Is(e, egov.ErrOffline):
		failure.Reason = Offline
	case e.Kind == egov.RateLimited:
		failure.Reason = RateLimited
	case e.Kind == egov.Timeout:
		failure.Reason = TimedOut
	case e.Kind == egov.Unavailable:
		failure.Reason = NoConnection
	}
	return failure, true
}

// outOfReach reports whether e-Gov gave no answer to the question, as opposed to refusing it.
func outOfReach(err error) bool {
	var failure *egov.Error
	return errors.As(err, &failure) && (failure.Retryable || failure.Kind == egov.Unavailable)
}

// unconnected reports whether no connection to e-Gov could be made, or none is allowed.
func unconnected(err error) bool {
	var failure *egov.Error
	return errors.As(err, &failure) && failure.Kind == egov.Unavailable
}

var errNoSuchRevision = errors.New("e-Gov の応答に、この法令の法令履歴 ID がありません")

// IsDamage reports whether an error says that the mirror's store or index is damaged.
func IsDamage(err error) bool { return mirror.IsDamage(err) || errors.Is(err, index.ErrDamaged) }
