package mirror_test

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestWhatAHistoryProvesAndAFullZipLeavesAlone(t *testing.T) {
	const twoArchives = "full 02-01 01-05z; full 06-01 05-01c; "
	for _, c := range []struct{ name, heard, day, want string }{
		{"nothing came between two archives", twoArchives + "history 06-02 05-01c 01-05z", "03-01", "in force 01-05z confirmed then:05-01c"},
		{"before a revision that is not held", twoArchives + "history 06-02 05-01c 04-01b 01-05z", "03-31", "in force 01-05z confirmed then:05-01c"},
		{"the day of a revision that is not held", twoArchives + "history 06-02 05-01c 04-01b 01-05z", "04-01", "unproven"},
		{"a day after the history was read", twoArchives + "history 02-15 01-05z", "03-01", "unproven"},
		{"one that was last seen pending", "full 02-01 01-05z 04-01b○; full 06-01 05-01c; history 06-02 05-01c 04-01b 01-05z", "04-15", "unproven"},
		{"a law that is yet to start", "full 02-01; daily 02-02 05-01z○ 07-01b○; full 03-01", "03-02", "not yet 05-01z scheduled unsearched then:07-01b"},
		{"the same, heard in another order", "full 03-01; daily 05-01 05-01z; daily 02-02 05-01z○ 07-01b○", "07-01", "in force 07-01b scheduled"},
		{"a full zip after it has started", "daily 02-02 05-01z○ 07-01b○; full 06-01 05-01z", "07-01", "in force 05-01z confirmed"},
	} {
		rec, l := hear(t, strings.Split(c.heard, "; "))
		if got := describe(rec.Select(l, mirror.When{Day: law.Day("2026-" + c.day)})); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
