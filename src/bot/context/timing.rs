//! Logging how long a step took.

/// The step is boxed: each is large, and a job's own future would otherwise hold them all.
pub fn timed<T>(step: &'static str, future: impl Future<Output = T>) -> impl Future<Output = T> {
    let future = Box::pin(future);
    async move {
        let started = tokio::time::Instant::now();
        let output = future.await;
        tracing::info!(step, ms = started.elapsed().as_millis() as u64, "step");
        output
    }
}
