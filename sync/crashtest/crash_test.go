//go:build unix

package crashtest

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// interrupt sends the signal to that many writers, each at a random point of its run, and passes
// verify the output and exit code of each.
func (r *rig) interrupt(signal syscall.Signal, times int, verify func(out string, code int)) {
	random := rand.New(rand.NewPCG(1, uint64(signal)))
	takes := make([]time.Duration, len(writers)) // follows the machine's load, so that the end of a run is hit too
	for stopped := 0; stopped < times && !r.Failed(); {
		r.amend()
		n := random.IntN(len(writers))
		args, after := writers[n](r), time.Duration(random.Float64()*1.1*float64(takes[n]))
		if takes[n] == 0 {
			after = hung
		}
		began := time.Now()
		out, code := r.finish(r.command(binary, args...), signal, after)
		if code == 0 {
			takes[n] = time.Since(began)
			r.published.Store(int64(r.edition))
			continue
		}
		stopped++
		takes[n] += takes[n] / 20
		verify(out, code)
		r.wantSound(fmt.Sprint(args, after, "\n", out))
	}
}

func TestKilledWritersNeverShowInAnswers(t *testing.T) {
	kills := 200
	if testing.Short() {
		kills = 15
	}
	r := newRig(t, t.TempDir())
	r.serve()
	midWrite := 0
	r.interrupt(syscall.SIGKILL, kills, func(out string, code int) {
		if code != -1 {
			t.Fatalf("exit %d\n%s", code, out)
		}
		state, err := r.dir.ReadState()
		noError(t, err)
		if _, err := os.Stat(r.dir.GenerationPath(state.Generation + 1)); err == nil {
			midWrite++
		}
		if left := append(r.glob(string(r.dir), "*"), r.glob(r.temp, "*")...); len(left) > 10 {
			t.Fatalf("leftovers pile up: %v", left)
		}
	})
	if t.Logf("%d of %d kills left an unpublished generation; %d editions", midWrite, kills, r.edition); midWrite < kills/20 {
		t.Error("too few kills came while a generation was being written")
	}
	r.wantRecovery()
}

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	times := 20
	if testing.Short() {
		times = 5
	}
	r := newRig(t, t.TempDir())
	r.serve()
	r.interrupt(syscall.SIGINT, times, func(out string, code int) {
		if code == -1 && out == "" { // before the program had begun
			return
		}
		state, err := r.dir.ReadState()
		noError(t, err)
		if code != 1 || !strings.Contains(out, "中断しました") {
			t.Fatalf("exit %d\n%s", code, out)
		}
		if _, err := os.Stat(r.dir.GenerationPath(state.Generation + 1)); err == nil || len(r.glob(r.temp, "*")) > 0 {
			t.Fatalf("left behind: %s %v\n%s", r.files(), r.glob(r.temp, "*"), out)
		}
	})
	r.wantRecovery()
}

// starve runs each writer with more and more room until it succeeds. Until then, it must change nothing.
func (r *rig) starve(stepKB int, message string, withRoom func(kb int, args []string) *exec.Cmd) {
	tried := writers
	if testing.Short() {
		tried, stepKB = writers[2:3], 4*stepKB
	}
	for n, writer := range tried {
		r.amend()
		args := writer(r)
		for kb := n * stepKB / len(tried); ; kb += stepKB {
			before, err := r.dir.ReadState()
			noError(r.T, err)
			out, code := r.finish(withRoom(kb, args), syscall.SIGQUIT, hung)
			if r.wantSound(out); code == 0 && kb >= stepKB {
				break
			}
			after, err := r.dir.ReadState()
			_, missing := os.Stat(r.dir.GenerationPath(before.Generation + 1))
			if code != 1 || !strings.Contains(out, message) || err != nil || after.Generation != before.Generation || missing == nil || kb > 8<<10 {
				r.Fatalf("%v with %d KB: exit %d\n%s\n%s", args, kb, code, out, r.files())
			}
		}
		r.published.Store(int64(r.edition))
	}
}

// mountDisk returns a small file system of the test's own.
func mountDisk(t *testing.T) string {
	dir := t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=32m,mode=755", "tmpfs", dir).CombinedOutput(); err != nil {
		t.Skipf("needs the right to mount a tmpfs: %v: %s", err, out)
	}
	t.Cleanup(func() { noError(t, exec.Command("umount", dir).Run()) })
	return dir
}

func TestFullDisk(t *testing.T) {
	r := newRig(t, mountDisk(t))
	r.serve()
	ballast := filepath.Join(r.home, "ballast")
	r.starve(100, "ディスクの空きが足りません", func(kb int, args []string) *exec.Cmd {
		f, err := os.OpenFile(ballast, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		noError(t, err)
		for block := make([]byte, 64<<10); err == nil; {
			_, err = f.Write(block)
		}
		info, err := f.Stat()
		noError(t, err)
		noError(t, f.Truncate(info.Size()-int64(kb)<<10))
		noError(t, f.Close())
		return r.command(binary, args...)
	})
	noError(t, os.Remove(ballast))
	r.wantRecovery()
}

// A limit on the size of files fails writes much as a full disk does, and takes no privilege.
func TestFileSizeLimit(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.serve()
	r.starve(400, "[ERROR]", func(kb int, args []string) *exec.Cmd {
		return r.command("/bin/sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, 2*kb), "sh", binary}, args...)...)
	})
	r.wantRecovery()
}

func TestDamagedInputChangesNothing(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.serve()
	r.amend()
	before := r.files()
	for _, path := range []string{r.dailyZip(), r.fullZip(), r.bundle()} {
		whole, err := os.ReadFile(path)
		noError(t, err)
		flipped := []byte(string(whole))
		for i := range 200 { // more than a zip's entry header, not all of which is checked
			flipped[len(whole)/2+i] ^= 0x55
		}
		for _, damaged := range [][]byte{whole[:10], whole[:len(whole)/2], whole[:len(whole)-1], flipped} {
			noError(t, os.WriteFile(path, damaged, 0o644))
			if out, code := r.run("--import", path); code != 1 || !strings.Contains(out, "として読めません") || r.files() != before {
				t.Fatalf("%s with %d of %d bytes: exit %d\n%s\n%s", path, len(damaged), len(whole), code, out, r.files())
			}
		}
	}
	r.wantRecovery()
}

func TestMirrorThatCannotBeWrittenServes(t *testing.T) {
	chmod := func(t *testing.T, root string, change func(fs.FileMode) fs.FileMode) {
		noError(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			return os.Chmod(path, change(info.Mode()))
		}))
	}
	for name, protect := range map[string]func(*testing.T) *rig{
		"read-only media": func(t *testing.T) *rig {
			r := newRig(t, mountDisk(t))
			noError(t, exec.Command("mount", "-o", "remount,ro", r.home).Run())
			return r
		},
		"another user's": func(t *testing.T) *rig {
			defer syscall.Umask(syscall.Umask(0o022))
			r := newRig(t, t.TempDir())
			if os.Getuid() == 0 {
				r.user = &syscall.Credential{Uid: 65534, Gid: 65534}
				return r
			}
			chmod(t, r.home, func(mode fs.FileMode) fs.FileMode { return mode &^ 0o222 })
			t.Cleanup(func() { chmod(t, r.home, func(mode fs.FileMode) fs.FileMode { return mode | 0o200 }) })
			return r
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := protect(t)
			noError(t, os.Chmod(filepath.Dir(r.home), 0o755))
			noError(t, os.Chmod(r.inbox, 0o777))
			r.serve()
			r.mustRun("--status")
			r.mustRun("--check")
			r.mustRun("--export", filepath.Join(r.inbox, "laws.bundle"))
			if out, code := r.run("--import", r.dailyZip()); code != 1 || !strings.Contains(out, "ミラーに書き込めません") {
				t.Errorf("import: exit %d\n%s", code, out)
			}
		})
	}
}

func TestCheckNamesTheRepairAndRollbackUndoes(t *testing.T) {
	r := newRig(t, t.TempDir())
	text := func() string { return r.mustRun("--offline", "--call", "search_fulltext", "keyword=光度") }
	noError(t, os.RemoveAll(r.dir.IndexPath(1)))
	if out, code := r.run("--check"); code != 1 || !strings.Contains(out, "検索索引が壊れています") || !strings.Contains(out, "--repair") {
		t.Fatalf("exit %d\n%s", code, out)
	}
	r.mustRun("--repair")
	r.mustRun("--check")
	r.amend()
	r.mustRun("--sync")
	for _, want := range []string{"ED1", "ED2"} {
		if r.mustRun("--rollback"); strings.Count(text(), want) < laws {
			t.Fatalf("want %s: %s", want, text())
		}
	}
}
