package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

const (
	copies       = 10
	hugeLawBytes = 40_000_000
	hugeLawID    = "999ZZ0000000001"
)

// growth imports an archive with ten times the reference's distinct text, and one law of 40 MB.
func (b *bench) growth(ctx context.Context) error {
	const home = "grown"
	reference, err := b.fullArchive(ctx)
	if err != nil {
		return err
	}
	grown := b.path("grown.zip")
	if !exists(grown) {
		if err := durable.Write(grown, func(w io.Writer) error { return grow(reference, w) }); err != nil {
			return err
		}
	}
	header("Archive", "Import", "Disk", "Peak Go heap", "CPU in the collector", "First search", "Search for 損害賠償", "`get_law`")
	var took [2]time.Duration
	for i, c := range []struct{ name, archive, law string }{{"Reference", reference, "民法"}, {"Ten times, with a 40 MB law", grown, hugeLawID}} {
		done, size, err := b.download(ctx, home, c.archive)
		if err != nil {
			return err
		}
		s, err := b.serve(ctx, home)
		if err != nil {
			return err
		}
		search := callMessage("search_fulltext", arguments{"keyword": "損害賠償"})
		first, err1 := s.timed(1, search)
		again, err2 := s.timed(5, search)
		read, err3 := s.timed(5, callMessage("get_law", arguments{"law_name": c.law, "article": "709"}))
		s.stop()
		if errors.Join(err1, err2, err3) != nil {
			return errors.Join(err1, err2, err3)
		}
		took[i] = done.took
		row(c.name, span(done.took), megabytes(size), megabytes(done.heap), collectorShare(done.log), span(first), span(again), span(read))
	}
	fmt.Printf("\nThe import takes %s as long.\n", ratio(took[1], took[0]))
	return os.RemoveAll(b.path(home))
}

// grow writes the reference archive ten times over. Each copy after the first has its own ids, titles
// and numbers, and its own character at the end of every sentence, so it shares no provision.
func grow(reference string, w io.Writer) error {
	archive, err := sync.OpenArchive(reference)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	out := zip.NewWriter(w)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name, content string) error {
		entry, err := out.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2026, 3, 31, 15, 2, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.WriteString(entry, content)
		}
		return err
	}
	list := [][]string{strings.Split("法令種別,法令番号,法令名,法令名読み,旧法令名,公布日,改正法令名,改正法令番号,改正法令公布日,施行日,施行日備考,法令ID,本文URL,未施行", ",")}
	addLaw := func(id string, r sync.Row, mark, xml string) error {
		flag := map[bool]string{true: "○"}[r.Flagged]
		list = append(list, []string{
			"法律", mark + r.Header.Num, r.Header.Title + mark, "", "", "", r.Amendment.Title, r.Amendment.Num, string(r.Amendment.Promulgated),
			"", r.Note, id[:15], "/" + id[:15] + "/" + id[16:], flag,
		})
		return add(id+"/"+id+".xml", xml)
	}
	var huge hugeLaw
	serials := map[string]int{}
	for _, r := range archive.Rows {
		xml, err := archive.XML(r.ID)
		if err = errors.Join(err, huge.add(xml), addLaw(string(r.ID), r, "", xml)); err != nil {
			return err
		}
		if serials[r.ID.LawID()] == 0 {
			serials[r.ID.LawID()] = len(serials) + 1
		}
		// One list entry spells its number differently, and a copy's id cannot vouch for it.
		_, number, _ := strings.Cut(xml, "<LawNum>")
		number, _, _ = strings.Cut(number, "<")
		r.Header.Num = strings.Clone(number)
		for n := 1; n < copies; n++ {
			mark := string([]rune("子丑寅卯辰巳午未申酉")[n])
			copied := strings.ReplaceAll(xml, "</Sentence>", mark+"</Sentence>")
			copied = strings.Replace(strings.Replace(copied, "<LawNum>", "<LawNum>"+mark, 1), "</LawTitle>", mark+"</LawTitle>", 1)
			if err := addLaw(fmt.Sprintf("90%dZZ%010d%s", n, serials[r.ID.LawID()], r.ID[15:]), r, mark, copied); err != nil {
				return err
			}
		}
	}
	header := law.Header{Title: "巨大法", Num: "令和八年法律第九百九十九号"}
	xml := "<Law><LawNum>" + header.Num + "</LawNum><LawBody><LawTitle>" + header.Title + "</LawTitle><MainProvision>" + huge.String() + "</MainProvision></LawBody></Law>"
	if err := addLaw(hugeLawID+"_20260101_000000000000000", sync.Row{Header: header}, "", xml); err != nil {
		return err
	}
	var text strings.Builder
	return errors.Join(csv.NewWriter(&text).WriteAll(list), add("all_law_list.csv", text.String()), out.Close())
}

// hugeLaw gathers real articles under new numbers.
type hugeLaw struct {
	strings.Builder
	articles int
}

func (h *hugeLaw) add(xml string) error {
	if h.Len() >= hugeLawBytes {
		return nil
	}
	file, err := law.Split(xml)
	for i := 0; err == nil && i < len(file.Provisions) && h.Len() < hugeLawBytes; i++ {
		if source, _ := file.XML(i); file.Provisions[i].Kind == law.Article {
			_, rest, _ := strings.Cut(source, ">")
			h.articles++
			fmt.Fprintf(&h.Builder, `<Article Num="%d">%s`, h.articles, rest)
		}
	}
	return err
}
