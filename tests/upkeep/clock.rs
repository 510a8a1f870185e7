use super::*;

const YEAR: i64 = 365 * 86_400;

/// Makes the ledger as it would be if all of it had been written by a clock a year ahead.
fn set_back(user: &User) {
    let script = format!(
        "UPDATE clock SET seen = seen + {YEAR}000; UPDATE sessions SET expires_at = expires_at + {YEAR};
        UPDATE requests SET expires_at = expires_at + {YEAR}; UPDATE jobs SET due_at = due_at + {YEAR}000"
    );
    user.ledger().execute_batch(&script).unwrap();
}

#[test]
fn a_clock_set_back_stretches_no_session_and_no_request() {
    let user = User::new();
    let mut agent =
        Agent::start(&mut user.command(&["mcp", "--isolated", "--allow", "https://site.invalid"]));
    agent.refused("open", json!({ "url": "https://other.invalid" }), "origin_not_allowed");
    let ends = || {
        user.ledger()
            .query_row(
                "SELECT sessions.expires_at, requests.expires_at FROM sessions, requests",
                [],
                |row| <(i64, i64)>::try_from(row),
            )
            .unwrap()
    };
    let (session, request) = ends();
    set_back(&user);
    agent.call("register", json!({ "text": "A note." }));
    // What has passed since the last commit cannot be told from the clock's change.
    assert!(
        (ends().0 - session).abs() < 3600 && ends().0 - session == ends().1 - request,
        "{:?}",
        ends()
    );
}

#[test]
fn a_job_that_was_added_under_a_clock_set_forward_is_worked_on() {
    for is_known in [true, false] {
        let user = User::new();
        user.run(&["queue", "add", "https://site.invalid"]).exits(0);
        set_back(&user);
        if !is_known {
            user.ledger().execute("UPDATE clock SET seen = 0", []).unwrap();
        }
        // It gets as far as wanting a browser.
        Ran::from(
            user.command(&["queue", "run", "--strict-network"])
                .env("WAYBILL_BROWSER", user.path("absent")),
        )
        .exits(1)
        .says("browser_unavailable");
        assert!(
            user.ledger()
                .query_row("SELECT due_at < (unixepoch() + 60) * 1000 FROM jobs", [], |row| row
                    .get::<_, bool>(0))
                .unwrap()
        );
    }
}
