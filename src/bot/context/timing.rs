//! Logging how long a step took.

pub async fn timed<T>(step: &'static str, future: impl Future<Output = T>) -> T {
    let started = tokio::time::Instant::now();
    let output = future.await;
    tracing::info!(step, ms = started.elapsed().as_millis() as u64, "step");
    output
}
