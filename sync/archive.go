// Package sync is the mirror's only writer: e-Gov's archives go in, and a new generation comes out.
package sync

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// ErrBadArchive marks a file that is not one of e-Gov's archives, or is damaged.
var ErrBadArchive = errors.New("e-Gov の法令アーカイブとして読めません")

// Archive is an open full or daily zip.
type Archive struct {
	Path string
	Full bool
	// Date is the last day whose changes it holds.
	Date law.Day
	Rows []Row
	// Notes are what the user should know: rows that name no revision, and a date that is inferred.
	Notes []string

	downloaded bool // it has come straight from e-Gov
	file       *os.File
	xml        map[law.RevisionID]*zip.File
}

const fullListName = "all_law_list.csv"

// dailyListName matches R080401.csv: the Reiwa year, the month and the day.
var dailyListName = regexp.MustCompile(`^r(\d\d)(\d{4})\.csv$`)

const reiwaOffset = 2018

// OpenArchive opens a zip and reads its list. Files may sit in any folder, as they do after an
// archive has been unpacked and zipped again.
func OpenArchive(name string) (*Archive, error) { return openArchive(name, false) }

func openArchive(name string, downloaded bool) (*Archive, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s を開けません: %w", name, err)
	}
	a := &Archive{Path: name, downloaded: downloaded, file: file, xml: map[law.RevisionID]*zip.File{}}
	if err := a.open(); err != nil {
		_ = a.Close()
		return nil, err
	}
	return a, nil
}

// Close releases the file.
func (a *Archive) Close() error { return a.file.Close() }

func (a *Archive) open() error {
	info, err := a.file.Stat()
	if err != nil {
		return fmt.Errorf("%s を開けません: %w", a.Path, err)
	}
	if info.IsDir() {
		return a.refusal(errors.New("フォルダーです。展開する前の zip を指定するか、zip にまとめ直してください"))
	}
	reader, err := egov.OpenZip(a.file, info.Size())
	switch {
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF):
		return a.refusal(errors.New("zip ではないか、途中で切れています"))
	case errors.Is(err, egov.ErrZipDirectory):
		return a.refusal(err)
	case err != nil:
		return fmt.Errorf("%s を開けません: %w", a.Path, err)
	}
	if err := a.read(reader.File); err != nil {
		return a.refusal(err)
	}
	return nil
}

func (a *Archive) refusal(why error) error {
	return fmt.Errorf("%s: %w: %w", a.Path, ErrBadArchive, why)
}

func baseName(f *zip.File) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(f.Name, `\`, "/")))
}

// sortEntries notes each revision's file, and returns the archive's one list.
func (a *Archive) sortEntries(files []*zip.File) (*zip.File, error) {
	var lists []*zip.File
	var unpacked uint64
	for _, f := range files {
		name := baseName(f)
		unpacked += min(f.UncompressedSize64, maxUnpackedBytes)
		if unpacked >= maxUnpackedBytes {
			return nil, errUnpacksHugely
		}
		stem, isXML := strings.CutSuffix(name, ".xml")
		if id, ok := law.ParseRevisionID(stem); ok && isXML {
			if twin := a.xml[id]; twin != nil && (twin.CRC32 != f.CRC32 || twin.UncompressedSize64 != f.UncompressedSize64) {
				return nil, fmt.Errorf("同じ版の XML が 2 つあり、中身が違います（%s、%s）。正しい方だけを入れてください", twin.Name, f.Name)
			}
			a.xml[id] = f
		} else if name == fullListName || dailyListName.MatchString(name) {
			lists = append(lists, f)
		}
	}
	if len(lists) != 1 {
		return nil, fmt.Errorf("法令の一覧（%s か R080401.csv の形の名前）が %d 個あります。1 個だけ入っている必要があります", fullListName, len(lists))
	}
	return lists[0], nil
}

func (a *Archive) read(files []*zip.File) error {
	listFile, err := a.sortEntries(files)
	if err != nil {
		return err
	}
	list, err := unpack(listFile, maxListBytes)
	if err != nil {
		return fmt.Errorf("%s: %w", listFile.Name, err)
	}
	if a.Rows, a.Notes, err = parseList(list); err != nil {
		return fmt.Errorf("%s: %w", listFile.Name, err)
	}
	if !slices.ContainsFunc(a.Rows, func(row Row) bool { return a.xml[row.ID] != nil }) {
		return errors.New("一覧にある法令の XML が 1 つも入っていません")
	}
	var listed int64
	for _, row := range a.Rows { // rows that name one file many times unpack it as often
		listed += a.size(row.ID)
		if listed >= maxUnpackedBytes {
			return errUnpacksHugely
		}
	}
	parts := dailyListName.FindStringSubmatch(baseName(listFile))
	switch unlisted, skipped := a.unlisted(), len(a.Notes); {
	case parts != nil && skipped > 0 && len(unlisted) <= maxSkippedRows:
		// These are the files of the skipped rows. Ignoring them would leave the old text in force, unremarked.
		for _, id := range unlisted {
			a.Rows = append(a.Rows, Row{ID: id, lost: true})
		}
	case len(unlisted) > 0:
		a.Notes = append(a.Notes, fmt.Sprintf("一覧に行のない XML が %d 個あります。これらは取り込みません", len(unlisted)))
	}
	if parts != nil {
		year, _ := strconv.Atoi(parts[1])
		a.Date, err = law.ParseDay(strconv.Itoa(reiwaOffset+year) + parts[2])
		return err
	}
	a.Full = true
	a.Date = a.stampedDate()
	return nil
}

func (a *Archive) unlisted() []law.RevisionID {
	unlisted := maps.Clone(a.xml)
	for _, row := range a.Rows {
		delete(unlisted, row.ID)
	}
	return slices.Sorted(maps.Keys(unlisted))
}

var errUnpacksHugely = fmt.Errorf("展開後の大きさが上限の %d GB を超えています", maxUnpackedBytes>>30)

// errTooLarge is an entry past its limit.
var errTooLarge = errors.New("大きすぎます")

// encryptedFlag is set on an entry with a password. The zip reader would take it for damage.
const encryptedFlag = 1

// unpack returns an entry's content. The zip reader checks it against its stated size and CRC.
func unpack(f *zip.File, limit uint64) (string, error) {
	if f.UncompressedSize64 > limit {
		return "", fmt.Errorf("%w（上限は %d MB）", errTooLarge, limit>>20)
	}
	if f.Flags&encryptedFlag != 0 {
		return "", errors.New("パスワードが掛かっています。展開して、パスワードなしの zip にまとめ直してください")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return "", fmt.Errorf("対応していない圧縮方式（%d 番）です。展開して、通常の方式（Deflate）の zip にまとめ直してください", f.Method)
	} else if err != nil {
		return "", fmt.Errorf("壊れています: %w", err)
	}
	defer func() { _ = r.Close() }()
	var content strings.Builder
	content.Grow(int(f.UncompressedSize64))
	if _, err := io.Copy(&content, r); err != nil {
		return "", fmt.Errorf("壊れています: %w", err)
	}
	return content.String(), nil
}

// size returns the bytes that XML would unpack.
func (a *Archive) size(id law.RevisionID) int64 {
	if f := a.xml[id]; f != nil && f.UncompressedSize64 <= law.MaxXMLBytes {
		return int64(f.UncompressedSize64)
	}
	return 0
}

// XML returns a revision's file. A file that is missing, empty or too large is law.ErrMalformed,
// which fails that revision alone. One that the zip cannot give back whole is ErrBadArchive.
func (a *Archive) XML(id law.RevisionID) (string, error) {
	f := a.xml[id]
	if f == nil {
		return "", fmt.Errorf("%w: 一覧にあるのに、zip に入っていません", law.ErrMalformed)
	}
	xml, err := unpack(f, law.MaxXMLBytes)
	switch {
	case errors.Is(err, errTooLarge):
		return "", fmt.Errorf("%w: %w", law.ErrMalformed, err)
	case err != nil:
		return "", a.refusal(fmt.Errorf("%s: %w", f.Name, err))
	case xml == "":
		return "", fmt.Errorf("%w: ファイルが空です", law.ErrMalformed)
	}
	return xml, nil
}
