package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/dump"
	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

func runDump(ctx context.Context, a *app) (err error) {
	began, path := a.Now(), a.args.value(flagDump)
	since, _ := a.since() // checkSince has passed it
	_, src := a.newServer()
	defer func() { err = errors.Join(err, src.Close()) }()
	session := src.Begin()
	defer session.End()

	a.logf("[dump] 施行中の条文を JSON Lines で書き出します\n  DB: %s", a.shownPath())
	var done dump.Summary
	err = a.writeDump(path, func(w io.Writer) (err error) {
		done, err = dump.Write(ctx, session, w, since)
		return err
	})
	if unknown, ok := errors.AsType[*dump.SinceError](err); ok {
		return unknownSince(unknown)
	}
	if err != nil {
		return err
	}
	if len(done.Unproven) > 0 {
		a.logf("[WARN] 次の %d 件の法令は、施行中の本文がミラーにないため含みません: %s", len(done.Unproven), strings.Join(done.Unproven, " "))
	}
	a.logf("  %s 時点: 法令 %d 件、条文 %d 件、削除 %d 件", done.Day, done.Laws, done.Provisions, done.Deletions)
	a.logf("  last_sync_date: %s（次の差分は --since %s）", done.DataDate, done.DataDate)
	a.logf("[完了] 全体 %s", duration(a.Now().Sub(began)))
	return nil
}

func unknownSince(e *dump.SinceError) error {
	const advice = "--since を付けずに全件を書き出してください"
	if e.Repaired {
		return errors.New("修復で同期の記録の一部が失われたため、何が変わったかわかりません。" + advice)
	}
	return fmt.Errorf("%s から何が変わったかは、このミラーではわかりません。前回の %s が表示した last_sync_date（%s 〜 %s）を指定するか、%s",
		e.Since, flagDump, e.First, e.Last, advice)
}

// writeDump streams to standard output, a pipe or a device. A file gets its name only once it is whole.
func (a *app) writeDump(path string, fill func(io.Writer) error) error {
	if path == standardStream {
		return buffered(a.Stdout, fill)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("%s を置くフォルダーがありません", path)
		}
		return durable.Write(path, fill)
	case err != nil:
		return err
	case info.IsDir() || info.Mode().IsRegular() && info.Size() > 0 && !isDump(path):
		return fmt.Errorf("%s はすでにあり、%s の出力ではないので上書きしません。別のファイル名を指定してください", path, flagDump)
	case info.Mode().IsRegular():
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		return durable.Write(target, fill)
	}
	stream, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(stream, fill), stream.Close())
}

func buffered(to io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(to, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// isDump reports whether a file begins as every line of a dump does.
func isDump(path string) bool {
	const opening = `{"id":"`
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head, _ := io.ReadAll(io.LimitReader(f, int64(len(opening))))
	return string(head) == opening
}
