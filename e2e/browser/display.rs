//! A screen for a real window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Display(Child);

impl Display {
    pub fn for_program(program: &mut Command) -> Self {
        let mut display = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("no Xvfb; run scripts/test");
        let mut number = String::new();
        BufReader::new(display.stdout.take().unwrap()).read_line(&mut number).unwrap();
        program.env("DISPLAY", format!(":{}", number.trim())).env_remove("WAYLAND_DISPLAY");
        Self(display)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Unlike a kill, this lets it remove its socket.
        let id = rustix::process::Pid::from_child(&self.0);
        let _ = rustix::process::kill_process(id, rustix::process::Signal::TERM);
        let _ = self.0.wait();
    }
}
