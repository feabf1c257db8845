package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"
)

// file is an entry of an archive.
type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

const (
	plainMode      fs.FileMode = 0o644
	executableMode fs.FileMode = 0o755
)

// packedAt is the time of every entry, so that the same source gives the same checksums.
var packedAt = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

// manual returns the pages that travel with the program, for those who cannot look them up.
func manual(repository fs.FS) (files []file, err error) {
	for _, root := range []string{"LICENSE", "NOTICE.md", "README.md", "README.ja.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs"} {
		err := fs.WalkDir(repository, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(repository, name)
			files = append(files, file{name, content, plainMode})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func inFolder(folder string, files []file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = path.Join(folder, files[i].name)
	}
	return files
}

func writeTarball(w io.Writer, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: int64(f.mode), ModTime: packedAt}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
