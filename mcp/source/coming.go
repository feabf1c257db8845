package source

import (
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// MirrorIsComing reports whether there is no mirror only because its first download has not ended.
func (s *Session) MirrorIsComing() bool {
	_, running := errors.AsType[*mirror.BuildingError](s.NoMirror)
	return running || s.Syncs && errors.Is(s.NoMirror, mirror.ErrNoMirror)
}
