LINT := $(CURDIR)/.tools/lint/bin

# As releases are built, so that vet, the tests and the native action share one compilation.
export CGO_ENABLED := 0

.PHONY: build demo test test-short test-faults test-image test-release bench lint

build:
	go build -o bin/plangate ./cmd/plangate

demo: build
	@scripts/demo

test:
	@scripts/test ./...

# Needs only Go. It leaves out whatever runs git, an engine or a server, and the long sweeps.
test-short:
	go test -short -vet=off ./...

# Every fault at every step, and the long tests. `make test` takes a sample of the sweeps that start engines.
test-faults:
	@scripts/test -timeout 90m $(addprefix ./pkg/internal/,app/bot app/review app/unlock run/lock test/e2e) -sweep-all

# Needs root, buildah and debootstrap.
test-image:
	@scripts/test -tags image -run TestImage ./pkg/internal/test/e2e

# Cross-compiles six targets.
test-release:
	scripts/tools release
	.tools/release/bin/goreleaser check
	.tools/release/bin/goreleaser release --snapshot --clean
	@scripts/test -count 1 -tags release -run TestSnapshot ./pkg/internal/test/e2e

bench:
	scripts/tools terraform
	scripts/tools test
	scripts/tools cache
	scripts/tools bench
	go test -run '^$$' -bench . -benchtime 1x -timeout 60m ./pkg/internal/test/e2e

lint:
	scripts/tools lint
	go vet -tags image,release ./...
	$(LINT)/golangci-lint run
	PATH="$(LINT):$$PATH" actionlint .github/workflows/*.yml examples/workflows/*.yml
	$(LINT)/shellcheck .ci/run native/install native/cache native/common $(filter-out scripts/record-hazards,$(wildcard scripts/*))
