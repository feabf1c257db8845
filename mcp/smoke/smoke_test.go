//go:build smoke

// Package smoke checks the client against the live e-Gov, in about fifteen requests. It runs only with
// `make smoke`. HOUKI_EGOV_BASE_URL points it at a proxy instead.
package smoke

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func realService() egov.Options {
	return egov.Options{BaseURL: cmp.Or(os.Getenv("HOUKI_EGOV_BASE_URL"), site.Origin), Version: "smoke"}
}

func live(t *testing.T) *mcptest.Rig {
	return mcptest.Live(t, egovtest.New(law.DayOf(time.Now())), func(o *egov.Options, c *source.Config) {
		*o = realService()
		c.Now, c.Cache = time.Now, cache.New(t.TempDir(), cache.Options{})
	})
}

func TestAPI(t *testing.T) {
	type (
		args = mcptest.Args
		want = mcptest.Want
	)
	const flag = "国旗及び国歌に関する法律"
	r := live(t)
	r.Call(t, "search_law", args{"keyword": flag}).Check(want{"results.*.law_id": "~411AC0000000127"})
	r.Call(t, "get_law", args{"law_name": flag, "article": "1"}).Check(want{"markdown": "~日章旗", "meta.source": "live"})
	r.Call(t, "get_law", args{"law_name": "労働基準法", "article": "115", "at": "2019-04-01"}).Check(want{"markdown": "~二年間"})
	r.Call(t, "get_law", args{"law_name": "労働基準法", "article": "1", "at": "2000-01-01"}).Check(want{"code": "INVALID_ARGUMENT"})
	r.Call(t, "get_law", args{"law_name": "999AC0000000999"}).Check(want{"code": "LAW_NOT_FOUND"})
	r.Call(t, "get_law_revisions", args{"law_name": flag}).Check(want{"revisions.*.law_revision_id": "~411AC0000000127_19990813"})
	r.Call(t, "get_attachment", args{"law_name": flag, "src": "H11HO127-001.jpg", "save": true}).Check(want{"saved.response_content_type": "~image/jpeg"})
	r.Call(t, "get_law_file", args{"law_name": flag, "file_type": "html", "save": true}).Check(want{"saved.law_revision_id": "~411AC0000000127_"})
}

func TestBulkService(t *testing.T) {
	client := egov.New(realService())
	if err := client.Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "day.zip")
	for back := 2; back < 14; back++ {
		day := law.DayOf(time.Now()).Add(-back)
		if download, err := client.DownloadDay(t.Context(), day, path, nil); err != nil {
			t.Fatal(err)
		} else if download.NoDiff {
			continue
		}
		archive, err := sync.OpenArchive(path)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = archive.Close() }()
		xml, err := archive.XML(archive.Rows[0].ID)
		if err == nil {
			_, err = law.Split(xml)
		}
		if err != nil || archive.Date != day {
			t.Errorf("the zip of %s reads as %s: %v", day, archive.Date, err)
		}
		return
	}
	t.Error("none of the last two weeks' days has a zip")
}
