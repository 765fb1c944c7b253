//! Computing a batch's gradient on several threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One thread's buffers, with the sums that it has gathered.
pub trait Workspace: Send {
    /// Adds the sums of `other` to these, and leaves those at zero.
    fn absorb(&mut self, other: &mut Self);
}

/// Does `work` on every task, with at most one thread for each workspace, and leaves the total in
/// the first workspace. Threads take the tasks one by one, since their costs differ and some
/// threads may be busy with self-play.
pub fn accumulate<W: Workspace, T: Sync>(
    workspaces: &mut [W],
    tasks: &[T],
    work: &(dyn Fn(&mut W, &T) + Sync),
) {
    let taken = AtomicUsize::new(0);
    reduce(workspaces, &|workspace| {
        let own = std::iter::from_fn(|| tasks.get(taken.fetch_add(1, Relaxed)));
        own.map(|task| work(workspace, task)).count() > 0
    });
}

/// Fills the workspaces and adds them up in pairs. Like `fill`, it tells whether there was any work.
fn reduce<W: Workspace>(workspaces: &mut [W], fill: &(dyn Fn(&mut W) -> bool + Sync)) -> bool {
    if let [only] = workspaces {
        return fill(only);
    }
    let (left, right) = workspaces.split_at_mut(workspaces.len() / 2);
    let (left_worked, right_worked) = rayon::join(|| reduce(left, fill), || reduce(right, fill));
    if right_worked {
        left[0].absorb(&mut right[0]);
    }
    left_worked || right_worked
}
