//! Guards that fail a test, as it ends, for trouble that nothing else would report.

use crate::fakes::blog::Files;
use crate::fakes::door::Door;
use crate::fakes::lambda::Lambda;
use std::ops::Deref;
use std::sync::{Arc, Mutex, Once};
use tokio::runtime::{self, Handle};

/// Each test has a runtime of its own, which its tasks, servers and blocking threads share.
static PANICS: Mutex<Vec<(runtime::Id, String)>> = Mutex::new(Vec::new());

/// Fails for any panic in the current runtime, even one that was caught or that ended only a task.
pub struct PanicWatch {
    runtime: runtime::Id,
}

/// A door that fails for any panic, and for a staged fault that never fired.
pub struct WatchedDoor {
    door: Arc<Door>,
    _panics: PanicWatch,
}

/// Fails for a panic in any of its processes.
pub struct WatchedLambda(pub Arc<Lambda>);

impl PanicWatch {
    pub fn start() -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(record_panics);
        Self {
            runtime: Handle::current().id(),
        }
    }
}

fn record_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if let Ok(runtime) = Handle::try_current() {
            let entry = (runtime.id(), panic.to_string());
            PANICS.lock().unwrap().push(entry);
        }
        print(panic);
    }));
}

impl Drop for PanicWatch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let mut own = Vec::new();
        for (runtime, message) in PANICS.lock().unwrap().iter() {
            if *runtime == self.runtime {
                own.push(message.clone());
            }
        }
        assert!(own.is_empty(), "a panic was swallowed: {own:#?}");
    }
}

impl WatchedDoor {
    pub async fn open(files: Files) -> Self {
        Self {
            _panics: PanicWatch::start(),
            door: Door::open(files).await,
        }
    }
}

impl Deref for WatchedDoor {
    type Target = Arc<Door>;

    fn deref(&self) -> &Arc<Door> {
        &self.door
    }
}

impl Drop for WatchedDoor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let unfired = self.door.services().faults.never_fired();
        assert!(unfired.is_empty(), "a fault never fired: {unfired:?}");
    }
}

impl Deref for WatchedLambda {
    type Target = Arc<Lambda>;

    fn deref(&self) -> &Arc<Lambda> {
        &self.0
    }
}

impl Drop for WatchedLambda {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_no_panic_in(&self.0.log());
        }
    }
}

/// A binary reports a panic in Rust's words until its logging starts, and as a log line after that.
pub fn assert_no_panic_in(output: &str) {
    let has_panicked = output.contains("panicked at") || output.contains(r#""message":"panic""#);
    assert!(!has_panicked, "the bot's process panicked:\n{output}");
}
