//! Gives the linker its options.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Folds identical functions, of which unoptimised dependencies have many. lld, mold and gold know this
/// option, and GNU ld refuses it. The linkers of macOS and Windows fold functions unasked.
const FOLD: &str = "-Wl,--icf=all";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if variable("CARGO_CFG_TARGET_OS") == "linux" && linker_accepts(FOLD) {
        println!("cargo::rustc-link-arg-bins={FOLD}");
    }
    // The main thread would have 1 MB of stack, where other systems give it 8.
    if variable("CARGO_CFG_TARGET_ENV") == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}

/// Links an empty program as Cargo will link playlab, but with `option`.
fn linker_accepts(option: &str) -> bool {
    let folder = variable("OUT_DIR");
    let source = Path::new(&folder).join("empty.rs");
    fs::write(&source, "fn main() {}").expect("Cargo made the folder");
    Command::new(variable("RUSTC"))
        .arg(source)
        .args(["--out-dir", &folder, "--target", &variable("TARGET")])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .arg(format!("-Clink-arg={option}"))
        .output()
        .is_ok_and(|output| output.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).expect("Cargo sets this variable for a build script")
}
