package source

import (
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Holdings is all that research may read from a mirror: laws, settled texts and citations. The store
// itself, with its raw texts and its provision ids, stays private. The methods are mirror.Store's. They
// return mirror.ErrNotStored for what is not held, and mirror.ErrDamaged for what cannot be read.
type Holdings interface {
	Law(id string) (*mirror.Law, error)
	Register() ([]mirror.Registered, error)

	Document(id law.RevisionID) (*law.Document, error)
	Composition(id law.RevisionID) (*mirror.Composition, error)
	Holds(id law.RevisionID, sum uint64) (bool, error)

	Cited(id string) (*mirror.Cited, error)
	Parents(id law.RevisionID) ([]string, error)
	Children(rec *mirror.Record, when mirror.When, id string) ([]mirror.Citer, error)
	Citers(rec *mirror.Record, when mirror.When, id string, article law.Num, keep func(*mirror.Citation) bool) ([]mirror.Citer, error)
	Appliers(rec *mirror.Record, when mirror.When, id string, article law.Num, keep func(*mirror.Citation) bool) ([]mirror.Citer, error)
	Rewording(rec *mirror.Record, when mirror.When, id string, article law.Num, keep func(*mirror.Citation) bool, visit func(mirror.Citer) bool) error

	// What has changed since an earlier data date.
	DriftSince(rec *mirror.Record, l *mirror.Law, since, today law.Day) (mirror.Drift, error)
	NamedOtherwise(laws []*mirror.Law, since law.Day) ([]string, error)
}
