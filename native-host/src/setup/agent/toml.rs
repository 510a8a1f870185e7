//! `mcp_servers` in a TOML file, edited so that comments and layout stay.

use toml_edit::{
    Array, Document, DocumentMut, InlineTable, Item, TableLike, TomlError, Value, value,
};
use waybill_system::text_file::line_at;

use super::{ARGUMENTS, Format, NAME, REMOTE, SUBCOMMAND, launcher_arguments};

const SERVERS: &str = "mcp_servers";

/// Codex passes a server few variables but these.
const VARIABLES: &str = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR \
    WAYBILL_BROWSER WAYBILL_CACHE WAYBILL_LOG WAYBILL_SIGNING_KEY ORT_DYLIB_PATH HF_TOKEN CO_API_KEY OPENAI_API_KEY GROQ_API_KEY \
    DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR XDG_CACHE_HOME";

pub struct Toml;

impl Format for Toml {
    fn command(&self, text: &str) -> Result<Option<String>, String> {
        let document = parse(text)?;
        let command = entry(document.as_item()).and_then(|entry| entry.get("command")?.as_str());
        Ok(command.map(str::to_owned))
    }

    fn add(&self, text: &str, command: &str) -> Result<String, String> {
        let mut document = parse(text)?;
        let before = document.to_string();
        if entry(document.as_item()).is_none() {
            // Appended as text, the table comes after any comments that end the file.
            let gap = if text.is_empty() {
                ""
            } else if text.ends_with('\n') {
                "\n"
            } else {
                "\n\n"
            };
            let table = format!(
                "{gap}[{SERVERS}.{NAME}]\ncommand = {}\nargs = {}\nenv_vars = {}\n",
                Value::from(command),
                Array::from_iter(ARGUMENTS),
                Array::from_iter(VARIABLES.split(' '))
            );
            let appended = format!("{text}{}", with_line_ends_of(text, &table));
            if matches!(self.command(&appended), Ok(Some(_))) {
                return Ok(appended);
            }
        }
        let entry = table(table(document.as_table_mut(), SERVERS)?, NAME)?;
        if entry.contains_key("url") {
            return Err(REMOTE.to_owned());
        }
        let first =
            Array::from_iter(if entry.is_empty() { &ARGUMENTS[..] } else { &[] }.iter().copied());
        let present = entry.entry("command").or_insert(value(command));
        if let Some(old) = present.as_value_mut().filter(|old| old.as_str() != Some(command)) {
            let comments = old.decor().clone();
            *old = command.into();
            *old.decor_mut() = comments;
        }
        let list = entry.entry("args").or_insert(value(first)).as_array_mut();
        set_arguments(list.ok_or("the `args` of its `waybill` server is not a list")?);
        entry.entry("env_vars").or_insert(value(Array::from_iter(VARIABLES.split(' '))));

        let after = document.to_string();
        Ok(if after == before { text.to_owned() } else { with_line_ends_of(text, &after) })
    }

    fn remove(&self, text: &str) -> Result<String, String> {
        let mut document = parse(text)?;
        let Some(servers) = document.get_mut(SERVERS).and_then(Item::as_table_like_mut) else {
            return Ok(text.to_owned());
        };
        // The comments above a header would go with its table, though they may be about something
        // else. So the table is emptied, and then only the header's line is cut.
        match servers.get_mut(NAME) {
            Some(Item::Table(table)) if !table.is_dotted() => table.clear(),
            _ => drop(servers.remove(NAME)),
        }
        let mut rest = document.to_string();
        let header = Document::parse(&rest).ok().and_then(|rest| entry(rest.as_item())?.span());
        if let Some(header) = header {
            let above = rest[..header.start].trim_end_matches([' ', '\t']);
            let start = above.len() - usize::from(above.ends_with("\n\n"));
            let end =
                rest[header.start..].find('\n').map_or(rest.len(), |at| header.start + at + 1);
            rest.replace_range(start..end, "");
        }
        Ok(with_line_ends_of(text, &rest))
    }
}

fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: TomlError| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        format!("line {line}: {}", error.message())
    })
}

fn entry(document: &Item) -> Option<&Item> {
    document.get(SERVERS)?.get(NAME)
}

/// The table under `key`, made inline if it is missing.
fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike, String> {
    let item = parent.entry(key).or_insert(value(InlineTable::new()));
    item.as_table_like_mut().ok_or_else(|| format!("its `{key}` is not a table"))
}

fn set_arguments(list: &mut Array) {
    let arguments: Vec<_> = list.iter().map(|item| item.as_str().map(str::to_owned)).collect();
    for _ in 0..launcher_arguments(&arguments) {
        list.remove(0);
    }
    if list.get(0).and_then(Value::as_str) != Some(SUBCOMMAND) {
        list.insert(0, SUBCOMMAND);
    }
}

/// `toml_edit` writes line feeds, whatever it has read.
fn with_line_ends_of(original: &str, text: &str) -> String {
    let is_crlf = original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_comes_and_goes_in_any_spelling_of_the_table() {
        let command = r"C:\Users\O'Brien\waybill.exe";
        for text in [
            "",
            "model = 'o'",
            "[mcp_servers]\nother = { command = 'x' }\n",
            "mcp_servers = { other = { command = 'x' } }\n",
            "mcp_servers.other.command = 'x'\n",
            "mcp_servers.waybill.command = 'old'\n",
            "[mcp_servers]\nwaybill = { command = 'old', args = ['run', 'mcp'] }\n",
            "[mcp_servers.waybill.env]\nA = 'b'\n",
            "[ mcp_servers . \"waybill\" ] # mine\n[mcp_servers.waybill.env]\nA = 'b'\n[z]\nx = 1\n",
        ] {
            let added = Toml.add(text, command).unwrap();
            assert_eq!(Toml.command(&added).unwrap().unwrap(), command, "{added}");
            let arguments = parse(&added).unwrap()[SERVERS][NAME]["args"].clone();
            assert!(
                parse(&added).unwrap()[SERVERS][NAME]["env_vars"]
                    .to_string()
                    .contains("HTTPS_PROXY")
            );
            // An entry that was there keeps its level.
            let wanted = &["mcp", "--access", "submit"][..if text.contains(NAME) { 1 } else { 3 }];
            assert!(
                arguments
                    .as_array()
                    .unwrap()
                    .iter()
                    .flat_map(Value::as_str)
                    .eq(wanted.iter().copied()),
                "{text}"
            );
            assert_eq!(Toml.add(&added, command).unwrap(), added);

            let removed = Toml.remove(&added).unwrap();
            assert!(parse(&removed).is_ok() && !removed.contains(NAME), "{removed}");
            for kept in ["other", "model", "x = 1"] {
                assert_eq!(removed.contains(kept), text.contains(kept), "{removed}");
            }
        }
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        let remote = "[mcp_servers.waybill]\nurl = 'http://localhost:1'";
        for text in ["mcp_servers = 1", "[[mcp_servers]]", "mcp_servers.waybill = true", remote] {
            assert!(Toml.add(text, "new").is_err(), "{text}");
        }
    }
}
