package mirror

import (
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

func TestBacklogDrainsInOrderOfKeyAndThenOfAdding(t *testing.T) {
	for _, limit := range []int{1, 1000, 1 << 20} {
		random := rand.New(rand.NewPCG(1, 2))
		b := backlog{dir: t.TempDir(), limit: limit}
		for round := range 2 { // it can be filled again
			var want, got []entry
			for i := range 200 {
				e := entry{Bucket: citationsBucket, Key: strconv.Itoa(random.IntN(80))}
				if i%5 != 0 { // the rest are deletions, and must stay nil
					e.Value = []byte(strconv.Itoa(i))
				}
				if err := b.add(e); err != nil {
					t.Fatal(err)
				}
				if want = append(want, e); b.bytes >= limit {
					t.Fatalf("limit %d: %d bytes are in memory", limit, b.bytes)
				}
			}
			slices.SortStableFunc(want, byKey)
			if err := b.drain(func(e entry) error { got = append(got, e); return nil }); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("limit %d, round %d: %v\ngot  %v\nwant %v", limit, round, err, got, want)
			}
			if left, err := os.ReadDir(b.dir); err != nil || len(left) > 0 {
				t.Errorf("limit %d: %v left, %v", limit, left, err)
			}
		}
	}
}
