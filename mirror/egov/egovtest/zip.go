package egovtest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// Row is a revision as a zip lists it.
type Row struct {
	Revision
	Flagged bool // 未施行
}

// Archive is the content of a zip. A test may change it before writing it.
type Archive struct {
	Day   law.Day // stamped on every entry
	Daily bool
	Rows  []Row
}

// Full returns the full zip as built on a day: each living law's current text and pending ones.
// Like e-Gov's, it has no law that is yet to start.
func (w *World) Full(day law.Day) Archive {
	a := Archive{Day: day}
	for _, history := range w.historiesOn(day) {
		history = slices.DeleteFunc(history, func(r Revision) bool { return r.Unzipped })
		current := lastInForce(history, day)
		if current < 0 && !w.zipsNewLaws.Load() || current >= 0 && history[current].RepealStatus != "" {
			continue
		}
		for i, r := range history {
			if r.RepealStatus == "" && (i == current || !r.inForceBy(day)) {
				a.Rows = append(a.Rows, Row{r, r.flaggedOn(day)})
			}
		}
	}
	return a
}

// ZipNewLaws makes full zips include the laws that are yet to start, as a zip that was packed from
// other sources may.
func (w *World) ZipNewLaws() { w.zipsNewLaws.Store(true) }

// Daily returns a day's zip: the revisions published that day, and those that lost their flag.
// It has no rows on a day without changes, for which e-Gov builds no zip.
func (w *World) Daily(day law.Day) Archive {
	a := Archive{Day: day, Daily: true}
	eve := day.Add(-1)
	for _, history := range w.historiesOn(day) {
		// Newest first, unlike the full zip: the order of rows means nothing.
		for i := range history {
			r := history[len(history)-1-i]
			inNoZip := r.RepealStatus != "" || r.Unzipped || r.Silent && r.Published == day
			if !inNoZip && (r.Published == day || r.flaggedOn(eve) && !r.flaggedOn(day)) {
				a.Rows = append(a.Rows, Row{r, r.flaggedOn(day)})
			}
		}
	}
	return a
}

// Name returns e-Gov's file name for the zip: all_xml.zip or R080401.zip.
func (a Archive) Name() string {
	if !a.Daily {
		return "all_xml.zip"
	}
	return fmt.Sprintf("R%02d%s.zip", a.Day.Time().Year()-2018, a.Day.Compact()[4:])
}

// WriteFile saves the zip at path.
func (a Archive) WriteFile(path string) error { return durable.Write(path, a.Write) }

// Write writes the zip in e-Gov's layout.
func (a Archive) Write(w io.Writer) error {
	list := "all_law_list.csv"
	if a.Daily {
		list = strings.TrimSuffix(a.Name(), "zip") + "csv"
	}
	return writeZip(w, a.Day, func(add func(string, []byte)) {
		add(list, a.CSV())
		for _, row := range a.Rows {
			add(row.ID()+"/", nil)
			add(row.ID()+"/"+row.ID()+".xml", row.Bytes())
		}
	})
}

// CSV returns the zip's list: UTF-8 with a BOM, CRLF and 14 columns.
func (a Archive) CSV() []byte {
	records := [][]string{strings.Fields("法令種別 法令番号 法令名 法令名読み 旧法令名 公布日 改正法令名 改正法令番号 改正法令公布日 施行日 施行日備考 法令ID 本文URL 未施行")}
	for _, row := range a.Rows {
		r, flag := row.complete(), ""
		if row.Flagged {
			flag = "○"
		}
		records = append(records, []string{
			typeNames[r.firstType()], r.Num, r.Title, r.Kana, strings.Join(r.FormerTitles, ","), r.Promulgated.Era(),
			r.AmendTitle, r.AmendNum, cmp.Or(r.AmendPromulgated, r.Promulgated).Era(),
			r.Enforced.Era(), r.Comment, r.LawID, site.RevisionURL(r.ID()), flag,
		})
	}
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	w.UseCRLF = true
	_ = w.WriteAll(records) // a Buffer cannot fail
	return out.Bytes()
}

func writeZip(w io.Writer, day law.Day, entries func(add func(name string, content []byte))) (err error) {
	// e-Gov's entries have only a DOS time stamp, with no zone. Setting Modified would add one.
	var stamp zip.FileHeader
	t := day.Time()
	stamp.SetModTime(time.Date(t.Year(), t.Month(), t.Day(), 15, 2, 0, 0, time.UTC))
	stamp.Modified, stamp.Method = time.Time{}, zip.Deflate
	z := zip.NewWriter(w)
	entries(func(name string, content []byte) {
		if err != nil {
			return
		}
		header := stamp
		header.Name = name
		var entry io.Writer
		if entry, err = z.CreateHeader(&header); err == nil {
			_, err = entry.Write(content)
		}
	})
	return cmp.Or(err, z.Close())
}

// CrowdedZip returns a zip whose directory lists one empty file that many times. Its count of entries
// is cut to 16 bits, as writers without zip64 leave it.
func CrowdedZip(entries int, name string) []byte {
	var one bytes.Buffer
	w := zip.NewWriter(&one)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: name}) // a buffer takes every write
	_ = w.Close()
	file, rest, _ := bytes.Cut(one.Bytes(), []byte("PK\x01\x02"))
	const endBytes = 22
	listing, end := one.Bytes()[len(file):one.Len()-endBytes], rest[len(rest)-endBytes:]
	binary.LittleEndian.PutUint16(end[8:], uint16(entries))
	binary.LittleEndian.PutUint16(end[10:], uint16(entries))
	binary.LittleEndian.PutUint32(end[12:], uint32(entries*len(listing)))
	return slices.Concat(file, bytes.Repeat(listing, entries), end)
}
