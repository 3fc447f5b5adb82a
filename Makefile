# Everything uses the release profile, so the tests and the program share one compiled polars.
PLAYLAB = cargo run --release --locked --quiet --

.PHONY: experiments experiments-long verify test bench build

experiments: build
	$(PLAYLAB) run experiments

# The matches against gtp-rhino are played only where it is installed.
RHINO = $(firstword $(shell command -v gtp-rhino) $(wildcard /usr/games/gtp-rhino))
ENGINES = $(foreach level,1 2 3,--engine 'rhino$(level)=$(RHINO) --level=$(level)')
LONG = $(filter-out $(if $(RHINO),,%rhino.toml),$(wildcard experiments/long/*.toml))

experiments-long: build
	$(PLAYLAB) run $(LONG) $(if $(RHINO),$(ENGINES))

verify: build
	$(PLAYLAB) verify experiments

bench:
	cargo bench --locked --bench speed -- $(ONLY)

test:
	cargo test --release --locked

build:
	cargo build --release --locked
