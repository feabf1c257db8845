package mirror

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A writer that builds a mirror's first generation says how far it is in buildFile, for calls in any
// process. The file counts only while buildLock is held, so a killed writer leaves no false word.
const (
	buildFile = "building.json"
	buildLock = "building.lock"
)

// BuildingError is ErrNoMirror while the first generation is being downloaded or imported.
type BuildingError struct {
	// Bytes is how much of the full zip has arrived. e-Gov does not say how large it is.
	Bytes int64 `json:"bytes"`
	// Done of Total revisions are in. Total is 0 until the import begins.
	Done  int `json:"done"`
	Total int `json:"total"`
}

func (e *BuildingError) Error() string {
	switch {
	case e.Total > 0 && e.Done == e.Total:
		return fmt.Sprintf("最初のダウンロードと %d 版の取り込みが済み、検索索引を仕上げています", e.Total)
	case e.Total > 0:
		return fmt.Sprintf("最初のダウンロードが済み、取り込み中です（%d / %d 版、%d%%）", e.Done, e.Total, 100*e.Done/e.Total)
	}
	return fmt.Sprintf("最初のダウンロードを実行中です（約 %d MB のうち %.1f MB を受信）", FullZipBytes>>20, float64(e.Bytes)/(1<<20))
}

func (e *BuildingError) Unwrap() error { return ErrNoMirror }

// FullZipBytes is about the size of e-Gov's full zip.
const FullZipBytes = 290 << 20

// Announce tells readers how far the first generation is, until the writer is closed. It is only a
// courtesy, so it cannot fail.
func (w *Writer) Announce(progress BuildingError) {
	path := filepath.Join(string(w.Dir), buildFile)
	data, _ := json.Marshal(progress)                  //nolint:errchkjson // numbers always encode
	if os.WriteFile(path+".new", data, 0o644) == nil { //nolint:gosec // a server may run as another user
		_ = os.Rename(path+".new", path)
	}
	if w.announcing == nil {
		w.announcing = flock.New(filepath.Join(string(w.Dir), buildLock), flock.SetPermissions(0o644))
		_ = w.announcing.Lock() // readers hold it for an instant only
	}
}

func (w *Writer) endAnnouncing() {
	if w.announcing != nil {
		_ = w.announcing.Unlock()
	}
	for _, name := range []string{buildFile, buildFile + ".new", buildLock} {
		_ = os.Remove(filepath.Join(string(w.Dir), name))
	}
}

// building returns a *BuildingError if a writer is announcing its progress, or else nil.
func (d Dir) building() error {
	probe := flock.New(filepath.Join(string(d), buildLock), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if errors.Join(err, probe.Unlock()) != nil || free {
		return nil
	}
	progress := &BuildingError{}
	data, _ := os.ReadFile(filepath.Join(string(d), buildFile))
	_ = json.Unmarshal(data, progress) // without it, the download has only just begun
	return progress
}
