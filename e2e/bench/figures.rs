//! Time and memory, measured.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// What `work` gives, and its milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64() * 1000.0)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The most that a running process has had resident, in MB. Only Linux tells.
pub fn peak_memory(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// The milliseconds and the peak MB of a command, which must succeed.
pub fn cost(command: &mut Command) -> [f64; 2] {
    let (peak, time) = timed(|| {
        let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn().unwrap(), 0.0);
        loop {
            peak = peak_memory(child.id()).unwrap_or(peak);
            match child.try_wait().unwrap() {
                Some(status) if status.success() => return peak,
                Some(status) => panic!("{command:?}: {status}"),
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    });
    [time, peak]
}
