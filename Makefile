LINTER_VERSION := 2.12.2
PLAYWRIGHT_VERSION := 1.64.1
AXE_VERSION := 4.14.1
SDKS := @segment/analytics-node@3.1.0 sa-sdk-node@1.2.6 sa-sdk-javascript@1.27.11
MAILPIT_VERSION := 1.30.1
DUCKDB_VERSION := 1.5.1
KVROCKS_VERSION := 2.14

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

TOOLS := .tools
LINTER := $(TOOLS)/golangci-lint-$(LINTER_VERSION)/bin/golangci-lint
MAILPIT := $(TOOLS)/mailpit-$(MAILPIT_VERSION)/bin/mailpit
DUCKDB := $(TOOLS)/duckdb-$(DUCKDB_VERSION)/bin/duckdb
KVROCKS := $(TOOLS)/kvrocks/bin/kvrocks
PLAYWRIGHT := $(TOOLS)/node_modules/playwright-core
AXE := $(TOOLS)/node_modules/axe-core
WITH_BROWSER = PLAYWRIGHT_NODEJS_PATH="$$(command -v node)" PLAYWRIGHT_CLI_PATH="$$PWD/$(PLAYWRIGHT)/cli.js"
INSTALL_DUCKDB = -test -x $(DUCKDB) || { command -v micromamba && micromamba create -y -q -p "$$PWD/$(DUCKDB:/bin/duckdb=)" --override-channels -c conda-forge duckdb-cli=$(DUCKDB_VERSION); }
INSTALL_KVROCKS = -test -x $(KVROCKS) || { command -v micromamba && micromamba create -y -q -p "$$PWD/$(KVROCKS:/bin/kvrocks=)" --override-channels -c conda-forge kvrocks=$(KVROCKS_VERSION); }

# Property tests are seeded; RAPID_SEED=0 draws a new seed.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= 1

# Without the checkout's path in what Go compiles, every clone and worktree can use the same build cache.
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath
# The linter's cache holds findings under the full paths at which it saw them. In a checkout elsewhere, or one that
# has moved, the exclusions of .golangci.yml would not match those, so each path has a cache of its own.
export GOLANGCI_LINT_CACHE := $(CURDIR)/$(TOOLS)/lint-cache$(CURDIR)

MAKEFLAGS += --no-print-directory
.PHONY: test test-servers test-sources soak lint api generate catalog build dist bench screenshots programs modules
.PHONY: test-plain test-race test-web compile

# The installs wait on the network and compiling on the processor, so they overlap. The checks take turns:
# each keeps two cores busy, and side by side they cost a tenth more and starve the browser.
test:
	$(MAKE) -j3 programs compile $(LINTER)
	$(MAKE) -j2 test-race test-web lint
	$(MAKE) test-plain

# SLOWEST starts first, so that no core is left idle at the end.
SLOWEST := service/internal/model service e2e/cli
# Many tests wait for a server or a retry, so more of them run at once than there are cores. Lint runs go vet.
# Their heaps are small, so by default Go would collect them too often.
GO_TEST := GOGC=400 go test -count=1 -vet=off -timeout 20m -parallel 4

test-plain: programs
	$(WITH_BROWSER) $(GO_TEST) ./e2e/browser
	$(GO_TEST) $(SLOWEST:%=./%) $$(go list ./... | grep -vx -e rollcall/e2e/browser -e rollcall/e2e/fault -e rollcall/web)

# Hashing a password and parsing a page share no memory, and under the detector are slow.
UNWATCHED := golang.org/x/crypto/blowfish golang.org/x/net/html github.com/andybalholm/cascadia
GO_TEST_RACE := $(GO_TEST) -race $(UNWATCHED:%=-gcflags=%=-race=false)
test-race: programs
	$(GO_TEST_RACE) ./e2e/fault

# The race detector takes the files of web that start a goroutine, wait for one, or upload. The others make one request
# at a time, and it would only make them four times as slow.
CONCURRENT = "^($$(grep -ho '^func Test\w*' $$(grep -lE 'go func|\.Go\b|Await\b|\.upload\b' web/*_test.go) | cut -c6- | paste -sd '|' -))\$$"
test-web: programs
	$(GO_TEST_RACE) -run $(CONCURRENT) ./web
	$(GO_TEST) -skip $(CONCURRENT) ./web

# Fills Go's cache, or the tests and lint would each compile the same packages at the same time.
compile: modules
	go list -export -deps -test ./... >/dev/null

# SERVERS is paths of server programs. The default is Redis 8, Valkey and Kvrocks from conda-forge.
test-servers: test-sources
	bash scripts/test-servers $(SERVERS)

# The tests with the build tag servers need a large install, or take long.
test-sources:
	bash scripts/install-programs redis sql
	$(INSTALL_DUCKDB)
	$(INSTALL_KVROCKS)
	PATH="$$PWD/$(dir $(DUCKDB)):$$PATH:$$PWD/$(dir $(KVROCKS))" bash scripts/test-sources

# SOAK is how long the Cluster, of three masters and three replicas, is kept busy.
SOAK ?= 10m
soak:
	bash scripts/install-programs redis
	go test -count=1 -v -timeout 0 -run '^TestAClusterIsReshardedAndFailsOver$$' ./e2e/fault -soak $(SOAK)

lint: $(LINTER)
	go tool templ generate -check
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "Run gofmt -w on:" $$files >&2; exit 1; }
	go run ./scripts/checklayers
	go vet -tags servers ./...
	go run ./scripts/checkapi
	$(LINTER) run --allow-parallel-runners ./...

# Lists the exported names under service/ anew. Run it only at a release: lint holds the code to this listing.
api:
	go run ./scripts/checkapi -write

generate:
	go tool templ generate

# Lists new messages in the catalogs of locale/, and says which lack a translation.
catalog:
	go run ./scripts/catalog

build:
	go build -o rollcall .

dist:
	bash scripts/dist $(PLATFORMS)

# Where DuckDB or Kvrocks cannot be installed and is not on PATH, the benchmark says that it leaves those rows out.
bench:
	bash scripts/install-programs redis
	$(INSTALL_DUCKDB)
	$(INSTALL_KVROCKS)
	go run ./e2e/bench $$(test -x $(DUCKDB) && echo -duckdb $(DUCKDB)) $$(test -x $(KVROCKS) && echo -kvrocks $(KVROCKS)) $(BENCH_FLAGS)

# Draws the pictures of the docs again. PAGES=DIR also puts every page there, in both themes and widths,
# and PAGES_LANG=zh-CN in that language.
screenshots: programs
	$(WITH_BROWSER) go test -count=1 -run 'TestJob|TestEveryPage' ./e2e/browser -args -pictures "$$PWD/docs/pictures" -pages "$(abspath $(PAGES))" -lang "$(PAGES_LANG)"

programs: $(MAILPIT)
	bash scripts/install-programs redis browser race xlsx
	@grep -qs '"version": "$(PLAYWRIGHT_VERSION)"' $(PLAYWRIGHT)/package.json && grep -qs '"version": "$(AXE_VERSION)"' $(AXE)/package.json || \
		npm install --prefix $(TOOLS) --no-save --no-package-lock --no-audit --no-fund playwright-core@$(PLAYWRIGHT_VERSION) axe-core@$(AXE_VERSION)
	@grep -qsxF '$(SDKS)' $(TOOLS)/sdks/installed || { \
		npm install --prefix $(TOOLS)/sdks --no-save --no-package-lock --no-audit --no-fund --ignore-scripts $(SDKS) && echo '$(SDKS)' >$(TOOLS)/sdks/installed; }
	@node $(PLAYWRIGHT)/cli.js --version # says so if Node.js is too old

modules:
	go mod download

# Compiling the linter takes minutes, so conda-forge's build comes first where it can be had.
$(LINTER):
	{ command -v micromamba && micromamba create -y -q -p "$$PWD/$(dir $(@D))" --override-channels -c conda-forge golangci-lint=$(LINTER_VERSION); } || \
		GOBIN="$$PWD/$(@D)" go install -ldflags='-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION)

$(MAILPIT):
	{ command -v micromamba && micromamba create -y -q -p "$$PWD/$(dir $(@D))" --override-channels -c conda-forge mailpit=$(MAILPIT_VERSION); } || \
		GOBIN="$$PWD/$(@D)" go install -ldflags='-s -w' github.com/axllent/mailpit@v$(MAILPIT_VERSION)
