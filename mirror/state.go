package mirror

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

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

// IsDamage reports whether an error is damage to the mirror's files, which is what a repair is for.
func IsDamage(err error) bool { return errors.Is(err, ErrDamaged) || errors.Is(err, ErrBadState) }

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
	// RolledBackAt is when the last rollback was, in UTC. A daemon waits for the next scheduled time after it.
	RolledBackAt string `json:"rolled_back_at,omitempty"`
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

// ReadState reads sync_state.json. A file that is not as it was written is ErrBadState. If only its
// last_sync_date is no date, the error is a *BadDateError and the rest of the state is still returned.
func (d Dir) ReadState() (State, error) {
	data, err := os.ReadFile(d.StatePath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return State{}, ErrNoMirror
	case err != nil:
		return State{}, fmt.Errorf("ミラーを開けません: %w", err)
	case len(data) == 0 && len(d.generations()) == 0:
		return State{}, ErrNoMirror
	case len(data) == 0:
		return State{}, fmt.Errorf("%w: ファイルが空です", ErrBadState)
	}
	var state State
	var written members
	err = cmp.Or(json.Unmarshal(data, &state), json.Unmarshal(data, &written))
	switch {
	case state.Format > Format:
		return State{}, fmt.Errorf("%w（形式 %d、このプログラムは %d まで）", ErrNewerFormat, state.Format, Format)
	case err != nil:
		return State{}, fmt.Errorf("%w: %w", ErrBadState, err)
	case state.Format < 1 || state.Generation < 1 || len(state.Fulls) == 0:
		return State{}, fmt.Errorf("%w: 形式の版、世代、全件の日付のどれかがありません", ErrBadState)
	}
	badDate := state.readDate()
	if fault := d.stateFault(state, written); fault != "" {
		return State{}, fmt.Errorf("%w: %s", ErrBadState, fault)
	}
	return state, badDate
}

// readDate reduces last_sync_date, which may be an instant, to a day. One that is no date is derived again.
func (s *State) readDate() (err error) {
	written := string(s.LastSyncDate)
	if instant, err := time.Parse(time.RFC3339, written); err == nil {
		s.LastSyncDate = law.DayOf(instant)
		return nil
	}
	if s.LastSyncDate, err = law.ParseDay(written); err != nil {
		s.LastSyncDate = s.reach(s.NewestFull())
		return &BadDateError{Value: written}
	}
	return nil
}

// stateFault says why a state that parses cannot be believed, or returns "".
func (d Dir) stateFault(state State, written members) string {
	written["last_sync_date"] = json.RawMessage(`"` + state.LastSyncDate + `"`)
	if !written.intact(state.Format) {
		return "内容がチェックサムと合いません"
	}
	// Its generation is missing and another could stand in, as when an old copy of the file is put back.
	_, err := os.Stat(d.GenerationPath(state.Generation))
	if errors.Is(err, fs.ErrNotExist) && d.hasSealedBeyond(State{Previous: state.Previous}) {
		return fmt.Sprintf("世代 %d を指していますが、あるのは別の世代です", state.Generation)
	}
	if written[checksumField] == nil {
		return d.contradiction(state)
	}
	return ""
}

// contradiction stands in for the checksum that a format-1 state lacks. It compares the facts that
// the state and its generation's seal hold twice.
func (d Dir) contradiction(state State) string {
	if state.LastSyncDate != state.reach(state.NewestFull()) {
		return "last_sync_date が取り込みの記録と合いません"
	}
	if previous := state.Previous; previous != nil {
		if previous.Generation == state.Generation || previous.Generation > state.Generation && d.hasSealedBeyond(state) {
			return "世代の番号が合いません"
		}
	}
	sealed, err := d.readSeal(state.Generation)
	if err != nil {
		return "" // damage to the seal is the generation's
	}
	lacks := func(full law.Day) bool { return !slices.Contains(state.Fulls, full) }
	if state.LastSyncDate < sealed.Record.LastSyncDate || slices.ContainsFunc(sealed.Record.Fulls, lacks) {
		return "取り込みの記録が seal.json と合いません"
	}
	return ""
}

func (d Dir) writeState(state State) error {
	state.Format = Format
	return writeChecksummed(d.StatePath(), state)
}
