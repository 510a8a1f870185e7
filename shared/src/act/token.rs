//! Links that do something by being followed, which sites guard with a token for one use.

use url::Url;

use crate::label::Label;

const TOKENS: &str =
    "token|nonce|wpnonce|csrf|xsrf|csrftoken|sesskey|sectok|formkey|form key|formhash";
/// These tokens only say where a list goes on, or let a file be read.
const READING: &str = "page|next|prev|previous|cursor|continuation|pagination|scroll|sync|search|share|access|security|view";
const DEEDS: &str = "confirm|approve|accept|activate|unsubscribe|revoke|delete|remove|rollback|revert|undo|cancel|\
    verify|reject|decline|vote|upvote|downvote|hide|flag|logout";
// In bytes.
const MIN_TOKEN: usize = 8;
/// Where no name says that it is one.
const MIN_UNNAMED: usize = 16;

pub fn has_one_time_token(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let is_named = |name: &str| {
        let name = Label::of_identifier(name);
        name.has(TOKENS) && !name.has(READING)
    };
    // A login with another site starts with a nonce.
    let is_login = url.query_pairs().any(|(name, _)| name == "client_id");
    let has_named =
        url.query_pairs().any(|(name, value)| is_named(&name) && value.len() >= MIN_TOKEN);
    let values = url.query_pairs().map(|(_, value)| value);
    let parts: Vec<_> = url.path().split('/').map(Into::into).chain(values).collect();
    let is_deed = |part: &str| DEEDS.split('|').any(|deed| part.eq_ignore_ascii_case(deed));
    (has_named && !is_login)
        || (parts.iter().any(|part| is_deed(part)) && parts.iter().any(|part| is_random(part)))
}

fn is_random(text: &str) -> bool {
    text.split(['-', '_', '.']).any(|run| {
        run.len() >= MIN_UNNAMED
            && run.chars().all(|c| c.is_ascii_alphanumeric())
            && run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_that_acts_is_told_from_one_that_reads() {
        for (path, acts) in [
            ("/index.php?action=rollback&token=8f3a9c1d2e7b4a60%2B%5C", true),
            ("/post.php?post=7&action=trash&_wpnonce=3fa91c07be", true),
            ("/mod.php?hide=4&sesskey=Zq81LmPx0a", true),
            ("/vote?id=1&how=up&auth=0c6d1f4b8a2e4f7d9b3c", true),
            ("/newsletter/unsubscribe/k3J9x0Qw7Lm2Zp8Rt5Vb", true),
            ("/list?pageToken=CiAKGjBpNDd2Nmp2", false),
            ("/list?next_token=CiAKGjBpNDd2Nmp2", false),
            (
                "/report.pdf?X-Amz-Security-Token=CiAKGjBpNDd2&X-Amz-Signature=0c6d1f4b8a2e4f7d",
                false,
            ),
            ("/viewtopic.php?t=4&sid=0c6d1f4b8a2e4f7d9b3c", false),
            ("/authorize?client_id=7&nonce=0c6d1f4b8a2e", false),
            ("/commit/0c6d1f4b8a2e4f7d9b3c", false),
            ("/glossary?token=noun", false),
        ] {
            assert_eq!(has_one_time_token(&format!("https://a.example{path}")), acts, "{path}");
        }
    }
}
