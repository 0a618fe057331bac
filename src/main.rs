//! The `calibrant` program.

// Reading a large ledger makes many small allocations, and spends a quarter of its time in the
// system's allocator otherwise.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    calibrant::run_command_line()
}
