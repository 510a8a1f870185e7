//! The examples at the end of each `--help`.

use clap::Command;

const OVERVIEW: &str = r#"Examples:
  waybill capture https://example.com --quote "Example Domain" -o example.zip
  waybill verify example.zip
  waybill check answer.md
  waybill help capture

Exit codes: 0 done; 1 checked and failed, or refused; 2 wrong call or unreadable input;
3 (verify) all checks pass, but the signer is not trusted."#;

/// Each line is shown by the command that it runs, and by the commands above that one.
const EXAMPLES: &str = r#"
waybill capture https://example.com --quote "Example Domain" -o example.zip
waybill capture https://example.com --part markdown,full_page --viewport mobile -o page.zip
waybill capture https://example.com/report.pdf --quote "Revenue rose" -o report.zip
waybill verify example.zip
waybill check answer.md -o answer.zip
waybill check - --run run_4f7k2m9x1q --json
waybill check --sample
waybill recheck run_4f7k2m9x1q
waybill recheck theirs.zip --json
waybill verify theirs.zip --signer sender.pub --json
waybill verifier -o verifier.html
waybill key > me.pub
waybill key --rotate
waybill mcp --isolated
waybill mcp --isolated --access act --allow example.com --attach cv.pdf
waybill mcp --profile work --workspace research
waybill serve
waybill serve --listen 0.0.0.0:8787 --url https://waybill.example --allow "*.example.com"
waybill queue add sources.csv --parts text,screenshot
waybill queue add https://example.com/a https://example.com/b
waybill queue run
waybill queue run --concurrency 8 --watch
waybill queue list --state dead
waybill queue list --csv > results.csv
waybill queue retry
waybill queue rm --state done
waybill search ferry timetable
waybill search '"last ferry"' --workspace research --json
waybill search fares --run run_4f7k2m9x1q --passages 3 --csv
waybill stats --days 7
waybill allow https://example.com
waybill allow "*.example.com" --access act
waybill allow https://example.com --remove
waybill allowances
waybill allowances --remove 3
waybill approve --watch
waybill secret add wiki --origin https://wiki.example.com
waybill secret list
waybill secret remove wiki
waybill sessions list --json
waybill sessions renew ses_4f7k2m9x1q
waybill sessions stop ses_4f7k2m9x1q
waybill runs
waybill export run_4f7k2m9x1q --format csv -o claims.csv
waybill export run_4f7k2m9x1q --format wacz -o run.wacz
waybill runs name run_4f7k2m9x1q "Harbour tender"
waybill runs rm run_4f7k2m9x1q
waybill runs join run_4f7k2m9x1q run_8d3h5n2w7c
waybill export run_4f7k2m9x1q -o run.zip
waybill export run_4f7k2m9x1q --disclose cited -o quotes.zip
waybill scan-secrets run_4f7k2m9x1q
waybill seals --check
waybill seals --against time/checkpoint.json
waybill install
waybill install --agent claude
waybill install --user-data-dir ~/work-browser
waybill uninstall
waybill uninstall --agent cursor
waybill completions bash > ~/.local/share/bash-completion/completions/waybill
waybill completions fish > ~/.config/fish/completions/waybill.fish
waybill models fetch
waybill models fetch --cuda
waybill models status
waybill doctor
waybill doctor --isolated
waybill log --refused
waybill log --check
waybill prune --dry-run
waybill backup waybill.backup --passphrase
waybill restore waybill.backup
waybill recover
waybill compact
waybill issuer keygen -o issuer
waybill issuer issue record.json --key issuer --holder holder.jwk -o student.cred
waybill wallet receive "openid-credential-offer://?credential_offer_uri=https://issuer.example/1" --tx-code 0417
waybill wallet key > holder.jwk
waybill wallet import student.cred --issuer issuer.pub
waybill wallet mark crd_4f7k2m9x1q --private enrolled
waybill wallet list
waybill wallet remove crd_4f7k2m9x1q
waybill proof verify proof.txt --request request.json --issuer issuer.pub
waybill proof verifier -o verifier
waybill demo
waybill demo --personal --format sd-jwt
"#;

/// Gives `waybill` and every command under it their examples.
pub fn attach(waybill: Command) -> Command {
    waybill.after_help(OVERVIEW).mut_subcommands(|command| attach_under("waybill", command))
}

fn attach_under(parent: &str, command: Command) -> Command {
    let path = format!("{parent} {}", command.get_name());
    let runs_it = |line: &&str| {
        line.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let lines: Vec<_> = EXAMPLES.lines().filter(runs_it).collect();
    command
        .after_help(format!("Examples:\n  {}", lines.join("\n  ")))
        .mut_subcommands(|command| attach_under(&path, command))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli;

    /// Each command, with the words that run it.
    fn all(path: &[String], command: &Command) -> Vec<(Vec<String>, Command)> {
        let below = command
            .get_subcommands()
            .flat_map(|below| all(&[path, &[below.get_name().to_owned()]].concat(), below));
        below.chain([(path.to_vec(), command.clone())]).collect()
    }

    #[test]
    fn every_command_shows_examples_that_parse_and_run_that_command() {
        let mut shown = Vec::new();
        for (path, command) in all(&["waybill".to_owned()], &cli::command()) {
            let help = command.get_after_help().unwrap().to_string();
            let lines: Vec<_> =
                help.lines().filter(|line| line.starts_with("  waybill ")).collect();
            assert!(!lines.is_empty(), "{path:?} has no example");
            for line in lines {
                let mut words = shlex::split(line).unwrap();
                words.truncate(words.iter().position(|word| word == ">").unwrap_or(usize::MAX));
                assert!(words.starts_with(&path), "{path:?} shows {line}");
                if let Err(error) = cli::command().try_get_matches_from(words) {
                    assert_eq!(
                        error.kind(),
                        clap::error::ErrorKind::DisplayHelp,
                        "{line}: {error}"
                    );
                }
                shown.push(line.trim().to_owned());
            }
        }
        for line in EXAMPLES.trim().lines() {
            assert!(shown.iter().any(|shown| shown == line), "no command shows {line}");
        }
    }

    #[test]
    fn every_argument_is_explained() {
        for (path, command) in all(&["waybill".to_owned()], &cli::command()) {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{path:?}: {}", argument.get_id());
            }
        }
    }
}
