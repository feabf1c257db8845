package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

// run runs a program with a home of its own, in front of the rig's stand-in, and returns all it wrote.
func run(t *testing.T, r *mcptest.Rig, home string, variables []string, program string, arguments ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, arguments...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HOUKI_EGOV_") })
	cmd.Env = append(cmd.Env, "HOME="+home, "USERPROFILE="+home, "XDG_CACHE_HOME=", "HOUKI_EGOV_BASE_URL="+r.EGov.URL)
	cmd.Env = append(cmd.Env, variables...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestTheBinary(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the program, and -short is set")
	}
	binary := filepath.Join(t.TempDir(), "houki-egov-mcp.exe") // only Windows minds the extension
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, root+"/cmd/houki-egov-mcp").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r := mcptest.Mirrored(t, egovtest.Sample())
	mirrored := "HOUKI_EGOV_DB_PATH=" + string(r.Source.Dir)

	t.Run("the TypeScript client calls every tool", func(t *testing.T) {
		const client = root + "/.ci/client"
		if _, err := os.Stat(client + "/node_modules"); err != nil && os.Getenv("HOUKI_EGOV_REQUIRE_CORPUS") == "" {
			t.Skip("needs: npm ci --prefix .ci/client")
		}
		output, err := run(t, r, t.TempDir(), []string{mirrored}, "node", client+"/check.mjs", binary)
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		for _, tool := range tools.All(r.Source) {
			if !strings.Contains(output, "ok "+tool.Name+"\n") {
				t.Errorf("%s was not called: %s", tool.Name, output)
			}
		}
	})

	t.Run("SPEC-EGOV-GET-LAW-FILE-016 SPEC-EGOV-GET-ATTACHMENT-020", func(t *testing.T) {
		home := t.TempDir()
		for variable, folder := range map[string]string{
			"HOUKI_EGOV_FILES_DIR=":                    ".cache/houki-egov-mcp/files",
			"XDG_CACHE_HOME=" + home + "/xdg":          "xdg/houki-egov-mcp/files",
			"HOUKI_EGOV_FILES_DIR=" + home + "/chosen": "chosen",
		} {
			output, err := run(t, r, home, []string{mirrored, variable}, binary, "--call", "get_law_file", "law_name="+current, "file_type=xml", "save=true")
			if _, missing := os.Stat(filepath.Join(home, folder, current, current+".xml")); err != nil || missing != nil {
				t.Errorf("%s: %v, %v: %s", variable, err, missing, output)
			}
		}
	})

	t.Run("SPEC-EGOV-CLI-STATUS-009 SPEC-EGOV-DB-SCHEMA-029", func(t *testing.T) {
		broken := misdated(t)
		variable := "HOUKI_EGOV_DB_PATH=" + string(broken.Source.Dir)
		output, err := run(t, broken, t.TempDir(), []string{variable}, binary, "--status")
		for _, part := range []string{"同期の記録の日付を読めません: 2026/05/08", "HOUKI_EGOV_DB_PATH=", string(broken.Source.Dir), "--bulk-download-everything"} {
			if err == nil || !strings.Contains(output, part) {
				t.Errorf("%v, and no %s in: %s", err, part, output)
			}
		}
	})

	t.Run("--prefetch", func(t *testing.T) {
		home := t.TempDir()
		output, err := run(t, r, home, nil, binary, "--prefetch", "星空保全法施行", "伝書鳩通信事業法")
		if err == nil || !strings.Contains(output, "候補: 星空保全法施行令") || !strings.Contains(output, "飛行郵便事業法（410AC0000000905）: 2 版") {
			t.Errorf("%v: %s", err, output)
		}
		output, err = run(t, r, home, nil, binary, "--offline", "--call", "get_law", "law_name=飛行郵便事業法", "article=1", "at=2019-01-01")
		if err != nil || !strings.Contains(output, "# 伝書鳩通信事業法 第1条") {
			t.Errorf("%v: %s", err, output)
		}
	})
}
