package mirror

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Format is the version of the on-disk format that this program writes.
const Format = 2

// The reasons for which a mirror cannot be read.
var (
	ErrNoMirror    = errors.New("ミラーがまだありません")
	ErrNewerFormat = errors.New("ミラーの形式がこのプログラムより新しい版です")
	ErrBadState    = errors.New("sync_state.json を読めません")
	ErrDamaged     = errors.New("ミラーが壊れています")
)

// BadDateError is a last_sync_date that is not a date.
type BadDateError struct{ Value string }

func (e *BadDateError) Error() string {
	return "同期の記録の日付を読めません: " + e.Value
}

// State is the content of sync_state.json. Renaming that file into place is the one commit point.
type State struct {
	Format int `json:"format"`
	Snapshot
	// Previous is what a rollback returns to.
	Previous *Snapshot `json:"previous,omitempty"`
}

// Snapshot is a generation with the record that describes it.
type Snapshot struct {
	Generation int `json:"generation"`
	Record
}

// Dir is a mirror's folder.
type Dir string

// StatePath returns the path of sync_state.json.
func (d Dir) StatePath() string { return filepath.Join(string(d), "sync_state.json") }

// GenerationPath returns the folder of a generation.
func (d Dir) GenerationPath(generation int) string {
	return filepath.Join(string(d), fmt.Sprintf("gen-%06d", generation))
}

// StorePath returns the bbolt file of a generation.
func (d Dir) StorePath(generation int) string {
	return filepath.Join(d.GenerationPath(generation), "mirror.db")
}

// IndexPath returns the search index folder of a generation.
func (d Dir) IndexPath(generation int) string {
	return filepath.Join(d.GenerationPath(generation), "index")
}

// ReadState reads sync_state.json. With a *BadDateError the rest of the state is still returned.
func (d Dir) ReadState() (State, error) {
	var state State
	data, err := os.ReadFile(d.StatePath())
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return state, ErrNoMirror
	} else if err != nil {
		return state, fmt.Errorf("ミラーを開けません: %w", err)
	}
	err = json.Unmarshal(data, &state)
	switch {
	case state.Format > Format:
		return State{}, fmt.Errorf("%w（形式 %d、このプログラムは %d まで）", ErrNewerFormat, state.Format, Format)
	case err != nil:
		return State{}, fmt.Errorf("%w: %w", ErrBadState, err)
	case state.Format < 1 || state.Generation < 1 || len(state.Fulls) == 0:
		return State{}, fmt.Errorf("%w: 形式の版、世代、全件の日付のどれかがありません", ErrBadState)
	}
	written := string(state.LastSyncDate)
	if instant, err := time.Parse(time.RFC3339, written); err == nil {
		state.LastSyncDate = law.DayOf(instant)
	} else if state.LastSyncDate, err = law.ParseDay(written); err != nil {
		return state, &BadDateError{Value: written}
	}
	return state, nil
}

func (d Dir) writeState(state State) error {
	state.Format = Format
	return durable.Write(d.StatePath(), func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetIndent("", "  ")
		return enc.Encode(state)
	})
}
