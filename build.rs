//! Links the Lambda binary at a fixed address. Relocating it at each cold start would touch about 3 MB of memory.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|actual| actual == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bin=oncepress-lambda=-no-pie");
    }
}
