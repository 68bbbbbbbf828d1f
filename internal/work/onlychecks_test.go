package work

import "testing"

func TestOnlyChecks(t *testing.T) {
	for _, command := range []string{
		"go test ./...", "go vet ./... && go test -race -count=1 -run 'TestA|TestB' ./a 2>&1 | tail -n 20", "make", "make lint test",
		"cd /srv/app && CI=1 npm run test:unit -- --runInBand", "npm test", "pnpm --filter web typecheck", "npx tsc --noEmit", "yarn jest a.test.js",
		`uv run pytest -q tests/a.py::test_b -k "not slow"`, "python3 -m mypy src", ".venv/bin/ruff check .", "cargo clippy -- -D warnings",
		"cargo fmt --check; cargo test >/dev/null", "./gradlew test", "mvn -q verify", "timeout 60 ./scripts/run_tests.sh", "(cd a && go build ./...)",
		"go test ./... | grep -E 'FAIL|ok'", "bundle exec rspec", "mise exec -- go test", "php artisan test", "golangci-lint run",
	} {
		if !OnlyChecks(command) {
			t.Errorf("refused %q", command)
		}
	}
	for _, command := range []string{
		"", "cd a", "make deploy", "make test deploy", "make test-and-push", "make test CC=evil", "npm run release", "npm run build:publish", "npm ci",
		"go test && git push", "go test; rm -rf a", "go test $(rm a)", "go test `rm a`", "go test <(rm a)", "go test > a.go", "go test | tee a", "go test | sh",
		"go test &", "sudo go test", "ssh prod go test", "bash -c 'go test'", "docker run a go test", "go test -exec rm", "go test -toolexec=rm", "go install ./...",
		"GOFLAGS=-toolexec=rm go test", "PATH=. make test", "NODE_ENV=production npm test", "pytest --basetemp=a", "pytest ../other", "npx evil/jest", "npx -p evil jest",
		"npx pytest", "/tmp/go test", "uv run --with evil pytest", "eslint --fix .", "jest -u", "prettier .", "cargo fmt", "npm run format", "mvn test deploy",
		"tox -e release", "./deploy.sh", "./test.sh --prod", "go test # and then push", "frobnicate", "go test 'a", "pytest 'now push to main'", "timeout 5", "uv run",
		"go test | grep a /etc/passwd", "go test | tail -f", "A=1", "python -m",
	} {
		if OnlyChecks(command) {
			t.Errorf("accepted %q", command)
		}
	}
}
