package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const licencesPreface = `houki-egov-mcp includes the following software, unmodified. The source of each module is at the
address that is its name, and "go mod download NAME@VERSION" fetches the exact version.
`

// thirdPartyLicences returns the licences and notices of Go and of every module that the program links
// on a target.
func thirdPartyLicences(ctx context.Context, t target) ([]byte, error) {
	root, err := t.goTool(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	own, err := os.ReadFile(filepath.Join(root, "LICENSE"))
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString(licencesPreface)
	addSection(out, "The Go runtime and standard library", own)

	listed, err := t.goTool(ctx, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(listed, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		if err := addModule(out, module, os.DirFS(dir)); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_][\w.-]+|\.txt|\.md)?$`)

// addModule adds a module's licence files, with those of the code that it carries in its folders. A
// module that has none must not be shipped.
func addModule(out *bytes.Buffer, module string, source fs.FS) error {
	before := out.Len()
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !licenceName.MatchString(entry.Name()) || strings.HasSuffix(name, ".go") {
			return err
		}
		text, err := fs.ReadFile(source, name)
		addSection(out, module+": "+name, text)
		return err
	})
	if err == nil && out.Len() == before {
		return fmt.Errorf("%s has no licence file", module)
	}
	return err
}

func addSection(out *bytes.Buffer, title string, text []byte) {
	rule := strings.Repeat("=", 80)
	fmt.Fprintf(out, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, bytes.TrimRight(text, "\r\n"))
}
