package egov

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestNoSecondHasThreeRequests(t *testing.T) {
	dir := t.TempDir()
	shared, blocked := filepath.Join(dir, "new", "pace"), filepath.Join(dir, "file", "pace")
	if err := os.WriteFile(filepath.Dir(blocked), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for name, pacers := range map[string][]*pacer{
		"one process":        {New(Options{}).pacer},
		"three processes":    {newPacer(2, shared), newPacer(2, shared), newPacer(2, shared)},
		"an unwritable file": {newPacer(2, blocked)},
	} {
		now := time.Unix(1_800_000_000, 0)
		var given []time.Time
		for i := range 30 {
			if i == 20 {
				now = now.Add(time.Hour) // a rest saves up no burst
			}
			start := pacers[i%len(pacers)].reserve(now, i%5 == 4)
			given = append(given, start)
			if i%20 < 2 && !start.Equal(now) || i >= 2 && start.Sub(given[i-2]) <= time.Second {
				t.Fatalf("%s: request %d starts at %v, after %v", name, i, start, given)
			}
		}
	}
}

func TestAClockThatIsSetBackHoldsNoRequestUp(t *testing.T) {
	p, now := newPacer(2, filepath.Join(t.TempDir(), "pace")), time.Unix(1_800_000_000, 0)
	p.reserve(now.AddDate(0, 0, 12), false)
	if start := p.reserve(now, false); !start.Equal(now) {
		t.Errorf("starts at %v", start)
	}
}
