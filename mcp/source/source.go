// Package source decides where a law comes from (the mirror, the cache or live e-Gov) and resolves
// the names of laws. Tools see the same types whichever it is.
package source

import (
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Config is what a Source works with. Every field is required but Now and Syncs.
type Config struct {
	Dir    mirror.Dir
	Client *egov.Client
	Cache  *cache.Cache
	Files  cache.Files
	Now    func() time.Time
	// Command returns a command line, ready to paste, that runs this program with a flag on this mirror.
	Command func(flag string) string
	// Syncs says that this process keeps the mirror current, and so downloads one if there is none.
	Syncs bool
}

// Source serves the calls of one process. It is safe for concurrent use.
type Source struct {
	Dir   mirror.Dir
	Files cache.Files
	Now   func() time.Time
	// Command and Syncs are as in Config.
	Command func(flag string) string
	Syncs   bool
	// Monitor is told when a call meets damage. A daemon in the same process shares it.
	Monitor *mirror.Monitor

	client      *egov.Client
	cache       *cache.Cache
	generations generations
	downloaded  *lru.Cache[law.Day, *register] // e-Gov's registers, by the day of their titles
	// quietUntil is when e-Gov may next be asked for something that the mirror can do without.
	quietUntil atomic.Pointer[time.Time]
}

// New returns a source. It opens nothing: the mirror is looked for at each call.
func New(config Config) *Source {
	if config.Now == nil {
		config.Now = time.Now
	}
	monitor := &mirror.Monitor{Dir: config.Dir, CheckIndex: index.Check}
	downloaded, _ := lru.New[law.Day, *register](2) // only a size under 1 fails
	return &Source{
		Dir: config.Dir, Files: config.Files, Now: config.Now, Command: config.Command, Syncs: config.Syncs,
		client: config.Client, cache: config.Cache, downloaded: downloaded, Monitor: monitor, generations: generations{dir: config.Dir},
	}
}

// Offline reports whether e-Gov is never asked.
func (s *Source) Offline() bool { return s.client.Offline() }

// Close releases the mirror once the running calls have ended.
func (s *Source) Close() error {
	s.generations.close()
	return nil
}

// Session is one call's view: one instant and one generation, whatever is published meanwhile. It is
// not safe for concurrent use.
type Session struct {
	*Source
	Time  time.Time
	Today law.Day
	// Mirror is nil when there is none to use, and NoMirror then says why.
	Mirror   *Generation
	NoMirror error

	mode          fetchMode
	registersUsed map[law.Day]registerOutcome
}

// Begin starts a call. The caller must End it.
func (s *Source) Begin() *Session {
	now := s.Now()
	session := &Session{Source: s, Time: now, Today: law.DayOf(now), registersUsed: map[law.Day]registerOutcome{}}
	session.Mirror, session.NoMirror = s.generations.acquire()
	return session
}

// End lets go of the session's generation.
func (s *Session) End() { s.Mirror.release() }

// When returns the day that an `at` argument, which may be "", asks about.
func (s *Session) When(at law.Day) mirror.When { return mirror.At(at, s.Today) }

// Fresh reports whether there is a mirror, and it is fresh.
func (s *Session) Fresh() bool {
	if s.Mirror == nil {
		return false
	}
	_, staleness := s.Mirror.Record.Age(s.Time)
	return staleness == mirror.Fresh
}
