//! Where threads run while calls are timed.
//!
//! Waking a thread on another core costs several times as much as waking it on the same one. Left to
//! itself, the scheduler settles on either for seconds at a time, which would drown the relays'
//! differences. So the driver gets one core and the relays the others, as on a developer's machine.

use std::{fs, process};

use anyhow::Result;
use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;

/// Runs `work` with the driver apart from the processes in `relays`, where there are two cores or more.
pub fn apart<T>(relays: &[u32], work: impl FnOnce() -> Result<T>) -> Result<T> {
    let all = sched_getaffinity(Pid::from_raw(0))?;
    let mut cores = (0..CpuSet::count()).filter(|&core| all.is_set(core) == Ok(true));
    let (Some(first), Some(_)) = (cores.next(), cores.next()) else {
        return work();
    };
    let (mut own, mut others) = (CpuSet::new(), all);
    own.set(first)?;
    others.unset(first)?;

    let place_all = |driver: &CpuSet, relay: &CpuSet| {
        place(process::id(), driver)?;
        relays.iter().try_for_each(|&id| place(id, relay))
    };
    place_all(&own, &others)?;
    let outcome = work()?;
    place_all(&all, &all)?;
    Ok(outcome)
}

fn place(process: u32, cores: &CpuSet) -> Result<()> {
    for task in fs::read_dir(format!("/proc/{process}/task"))? {
        let thread = Pid::from_raw(task?.file_name().to_string_lossy().parse()?);
        match sched_setaffinity(thread, cores) {
            // The thread has just ended.
            Err(nix::Error::ESRCH) => {}
            outcome => outcome?,
        }
    }
    Ok(())
}
