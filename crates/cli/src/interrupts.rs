//! Deletes unfinished outputs when the process is told to end.

use anyhow::Result;
use gpumat_io::abandon_outputs;

#[cfg(unix)]
pub fn watch() -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    let signals = [SIGHUP, SIGINT, SIGTERM, SIGXFSZ];
    let mut signals = Signals::new(signals.into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        // SIGXFSZ is only caught, which makes a write past the size limit an ordinary error.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            // Ending by the signal itself tells a shell's loop to stop too.
            let _ = abandon_outputs(|| emulate_default_handler(signal));
        }
    })?;
    Ok(())
}

/// `nohup` and a script's background jobs start a process with some signals ignored.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call asks for a signal's action")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
pub fn watch() -> Result<()> {
    Ok(ctrlc::set_handler(|| abandon_outputs(|| std::process::exit(130)))?)
}
