//! The `calibrant` program.

fn main() -> std::process::ExitCode {
    calibrant::run_command_line()
}
