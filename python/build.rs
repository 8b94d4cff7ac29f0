//! Keeps the adapter's BLAS symbols private, so that they never stand in for NumPy's or SciPy's.

fn main() {
    // macOS and Windows bind each symbol to its own library anyway.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--exclude-libs,ALL");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
