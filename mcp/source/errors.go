package source

import (
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// OutOfScopeError is a name that the dictionary gives to another server, such as a 通達.
type OutOfScopeError struct{ Entry abbrev.Entry }

func (e *OutOfScopeError) Error() string {
	return fmt.Sprintf("%s は e-Gov 法令検索に収録されていない資料で、%s の管轄です", e.Entry.Title, e.Entry.Owner)
}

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

func (e *NameError) Error() string {
	switch {
	case e.Shared:
		return fmt.Sprintf("「%s」という名前の法令が %d 件あり、1 つに決められません", e.Searched, e.Total)
	case e.MirrorOnly && e.Total > 0:
		return fmt.Sprintf("完全一致する法令名がこのミラーにありません: %s（部分一致 %d 件）", e.Searched, e.Total)
	case e.MirrorOnly:
		return "この名前の法令はこのミラーにありません: " + e.Name
	case e.Total > 0:
		return fmt.Sprintf("完全一致する法令名がありません: %s（部分一致 %d 件）", e.Searched, e.Total)
	}
	return "法令が見つかりません: " + e.Name
}

// LoadError is a failure to get a law once it is known which law is meant.
type LoadError struct {
	Identity Identity
	At       law.Day
	// Held describes what the mirror has of the law, or is "".
	Held string
	Err  error
}

func (e *LoadError) Error() string { return e.Err.Error() }
func (e *LoadError) Unwrap() error { return e.Err }

// The reasons for a LoadError that are not e-Gov's.
var (
	ErrNotEnacted    = errors.New("その日には、この法令はまだ公布されていません")
	ErrDatedRevision = errors.New("法令履歴 ID は 1 つの版を指すので、at と同時には指定できません")
)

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
