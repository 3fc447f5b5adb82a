# Everything uses the release profile, so the tests and the program share one compiled polars.
PLAYLAB = cargo run --release --locked --quiet --

.PHONY: experiments experiments-long test build

experiments: build
	$(PLAYLAB) run experiments

experiments-long: build
	$(PLAYLAB) run experiments/long

test:
	cargo test --release --locked

build:
	cargo build --release --locked
