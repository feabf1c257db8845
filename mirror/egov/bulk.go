package egov

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// Progress is told how many bytes of a zip have arrived. e-Gov never says how many will, and the
// count starts again with each attempt. It may be nil.
type Progress func(bytes int64)

// Download is the outcome of asking for a zip.
type Download struct {
	Bytes    int64
	Attempts int
	// NoDiff means that a day's zip was answered with Status 404 or 500, and there is no file. A
	// day without changes, a day not built yet and an outage all look like this: see UpdateCount.
	NoDiff bool
	Status int
}

// Probe checks, once, that the bulk download service answers.
func (c *Client) Probe(ctx context.Context) error {
	_, err := c.do(ctx, request{method: http.MethodHead, path: "/bulkdownload/", bulk: true, attempts: 1, read: func(resp *http.Response) error {
		if resp.StatusCode/100 != 2 {
			return c.statusError(resp)
		}
		return nil
	}})
	return err
}

// DownloadFull saves the zip of all laws at path. On failure no file is left there.
func (c *Client) DownloadFull(ctx context.Context, path string, progress Progress) (Download, error) {
	return c.download(ctx, "", path, progress)
}

// DownloadDay saves the zip of one day's changes at path. On failure no file is left there.
func (c *Client) DownloadDay(ctx context.Context, day law.Day, path string, progress Progress) (Download, error) {
	if _, err := law.ParseDay(string(day)); err != nil {
		return Download{}, err
	}
	return c.download(ctx, day, path, progress)
}

func (c *Client) download(ctx context.Context, day law.Day, path string, progress Progress) (Download, error) {
	section := "1"
	if day != "" {
		section = "3"
	}
	var d Download
	attempts, err := c.do(ctx, request{
		method: http.MethodGet, bulk: true, attempts: c.opts.BulkAttempts,
		path: site.WithQuery("/bulkdownload", "file_section", section, "update_date", day.Compact(), "only_xml_flag", "true"),
		read: func(resp *http.Response) (err error) {
			d = Download{Status: resp.StatusCode}
			switch {
			case d.Status == http.StatusOK:
				d.Bytes, err = c.saveZip(resp, path, progress)
			case day != "" && (d.Status == http.StatusNotFound || d.Status == http.StatusInternalServerError):
				d.NoDiff = true
			default:
				err = c.statusError(resp)
			}
			return err
		},
	})
	d.Attempts = attempts
	if durable.IsDiskFull(err) {
		err = fmt.Errorf("ディスクの空きが足りず、zip を保存できません（保存先は TMPDIR で変えられます）: %w", err)
	}
	return d, err
}

// saveZip does not fsync: the file is read once and removed.
func (c *Client) saveZip(resp *http.Response, path string, progress Progress) (size int64, err error) {
	f, err := os.Create(path)
	if err != nil {
		return 0, fmt.Errorf("zip の保存先を作れません: %w", err)
	}
	defer func() {
		if err = errors.Join(err, f.Close()); err != nil {
			_ = os.Remove(path)
		}
	}()
	if size, err = copyAtMost(&progressWriter{w: f, report: progress}, resp, c.opts.MaxArchiveBytes); err != nil {
		return 0, err
	}
	// With no Content-Length, only the directory at the end of a zip shows that all of it came.
	if _, err := OpenZip(f, size); errors.Is(err, ErrZipDirectory) {
		return 0, &Error{Kind: TooLarge, Bytes: size, Err: err}
	} else if err != nil {
		return 0, unusable("受け取った %d バイトは zip ではないか、途中で切れています", size)
	}
	return size, nil
}

type progressWriter struct {
	w       io.Writer
	report  Progress
	written int64
}

func (p *progressWriter) Write(b []byte) (int, error) {
	n, err := p.w.Write(b)
	p.written += int64(n)
	if p.report != nil {
		p.report(p.written)
	}
	return n, err
}
