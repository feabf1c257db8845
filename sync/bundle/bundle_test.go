package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

var encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))

// wrap makes a bundle with a right checksum around any records, as docs/formats.md describes it.
func wrap(format uint32, records string, unpacked, xmlBytes int) []byte {
	file := encoder.EncodeAll([]byte(records), binary.BigEndian.AppendUint32([]byte("houki-egov bundle\x00"), format))
	file = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(file, uint64(unpacked)), uint64(xmlBytes))
	file = append(file, "\x00end of bundle"...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

func whole(records ...string) []byte {
	joined := strings.Join(records, "")
	return wrap(1, joined, len(joined), 1<<30)
}

func uvarint(n int) string               { return string(binary.AppendUvarint(nil, uint64(n))) }
func record(kind, content string) string { return kind + uvarint(len(content)) + content }
func piece(kind int, xml string) string  { return uvarint(len(xml)<<2|kind) + xml }
func known(n int) string                 { return uvarint(n<<2 | 3) }

func lawOf(n int, xml string) string {
	return record("L", fmt.Sprintf(`{"id":"410AC000000000%d","revisions":[{"id":"410AC000000000%[1]d_19980401_000000000000000","last_listed":"2026-03-09","enclosed":true,"xxh3_128":"%x"}]}`,
		n, xxh3.HashString128(xml).Bytes()))
}

var (
	head  = record("M", `{"data_date":"2026-03-09","full_archives":["2026-03-09"],"days":[["2026-03-01","2026-03-02"]]}`)
	sound = []string{
		head, record("C", "pinned/1\nentry"), lawOf(1, "<甲乙甲>"), lawOf(2, "乙"),
		record("T", piece(0, "<")+piece(1, "甲")+piece(2, "乙")+known(0)+piece(0, ">")), record("T", known(1)),
	}
)

// readAll returns the texts and cache entries of a bundle.
func readAll(t *testing.T, file []byte) (all []string, err error) {
	b, err := Open(t.Context(), bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	err = b.EachLaw(t.Context(), func(l *Law, texts Texts) error {
		for id := range l.Enclosed {
			xml, err := texts.XML(l.Revision(id))
			if all = append(all, xml); err != nil {
				return err
			}
		}
		return nil
	})
	return all, errors.Join(err, b.EachCached(t.Context(), func(name string, content io.Reader) error {
		entry, err := io.ReadAll(content)
		all = append(all, name+"="+string(entry))
		return err
	}))
}

func TestReadsTheDocumentedLayout(t *testing.T) {
	if got, err := readAll(t, whole(sound...)); err != nil || !slices.Equal(got, []string{"<甲乙甲>", "乙", "pinned/1=entry"}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAnyCutOrChangedByteIsRefusedBeforeReading(t *testing.T) {
	file := whole(sound...)
	for i := range file {
		flipped := bytes.Clone(file)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{file[:i], flipped, append(bytes.Clone(file), file[:i+1]...)} {
			if _, err := Open(t.Context(), bytes.NewReader(damaged), int64(len(damaged))); !errors.Is(err, ErrBad) && !errors.Is(err, ErrNewerFormat) {
				t.Fatalf("byte %d: %v", i, err)
			}
		}
	}
}

func TestRefusesWhatAChecksumCannotShow(t *testing.T) {
	all := strings.Join(sound, "")
	edited := func(from, to string) []byte { return whole(strings.Replace(all, from, to, 1)) }
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"newer format":       {wrap(Format+1, all, len(all), 100), "新しい版"},
		"declared too large": {wrap(1, all, 1<<40, 100), "上限"},
		"longer than said":   {wrap(1, all, len(all)-3, 100), "途中"},
		"shorter than said":  {wrap(1, all, len(all)+1, 100), "並び"},
		"more XML than said": {wrap(1, all, len(all), 5), "記された大きさ"},
		"huge record":        {whole(head, "L"+uvarint(1<<30)), "上限"},
		"text bomb":          {whole(head, lawOf(1, ""), record("T", piece(1, strings.Repeat("x", 1<<20))+strings.Repeat(known(0), 200))), "上限"},
		"no manifest":        {whole(sound[1:]...), "目録"},
		"no laws":            {whole(head), "中身"},
		"missing text":       {whole(sound[:5]...), "本文がありません"},
		"extra text":         {whole(all, sound[5]), "どの版"},
		"repeated law":       {whole(head, sound[2], sound[2]), "順序"},
		"another law's":      {whole(append(slices.Clone(sound[:5]), record("T", known(0)))...), "ない条文"},
		"wrong text":         {edited("甲", "丙"), "ハッシュ"},
		"impossible day":     {edited(`"last_listed":"2026-03-09"`, `"last_listed":"2026-02-30"`), "法令の記録"},
		"backward period":    {edited("2026-03-01", "2026-03-05"), "同期の記録"},
		"foreign revision":   {edited("410AC0000000001_", "410AC0000000003_"), "記録が正しくありません"},
	} {
		if _, err := readAll(t, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %s", name, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(strings.Join(sound, ""))
	f.Add(string(whole(sound...)))
	f.Add(record("M", `{"since":"2026-03-01","data_date":"2026-03-09","days":[["2026-03-02","2026-03-09"]],"quiet_days":["2026-03-03"]}`))
	f.Fuzz(func(t *testing.T, input string) {
		for _, file := range [][]byte{[]byte(input), whole(input)} { // the second gets past the checksum
			if _, err := readAll(t, file); err != nil && !errors.Is(err, ErrBad) && !errors.Is(err, ErrNewerFormat) {
				t.Errorf("an error of no known kind: %v", err)
			}
		}
	})
}
