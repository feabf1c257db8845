package postings

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// These tests pin what this package assumes of bleve beyond its documented API. If one fails after an
// upgrade, the code that its comment names must change with bleve.

var skyTexts = []Text{{0, "星空と星空", 0}, {1, "夜の星空", 0}, {2, "月と星空", 0}, {3, "星雲", 0}}

func segmentFiles(t *testing.T, path string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(path, "store", "*.zap"))
	if err != nil || len(files) == 0 {
		t.Fatalf("clone links the segments by their extension, but none has it (%v)", err)
	}
	return files
}

// document.go and cursor.go: a frequency need not be the number of locations, array positions come back
// as they were given, and the builder has copied one document's tokens before it asks for the next's.
func TestBleveKeepsFrequenciesAndArrayPositionsThroughAMerge(t *testing.T) {
	for _, merged := range []bool{false, true} {
		ix := open(t, build(t, 2, merged, skyTexts, []Text{{4, "雲", 0}}, []Text{{5, "雨", 0}}, []Text{{6, "雪", 0}}))
		if merged == (len(ix.segments) == 4) {
			t.Errorf("%d segments when merged is %v: bleve must merge when asked, and only then", len(ix.segments), merged)
		}
		var got [][]uint64
		for i := range ix.segments {
			var c cursor
			must(t, c.turnTo(&ix.segments[i], pairsField))
			must(t, c.each("星空", true, func(p segmentapi.Posting) { got = append(got, append([]uint64{p.Frequency()}, numbersOf(p)...)) }))
		}
		slices.SortFunc(got, slices.Compare)
		if want := [][]uint64{{1, 2}, {2, 0, 3, 5}}; !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("merged %v: frequencies and numbers %v, want %v", merged, got, want)
		}
	}
}

// mirror/verify.go: a segment ends with its version and the CRC-32 of all before it. Released mirrors have
// segments of version 17, so writing another needs a new version of the index.
func TestBleveEndsASegmentWithItsVersionAndChecksum(t *testing.T) {
	path := build(t, 2, false, skyTexts)
	file := segmentFiles(t, path)[0]
	content, err := os.ReadFile(file)
	must(t, err)
	if got := content[len(content)-8 : len(content)-4]; !slices.Equal(got, []byte{0, 0, 0, 17}) {
		t.Errorf("the segment's version is %v", got)
	}
	if end := len(content) - crc32.Size; binary.BigEndian.Uint32(content[end:]) != crc32.ChecksumIEEE(content[:end]) {
		t.Error("the segment does not end with its checksum")
	}
}

// index.go: bleve may open an older snapshot in place of one that has lost a segment.
func TestAnIndexThatHasLostASegmentDoesNotOpen(t *testing.T) {
	path := build(t, 2, false, skyTexts[:2], skyTexts[2:])
	must(t, os.Remove(slices.Max(segmentFiles(t, path))))
	if ix, err := Open(path); err == nil {
		must(t, ix.Close())
		t.Error("it opened")
	}
}

// builder.go: bleve reports the end of a merge on the channel under mergeDoneKey.
func TestBleveReportsAMergeUnderItsContextKey(t *testing.T) {
	b := NewBuilder("", filepath.Join(t.TempDir(), "index"))
	for i := range skyTexts {
		must(t, b.Write([]*Group{Analyze(skyTexts[i : i+1])}))
	}
	engine, err := b.open()
	must(t, err)
	merged := make(chan error, 1)
	must(t, engine.ForceMerge(context.WithValue(t.Context(), mergeDoneKey, merged), &smallSegments)) //nolint:staticcheck,revive // bleve's key
	must(t, b.Close())
	if len(merged) == 0 {
		t.Error("nothing was reported")
	}
}
