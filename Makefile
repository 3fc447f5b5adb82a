# Everything uses the release profile, so the tests and the program share one compiled polars.
PLAYLAB = cargo run --release --locked --quiet --

.PHONY: experiments experiments-long verify test bench build

experiments: build
	$(PLAYLAB) run experiments

experiments-long: build
	$(PLAYLAB) run experiments/long

verify: build
	$(PLAYLAB) verify experiments

bench:
	cargo bench --locked --bench speed

test:
	cargo test --release --locked

build:
	cargo build --release --locked
