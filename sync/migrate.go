package sync

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// migrations has, for each format, what a mirror of the format before it needs. Readers take every
// format as it is, so a migration runs only within an update that was to be written anyway, and is
// published with it or not at all. The index and the derived tables have versions of their own.
var migrations = map[int]func(*run, context.Context) error{
	// Format 1 kept prefetched texts in the cache, where search and the graph did not see them.
	2: func(r *run, ctx context.Context) error { return r.takePinned(ctx, r.Cache) },
}

// migrate brings the update to mirror.Format. A new mirror goes through every step too: what was
// prefetched before there was one is in the cache.
func (r *run) migrate(ctx context.Context) error {
	for format := max(r.Record.Migrated, 1) + 1; format <= mirror.Format; format++ {
		if err := migrations[format](r, ctx); err != nil {
			return fmt.Errorf("ミラーを形式 %d に移行できません: %w", format, err)
		}
	}
	r.Record.Migrated = mirror.Format
	return nil
}
