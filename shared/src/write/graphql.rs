//! GraphQL's reads, which are sent by POST as its writes are.

use serde_json::Value;

use super::outgoing::Outgoing;

const ENVELOPE: &[&str] = &["query", "variables", "operationName", "extensions", "id"];

/// The start of a definition, up to the first field that it selects.
struct Definition {
    keyword: String,
    first_field: String,
}

/// Whether it holds queries and nothing else. One that is sent as a hash alone could be anything.
pub fn only_reads(request: &Outgoing) -> bool {
    let reads = |one: &Definition| ["", "query", "fragment"].contains(&&*one.keyword);
    request.method == "POST"
        && documents(request).is_some_and(|documents| {
            let mut all = documents.into_iter().map(definitions);
            all.all(|definitions| definitions.is_some_and(|all| all.iter().all(reads)))
        })
}

/// The first field of its first mutation, which says what it does.
pub fn mutation(request: &Outgoing) -> Option<String> {
    let in_address = request.url.query_pairs().filter(|(name, _)| name == "query");
    let in_address = in_address.filter_map(|(_, text)| definitions(&text));
    let in_body = documents(request).into_iter().flatten().filter_map(definitions);
    let found = in_body.chain(in_address).flatten().find(|one| one.keyword == "mutation");
    found.map(|one| one.first_field)
}

fn documents(request: &Outgoing) -> Option<Vec<&str>> {
    fn of(envelope: &Value) -> Option<&str> {
        let is_plain = envelope.as_object()?.keys().all(|key| ENVELOPE.contains(&&**key));
        envelope["query"].as_str().filter(|_| is_plain)
    }
    let is_bare = request.header("content-type").starts_with("application/graphql");
    match (&request.body.json, &request.body.members[..]) {
        (Some(Value::Array(batch)), _) if !batch.is_empty() => batch.iter().map(of).collect(),
        (Some(envelope), _) => Some(vec![of(envelope)?]),
        (None, [(_, text)]) if is_bare => Some(vec![text]),
        _ => None,
    }
}

/// None if it is not GraphQL.
fn definitions(document: &str) -> Option<Vec<Definition>> {
    let (mut all, mut keyword) = (Vec::<Definition>::new(), None);
    let (mut braces, mut brackets) = (0_usize, 0_usize);
    let mut tokens = tokens(document)?.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            "(" => brackets += 1,
            ")" => brackets = brackets.checked_sub(1)?,
            _ if brackets > 0 => {}
            "{" if braces == 0 => {
                let mut field = tokens.next().filter(|first| is_name(first) || *first == ".")?;
                // That was an alias.
                if tokens.next_if_eq(&":").is_some() {
                    field = tokens.next().filter(|name| is_name(name))?;
                }
                let keyword = keyword.take().unwrap_or("").to_owned();
                all.push(Definition { keyword, first_field: field.to_owned() });
                braces = 1;
            }
            "{" => braces += 1,
            "}" => braces = braces.checked_sub(1)?,
            _ if braces == 0 => _ = keyword.get_or_insert(token),
            _ => {}
        }
    }
    (braces + brackets == 0 && keyword.is_none() && !all.is_empty()).then_some(all)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Names, strings and single signs, without comments. None if a string does not end.
fn tokens(mut rest: &str) -> Option<Vec<&str>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '"' => string_length(rest)?,
            _ if is_in_name(first) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        tokens.extend((!first.is_whitespace() && !matches!(first, '#' | ',')).then_some(token));
    }
    Some(tokens)
}

fn string_length(text: &str) -> Option<usize> {
    let (quote, escape) =
        if text.starts_with("\"\"\"") { ("\"\"\"", "\\\"\"\"") } else { ("\"", "\\") };
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    loop {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        if rest.starts_with(quote.as_bytes()) {
            return Some(at + quote.len());
        }
        at += if rest.starts_with(escape.as_bytes()) { escape.len().max(2) } else { 1 };
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn posted(body: &Value) -> Outgoing {
        Outgoing::sample("POST https://a.example/graphql", &body.to_string())
    }

    #[test]
    fn queries_are_reads() {
        for query in [
            "{ me { name } }",
            "query Tides($at: Place = {port: \"mutation { x }\"}) { tides(at: $at) { ...Row } } fragment Row on Tide { time }",
            "# mutation { x }\nquery { ...All }",
            "{ find(text: \"\"\"} mutation { \\\"\"\" \"\"\") { id } }",
        ] {
            assert!(only_reads(&posted(&json!({ "query": query, "variables": {} }))), "{query}");
        }
        assert!(only_reads(&posted(&json!([{ "query": "{ a }" }, { "query": "{ b }" }]))));
    }

    #[test]
    fn anything_else_is_not() {
        for body in [
            json!({ "query": "mutation { rename(to: \"x\") { id } }" }),
            json!({ "query": "query A { a } mutation B { b }", "operationName": "B" }),
            json!({ "query": "{ a(t: \"\\\\\") } mutation { b(t: \"\") }" }),
            json!({ "query": "# \rmutation { b }\n{ a }" }),
            json!([{ "query": "{ a }" }, { "query": "mutation { b }" }]),
            json!({ "query": "DELETE FROM tides" }),
            json!({ "query": "{\"match\": 1}" }),
            json!({ "query": "{ a }", "name": "A saved search" }),
            json!({ "extensions": { "persistedQuery": { "sha256Hash": "ab" } } }),
            json!([]),
        ] {
            assert!(!only_reads(&posted(&body)), "{body}");
        }
    }

    #[test]
    fn a_mutation_is_named_by_its_field() {
        let body = json!({ "query": "mutation Harmless { look: placeOrder(id: 1) { id } }" });
        assert_eq!(mutation(&posted(&body)).as_deref(), Some("placeOrder"));
    }
}
