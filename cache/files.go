package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// Files is the folder in which attachments and law files are saved for the user. It is safe for
// concurrent use, by several processes too.
type Files struct {
	Dir string
	// MaxTotalBytes, unless 0, caps what is saved under a cap: the oldest such files are removed
	// to make room. Nothing else in the folder is ever counted or removed.
	MaxTotalBytes int64
}

// Saved is a file that has been written.
type Saved struct {
	Path  string // absolute
	Bytes int64
}

// Size writes a number of bytes for a person: 12.3 KB.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KB", n/(1<<10))
	case bytes < 1<<30:
		return fmt.Sprintf("%.1f MB", n/(1<<20))
	default:
		return fmt.Sprintf("%.2f GB", n/(1<<30))
	}
}

// TooLargeError is a file that was not saved because of its size.
type TooLargeError struct {
	Bytes, Limit int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("ファイルが上限の %d バイトを超えています（%d バイト）", e.Limit, e.Bytes)
}

// Save writes data to Dir/folder/name, with both names cleaned, replacing any file there in
// one step. Past egov.MaxFileBytes it writes nothing and returns a *TooLargeError.
func (f Files) Save(folder, name string, data []byte) (_ Saved, err error) {
	limit := int64(egov.MaxFileBytes)
	if f.MaxTotalBytes > 0 {
		limit = min(limit, f.MaxTotalBytes)
	}
	if size := int64(len(data)); size > limit {
		return Saved{}, &TooLargeError{Bytes: size, Limit: limit}
	}
	if f.Dir, err = filepath.Abs(f.Dir); err != nil {
		return Saved{}, err
	}
	file := savedFile{Folder: folder, Name: name}
	path, err := file.path(f.Dir)
	switch {
	case err != nil:
	case f.MaxTotalBytes > 0:
		err = f.saveWithinCap(file, path, data)
	default:
		err = writeFile(path, data)
	}
	if err != nil {
		return Saved{}, fmt.Errorf("ファイルを保存できません: %w", err)
	}
	return Saved{Path: path, Bytes: int64(len(data))}, nil
}

// path refuses a folder that is a link, which could lead anywhere. A file that is a link is safe:
// saving replaces the link itself.
func (s savedFile) path(dir string) (string, error) {
	folder := filepath.Join(dir, CleanName(s.Folder))
	if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s はフォルダではなく、ファイルかリンクです", folder)
	}
	return filepath.Join(folder, CleanName(s.Name)), nil
}

// maxNameBytes is under the 255 that file systems allow.
const maxNameBytes = 200

var (
	unsafeRunes = regexp.MustCompile(`[^A-Za-z0-9_.\-\p{Hiragana}\p{Katakana}\p{Han}ー]`)
	deviceNames = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|COM[0-9]|LPT[0-9])(\.|$)`)
)

// CleanName turns any string into one harmless path element, the same on every system.
func CleanName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = unsafeRunes.ReplaceAllString(name, "_")
	if len(name) > maxNameBytes {
		// The end is kept for the extension's sake.
		name = strings.ToValidUTF8(name[len(name)-maxNameBytes:], "")
	}
	// Windows drops trailing dots, and opens a device for a name such as NUL.pdf.
	name = strings.Trim(name, ".")
	switch {
	case name == "":
		return "file"
	case deviceNames.MatchString(name):
		return "_" + name
	}
	return name
}
