package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// referenceHome is the folder of the reference mirror, which stays as imported.
const referenceHome = "reference"

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// fullArchive returns the developer's own archive, or else the reference archive.
func (b *bench) fullArchive(ctx context.Context) (string, error) {
	if b.own != "" {
		return b.own, nil
	}
	return b.archive(ctx, "full", "2026-03-31")
}

// archive packs a zip of the real laws, unless it is there already.
func (b *bench) archive(ctx context.Context, kind, day string) (string, error) {
	path := b.path(kind + "-" + day + ".zip")
	if exists(path) {
		return path, nil
	}
	if out, err := exec.CommandContext(ctx, "python3", filepath.Join(b.shared, "corpus", "make-archive"), kind, day, path).CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("%w: %s", err, out), os.RemoveAll(path))
	}
	return path, nil
}

// peerRow has the fields of every line that a peer prints.
type peerRow struct {
	Seconds float64 `json:"seconds"`
	Bytes   int64   `json:"bytes"`
	MS      float64 `json:"ms"`
	Total   int     `json:"total"`
	MeanMS  float64 `json:"mean_ms"`
	HitAt10 float64 `json:"hit_at_10"`
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// runPeer runs one of a peer's commands. Alone, it returns that many empty rows.
func (b *bench) runPeer(ctx context.Context, peer string, rows int, args ...string) ([]peerRow, error) {
	parsed := make([]peerRow, rows)
	if b.alone {
		return parsed, nil
	}
	cmd := exec.CommandContext(ctx, "python3", append([]string{b.script(peer)}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	decoder := json.NewDecoder(bytes.NewReader(out))
	for i := 0; i < rows && err == nil; i++ {
		err = decoder.Decode(&parsed[i])
	}
	return parsed, err
}

func diskUse(dir string) (total int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}

// download mirrors an archive, served from loopback, into an empty home.
func (b *bench) download(ctx context.Context, home, archive string) (outcome, int64, error) {
	world := egovtest.New(law.DayOf(time.Now()))
	world.ServeFull(archive)
	egov, err := world.Start()
	if err = errors.Join(err, os.RemoveAll(b.path(home))); err != nil {
		return outcome{}, 0, err
	}
	defer egov.Close()
	done, err := b.execute(ctx, home, []string{"HOUKI_EGOV_BASE_URL=" + egov.URL}, "--bulk-download-everything")
	if err == nil && bytes.Contains(done.log, []byte("件 failed")) {
		err = errors.New("some revisions were not taken in")
	}
	if err != nil {
		return done, 0, err
	}
	size, err := diskUse(b.path(home))
	return done, size, err
}

func (b *bench) importing(ctx context.Context) error {
	archive, err := b.fullArchive(ctx)
	if err != nil {
		return err
	}
	ours, size, err := b.download(ctx, referenceHome, archive)
	if err != nil {
		return err
	}
	b.imported = ours.took
	if !b.alone {
		if err := os.RemoveAll(b.path("baseline.db")); err != nil {
			return err
		}
	}
	theirs, err := b.runPeer(ctx, baseline, 1, "ingest", archive, b.path("baseline.db"))
	if err != nil {
		return err
	}
	header("Full import", "Ours", "Baseline", "Ratio")
	row("Time", span(ours.took), span(seconds(theirs[0].Seconds)), ratio(seconds(theirs[0].Seconds), ours.took))
	row("Disk", megabytes(size), megabytes(theirs[0].Bytes), ratio(theirs[0].Bytes, size))
	row("Peak Go heap", megabytes(ours.heap), "", "")
	fmt.Println()
	return nil
}

// prepare imports the reference archive on both sides, unless an earlier part or run has.
func (b *bench) prepare(ctx context.Context) error {
	if exists(b.path(referenceHome)) && (b.alone || exists(b.path("baseline.db"))) {
		return nil
	}
	return b.importing(ctx)
}

// step is a command to time, on the mirror in a home.
type step struct {
	name, home string
	args       []string
}

// dailySteps takes a mirror of the reference archive through its next days.
func (b *bench) dailySteps(ctx context.Context, home string) ([]step, error) {
	if b.own != "" {
		fmt.Print("Left out: the daily zip, which follows the reference archive only.\n\n")
		return nil, nil
	}
	daily, err := b.archive(ctx, "day", "2026-04-01")
	return []step{
		{"`--import` of the 2026-04-01 daily zip", home, []string{"--import", daily}},
		{"The same day again", home, []string{"--import", daily}},
		{"A day without changes", home, []string{"--import", "--no-changes-on", "2026-04-02"}},
	}, err
}

// upkeep times what keeps a mirror current, on a copy made from a bundle.
func (b *bench) upkeep(ctx context.Context) error {
	const home = "replica"
	dailySteps, err := b.dailySteps(ctx, home)
	if err = errors.Join(err, b.prepare(ctx), os.RemoveAll(b.path(home)), os.RemoveAll(b.path("bundle"))); err != nil {
		return err
	}
	header("Command", "Time", "Of a full import", "Peak Go heap")
	steps := []step{
		{"`--status`", referenceHome, []string{"--status"}},
		{"`--check`", referenceHome, []string{"--check"}},
		{"`--dump`", referenceHome, []string{"--dump", os.DevNull}},
		{"`--export`", referenceHome, []string{"--export", b.path("bundle")}},
		{"`--import` of that bundle", home, []string{"--import", b.path("bundle")}},
	}
	for _, step := range append(steps, dailySteps...) {
		done, err := b.execute(ctx, step.home, nil, step.args...)
		if err != nil {
			return err
		}
		row(step.name, span(done.took), ratio(done.took, b.imported), megabytes(done.heap))
	}
	size, err := diskUse(b.path("bundle"))
	fmt.Printf("\nThe bundle has %s.\n", megabytes(size))
	return errors.Join(err, os.RemoveAll(b.path(home)))
}
