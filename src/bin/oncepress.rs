use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let status = runtime.block_on(oncepress::runtime::cli::run());
    // A read of the keyboard cannot be interrupted, so it is not waited for.
    runtime.shutdown_background();
    Ok(status)
}
