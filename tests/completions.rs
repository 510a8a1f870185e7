//! `waybill completions`, and the examples in `--help`.

use crate::support::*;

#[test]
fn bash_completes_commands_flags_and_values() {
    let user = User::new();
    std::fs::write(user.path("script"), user.run(&["completions", "bash"]).exits(0).out).unwrap();
    // What bash does when Tab is pressed after these words.
    let tab = r#". ./script
        COMP_WORDS=(waybill "$@") COMP_CWORD=$#
        _waybill waybill "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}""#;
    let offered = |words: &[&str]| {
        Ran::from(user.program("bash").args(["-c", tab, "bash"]).args(words)).exits(0).out
    };
    assert_eq!(offered(&["ver"]), "verify verifier\n");
    assert_eq!(offered(&["queue", "run", "--conc"]), "--concurrency\n");
    assert_eq!(offered(&["scan-secrets", "--disc"]), "--disclose\n");
    assert_eq!(offered(&["install", "--agent", "c"]), "claude claude-desktop codex cursor\n");
}

#[test]
fn each_shell_gets_a_script_and_an_unknown_one_the_list() {
    let user = User::new();
    for shell in ["zsh", "fish", "elvish", "PowerShell"] {
        user.run(&["completions", shell]).exits(0).says("strict-network");
    }
    user.run(&["completions", "csh"]).exits(2).says("bash, elvish, fish, powershell, zsh");
    assert!(!user.path("waybill").exists());
}

#[test]
fn a_script_that_is_cut_short_is_an_error_unless_the_reader_has_left() {
    let user = User::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::from(user.command(&["completions", "zsh"]).stdout(writer)).exits(0).err, "");
    if cfg!(target_os = "linux") {
        let full = std::fs::File::create("/dev/full").unwrap();
        Ran::from(user.command(&["completions", "zsh"]).stdout(full)).exits(1).says("cannot write");
    }
}

#[test]
fn help_ends_with_the_commands_own_examples() {
    let user = User::new();
    for flag in ["-h", "--help"] {
        let help = user.run(&["queue", "retry", flag]).exits(0).out;
        assert!(help.ends_with("\nExamples:\n  waybill queue retry\n"), "{help}");
    }
}
