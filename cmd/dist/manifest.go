package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"regexp"
	"strings"
	"text/template"
)

//go:embed manifest.json.tmpl
var manifestTemplate string

// platforms are an extension's names for the systems. A manifest cannot name an architecture, so each
// has an extension of its own.
var platforms = map[string]string{"darwin": "darwin", "windows": "win32", "linux": "linux"}

// manifestFile returns what tells Claude Desktop how to start the program.
func manifestFile(t target, version string) (file, error) {
	var out bytes.Buffer
	values := struct{ Version, Executable, Platform string }{version, t.executable(), platforms[t.os]}
	err := template.Must(template.New("manifest").Parse(manifestTemplate)).Execute(&out, values)
	return file{"manifest.json", out.Bytes(), plainMode}, err
}

var (
	semanticVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	notInVersion    = regexp.MustCompile(`[^0-9A-Za-z]+`)
)

// semantic returns what git describes as a semantic version, which an extension must have. A commit
// that no tag precedes is a pre-release of 0.0.0.
func semantic(described string) string {
	version := strings.TrimPrefix(described, "v")
	if semanticVersion.MatchString(version) {
		return version
	}
	return "0.0.0-dev-" + cmp.Or(notInVersion.ReplaceAllString(described, "-"), "unknown")
}
