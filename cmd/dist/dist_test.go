package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

var built = flag.String("dist", "", "the absolute path of a folder that make dist has filled")

func TestTheBuiltFilesAnswerOverMCP(t *testing.T) {
	if *built == "" {
		t.Skip("needs -dist, after make dist and npm ci --prefix .ci/client")
	}
	laws := filepath.Join(t.TempDir(), "all_xml.zip")
	world := egovtest.New("2026-03-10", egovtest.Revision{LawID: "502AC0000000901", Title: "凧揚げ法", Enforced: "2020-04-01", Text: "第一条 凧は、広場で揚げる。"})
	if err := world.Full(world.Built()).WriteFile(laws); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "node", "../../.ci/client/dist.mjs", *built, laws, "凧揚げ法", "1", "広場で揚げる").CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnExtensionStartsItsOwnExecutable(t *testing.T) {
	for _, c := range []struct {
		target                        target
		archive, executable, platform string
	}{
		{target{"windows", "arm64"}, "houki-egov-mcp_1.2.3_windows_arm64.zip", "houki-egov-mcp.exe", "win32"},
		{target{"darwin", "amd64"}, "houki-egov-mcp_1.2.3_darwin_amd64.tar.gz", "houki-egov-mcp", "darwin"},
	} {
		r := &release{version: "1.2.3", dir: t.TempDir()}
		if err := r.pack(c.target, []file{{c.target.executable(), []byte("program"), executableMode}}); err != nil {
			t.Fatal(err)
		}
		sums := strings.Fields(r.checksums.String())
		if len(sums) != 4 || sums[1] != c.archive {
			t.Fatalf("checksums %q", sums)
		}
		extension, err := zip.OpenReader(filepath.Join(r.dir, sums[3]))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = extension.Close() })
		var manifest struct {
			Server struct {
				Config struct{ Command string } `json:"mcp_config"`
			}
			Compatibility struct{ Platforms []string }
		}
		data, _ := fs.ReadFile(extension, "manifest.json")
		if err := json.Unmarshal(data, &manifest); err != nil {
			t.Fatal(err)
		}
		if manifest.Server.Config.Command != "${__dirname}/"+c.executable || !slices.Equal(manifest.Compatibility.Platforms, []string{c.platform}) {
			t.Errorf("manifest %s", data)
		}
		if info, err := fs.Stat(extension, c.executable); err != nil || info.Mode() != executableMode {
			t.Errorf("%s is %v: %v", c.executable, info, err)
		}
	}
}

func TestSemantic(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-4-gabc1234-dirty": "1.2.3-4-gabc1234-dirty",
		"0123456": "0.0.0-dev-0123456", "release/1": "0.0.0-dev-release-1", "": "0.0.0-dev-unknown",
	} {
		if got := semantic(described); got != want {
			t.Errorf("semantic(%q) = %q, want %q", described, got, want)
		}
	}
}

func TestEveryLicenceFileOfAModuleIsShipped(t *testing.T) {
	source := fstest.MapFS{"license_test.go": {Data: []byte("code")}}
	var out bytes.Buffer
	if err := addModule(&out, "example.com/m@v1.0.0", source); err == nil {
		t.Errorf("a module without a licence gave %s", &out)
	}
	names := []string{"License.txt", "LICENSE-MIT", "NOTICE", "COPYING", "list/LICENSE_list"}
	for _, name := range names {
		source[name] = &fstest.MapFile{Data: []byte("terms of " + name)}
	}
	if err := addModule(&out, "example.com/m@v1.0.0", source); err != nil || strings.Count(out.String(), "terms of ") != len(names) {
		t.Errorf("%v: %s", err, &out)
	}
}
