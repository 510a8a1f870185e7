use super::Kind::*;
use super::*;

const PROSE: &str = "The harbour board met on Tuesday and agreed to dredge the northern channel before the winter storms arrive.\n";

#[test]
fn each_kind_of_wall_is_named() {
    let teaser =
        format!("Home\nSign in\nDredging\n{}Subscribe now to continue reading.", PROSE.repeat(3));
    for (status, title, text, kind) in [
        (200, "Sign in - Acme", "Email\nPassword\nForgot password?\nSign in", LoginWall),
        (200, "Acme", "Log in\nUser\nPassword", LoginWall),
        (200, "Acme", "You must be logged in to view this page.", LoginWall),
        (200, "Acme", "Please sign in to continue", LoginWall),
        (200, "Sign in", "Sign in\nUse your Acme account to go on.\nEmail\nNext", LoginWall),
        (401, "", "", LoginWall),
        (200, "Dredging", &teaser, Paywall),
        (200, "News", "You’ve reached your limit of free articles. Sign in to continue.", Paywall),
        (200, "Le port", "Cet article est réservé aux abonnés.", Paywall),
        (200, "Just a moment...", "", BotCheck),
        (403, "a.example", "Verify you are human by completing the action below.", BotCheck),
        (200, "a.example", "Checking your browser before accessing a.example.", BotCheck),
        (200, "Brewery", "Are you 21 or older?\nYes\nNo", AgeGate),
        (200, "Film", "Sorry, this video is not available in your country.", RegionGate),
        (451, "", "", RegionGate),
        (200, "404 - Page not found", "Home", ErrorPage),
        (200, "Acme", "Error 503 Service Unavailable", ErrorPage),
        (200, "Acme", "The page you requested could not be found.", ErrorPage),
        (500, "Acme", &PROSE.repeat(1000), ErrorPage),
    ] {
        assert_eq!(classify(Some(status), title, text), Some(kind), "{title}: {text}");
    }
}

#[test]
fn a_page_that_only_mentions_a_wall_is_none() {
    let article = |line: &str, paragraphs| format!("{line}\n{}", PROSE.repeat(paragraphs));
    for (title, text) in [
        ("Dredging", article("Sign in\nSubscribe", 1)),
        ("Dredging", article("Sign in\nPassword", 1)),
        ("Dredging", article("Log in to comment.", 1)),
        ("Dredging", article("Subscribe to our newsletter.", 1)),
        ("Dredging", article("Sign in to continue the discussion.", 4)),
        ("Dredging", article("Subscribe to read more like this.", 15)),
        ("CAPTCHAs", article("Verify you are human: a history", 1)),
        (
            "CAPTCHAs",
            article("Sites ask you to verify you are human. \"I'm not a robot\" is a box.", 1),
        ),
        ("Are you a robot?", article("Are you a robot?\nI'm not a robot", 4)),
        ("404 Not Found", article("404 Not Found", 4)),
        ("Login - Harbour Wiki", "Login\nA login is how a computer knows its user.".to_owned()),
        ("Delivery", "This service is available in your area.".to_owned()),
        ("Plans", "Team\n$12\nUpgrade to unlock SSO".to_owned()),
        ("Forum", "I am 21 years old and this app keeps crashing".to_owned()),
        ("500 ways to cook", "500 ways to cook".to_owned()),
        ("Shop", "Kettle\n19.99\nSign in".to_owned()),
        ("", String::new()),
    ] {
        assert_eq!(classify(Some(200), title, &text), None, "{title}: {text}");
    }
}
