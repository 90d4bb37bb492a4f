//! The `lifesynth` program.

fn main() -> std::process::ExitCode {
    lifesynth::__main()
}
