// Command dist builds what a release consists of: for each system an archive and a Claude Desktop
// extension, and one file of checksums. It runs in the repository's root.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

const (
	program     = "houki-egov-mcp"
	mainPackage = "./cmd/" + program
)

// target is a system to build for.
type target struct{ os, arch string }

// executable returns the program's file name on the target.
func (t target) executable() string {
	if t.os == "windows" {
		return program + ".exe"
	}
	return program
}

// goTool runs the go command for the target, and returns its output.
func (t target) goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

// release is one run.
type release struct {
	version, dir string
	checksums    bytes.Buffer
}

func main() {
	r := &release{}
	flag.StringVar(&r.version, "version", "", "the version, such as v1.2.3")
	flag.StringVar(&r.dir, "out", "dist", "the folder to write to")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r *release) run(ctx context.Context, targets []string) error {
	if len(targets) == 0 {
		return errors.New("name the systems to build for, such as linux/amd64")
	}
	r.version = semantic(r.version)
	if err := os.MkdirAll(r.dir, 0o755); err != nil {
		return err
	}
	for _, name := range targets {
		system, arch, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("%q is not a system and an architecture, such as linux/amd64", name)
		}
		if err := r.build(ctx, target{system, arch}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return os.WriteFile(filepath.Join(r.dir, "checksums.txt"), r.checksums.Bytes(), 0o644)
}

func (r *release) build(ctx context.Context, t target) error {
	binary, err := r.compile(ctx, t)
	if err != nil {
		return err
	}
	licences, err := thirdPartyLicences(ctx, t)
	if err != nil {
		return err
	}
	files, err := manual(os.DirFS("."))
	if err != nil {
		return err
	}
	files = append(files, file{t.executable(), binary, executableMode}, file{"THIRD_PARTY_LICENSES.txt", licences, plainMode})
	return r.pack(t, files)
}

func (r *release) compile(ctx context.Context, t target) ([]byte, error) {
	dir, err := os.MkdirTemp("", "houki-egov-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, t.executable())
	if _, err := t.goTool(ctx, "build", "-trimpath", "-ldflags", "-s -w -X main.version="+r.version, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// pack writes a target's archive, which unpacks into one folder, and its extension, where Claude
// Desktop has a platform for it.
func (r *release) pack(t target, files []file) error {
	name := strings.Join([]string{program, r.version, t.os, t.arch}, "_")
	suffix, format := ".tar.gz", writeTarball
	if t.os == "windows" {
		suffix, format = ".zip", writeZip
	}
	if err := r.save(name+suffix, format, inFolder(name, files)); err != nil || platforms[t.os] == "" {
		return err
	}
	manifest, err := manifestFile(t, r.version)
	if err != nil {
		return err
	}
	return r.save(name+".mcpb", writeZip, append([]file{manifest}, files...))
}

func (r *release) save(name string, format func(io.Writer, []file) error, files []file) error {
	var packed bytes.Buffer
	if err := format(&packed, files); err != nil {
		return err
	}
	fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(packed.Bytes()), name)
	path := filepath.Join(r.dir, name)
	fmt.Printf("%s (%.1f MB)\n", path, float64(packed.Len())/1e6)
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
