//! Messages and exit codes: 2 for a wrong call, and 1 for any other failure.

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use crate::console::note;

#[derive(Debug)]
struct WrongCall(String);

impl Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

/// An error in the command line itself.
pub fn wrong_call(message: impl Display) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

/// Turns the library's refusal of a parameter into a wrong call that names its option. `options`
/// pairs the library's name for each parameter with its option.
pub fn name_option(options: &[(&str, &str)]) -> impl Fn(gpumat::Error) -> anyhow::Error {
    move |error| {
        if let gpumat::Error::Invalid { argument, found, expected, .. } = &error
            && let Some((_, option)) = options.iter().find(|(name, _)| name == argument)
        {
            return wrong_call(format_args!("{option} is {found}, but must be {expected}"));
        }
        error.into()
    }
}

/// Prints the one message of a failed run, and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // Whoever closes the pipe, as `head` does, has all that they want.
    if error
        .downcast_ref()
        .is_some_and(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}"));
    let wrong_name = matches!(error.downcast_ref(), Some(gpumat_io::Error::Name { .. }));
    ExitCode::from(if wrong_name || error.is::<WrongCall>() { 2 } else { 1 })
}
