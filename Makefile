BINARY  := bin/houki-egov-mcp
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD   := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME ?= 20s

.PHONY: build install demo test race lint dist bench smoke fuzz docs clean

build:
	CGO_ENABLED=0 go build $(BUILD) -o $(BINARY) ./cmd/houki-egov-mcp

install:
	CGO_ENABLED=0 go install $(BUILD) ./cmd/houki-egov-mcp

# With READER=127.0.0.1:8080, it then serves the reader there until Ctrl-C.
demo: build
	go run ./cmd/demo $(if $(READER),-reader $(READER)) $(BINARY)

test:
	go test -timeout 60m ./...

race:
	go test -race -short -timeout 30m ./...

lint:
	golangci-lint run ./...
	go vet ./...

# An archive and a Claude Desktop extension for each of TARGETS, with checksums.
dist:
	rm -rf dist
	go run ./cmd/dist -version '$(VERSION)' $(TARGETS)

# PARTS chooses among the parts that docs/benchmarks.md lists.
bench: build
	go run ./cmd/bench -binary $(BINARY) $(PARTS)

# The only target that contacts the real e-Gov.
smoke:
	go test -tags smoke -count 1 -v ./mcp/smoke

fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=: read -r file name; do \
		go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$${name#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x || exit 1; \
	done

docs:
	go test ./mcp -run TestToolReference -update

clean:
	rm -rf bin dist
