//! What a test makes go wrong, and whether it did.

use super::github::GitHub;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    DieBefore,
    DieAfter,
    Refuse,
    LoseReply,
    /// The call is held until the door's `release` is notified.
    Stall,
    Deny,
    /// The saboteur has changed the repository, and the call goes through.
    Race,
}

/// Sees the name of each call before it is answered.
type Saboteur = Box<dyn FnMut(&str, &mut GitHub) -> Option<Fault> + Send>;

#[derive(Default)]
pub struct Faults {
    saboteur: Option<Saboteur>,
    staged: Vec<Staged>,
    /// The calls that were struck, in order.
    pub struck: Vec<String>,
}

struct Staged {
    description: String,
    has_fired: bool,
}

impl Faults {
    /// Replaces the saboteur. The test fails unless each one returns a fault at least once.
    #[track_caller]
    pub fn stage(
        &mut self,
        saboteur: impl FnMut(&str, &mut GitHub) -> Option<Fault> + Send + 'static,
    ) {
        let description = format!("the saboteur at {}", std::panic::Location::caller());
        self.stage_as(description, Box::new(saboteur));
    }

    /// Strikes the nth call, counted from now and from one, whose name starts with `call`.
    pub fn stage_nth(&mut self, call: &str, nth: usize, fault: Fault) {
        let description = format!("{fault:?} at {call} #{nth}");
        let call = call.to_owned();
        let mut seen = 0;
        let saboteur = move |name: &str, _: &mut GitHub| {
            if !name.starts_with(&call) {
                return None;
            }
            seen += 1;
            if seen == nth { Some(fault) } else { None }
        };
        self.stage_as(description, Box::new(saboteur));
    }

    pub fn stop(&mut self) {
        self.saboteur = None;
    }

    pub fn never_fired(&self) -> Vec<String> {
        let unfired = self.staged.iter().filter(|staged| !staged.has_fired);
        unfired.map(|staged| staged.description.clone()).collect()
    }

    pub fn strike(&mut self, call: &str, github: &mut GitHub) -> Option<Fault> {
        let saboteur = self.saboteur.as_mut()?;
        let fault = saboteur(call, github)?;
        self.staged.last_mut().unwrap().has_fired = true;
        self.struck.push(call.to_owned());
        Some(fault)
    }

    fn stage_as(&mut self, description: String, saboteur: Saboteur) {
        self.saboteur = Some(saboteur);
        self.staged.push(Staged {
            description,
            has_fired: false,
        });
    }
}
