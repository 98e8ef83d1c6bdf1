GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

.PHONY: help build test lint demo

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/kuo
	go build -o bin/kuo .

test: ## Run the unit and end-to-end tests; installs etcd and kube-apiserver if need be
	go test -race -count=1 -timeout=20m ./...

lint: $(GOLANGCI_LINT) ## Run gofmt, go vet and golangci-lint
	@unformatted=$$(gofmt -l *.go */) && test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run

demo: build ## Upgrade a simulated data plane on a private API server; KEEP=1 stays up afterwards
	go build -o bin/kuo-demo ./internal/demo
	@bin/kuo-demo $(if $(filter-out 0,$(KEEP)),-keep)

$(GOLANGCI_LINT):
	hack/install-golangci-lint.sh $(GOLANGCI_LINT_VERSION) "$(CURDIR)/$(@:/bin/golangci-lint=)"
