use super::*;

fn size(user: &User) -> u64 {
    user.ledger().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    fs::metadata(user.path(LEDGER)).unwrap().len()
}

fn count(user: &User, query: &str) -> i64 {
    user.ledger().query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn equal_content_is_kept_once_and_goes_with_the_last_run_that_has_it() {
    let user = User::new();
    let [first, second] = [&["fare"; 5][..], &["fare"]].map(|topics| sealed(&user, topics));
    assert!(
        count(&user, "SELECT sum(length(content)) FROM blobs")
            < page("fare", 600).len() as i64 * 2 / 3
    );
    let full = size(&user);
    user.run(&["runs", "rm", &first]).exits(0);
    exports(&user, &second);
    user.run(&["runs", "rm", &second]).exits(0);
    assert_eq!(count(&user, "SELECT count(*) FROM blobs"), 0);
    assert!(
        size(&user) < full - 400_000 && count(&user, "PRAGMA freelist_count") == 0,
        "{} from {full}",
        size(&user)
    );
}

#[test]
fn a_ledger_of_format_1_is_moved_over_whenever_that_is_killed() {
    let user = User::new();
    Ran::from(
        user.program("cp").arg("-R").arg(repository("tests/fixtures/format-1/home")).arg("waybill"),
    )
    .exits(0);
    // Its captures, many times over and each different.
    let grow = "WITH RECURSIVE numbers(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 400) \
        INSERT INTO artifacts SELECT (SELECT id FROM captures WHERE salt IS NULL), 'part-' || n, '{}', CAST(n || hex(randomblob(20000)) AS BLOB) FROM numbers";
    user.ledger().execute(grow, []).unwrap();
    let before = size(&user);
    let left = || {
        user.ledger()
            .query_row("SELECT count(*) FROM artifacts WHERE hash IS NULL", [], |row| {
                row.get::<_, i64>(0)
            })
            .unwrap_or(i64::MAX)
    };
    for goal in [i64::MAX - 1, 300, 100, 0] {
        let mut compacting =
            user.command(&["compact"]).stdout(std::process::Stdio::null()).spawn().unwrap();
        eventually("it has got that far", || (left() <= goal).then_some(()));
        compacting.kill().unwrap();
        compacting.wait().unwrap();
        assert_eq!(
            count(
                &user,
                "SELECT count(*) FROM artifacts WHERE name LIKE 'part-%' AND (hash IN (SELECT hash FROM blobs) OR length(content) > 40000)"
            ),
            400
        );
        exports(
            &user,
            string(
                &lines(&user, &["runs"]).iter().find(|run| run["root"].is_string()).unwrap()["run"],
            ),
        );
    }
    user.run(&["compact"]).exits(0).says("now takes");
    assert!(left() == 0 && size(&user) < before * 2 / 3 && count(&user, "PRAGMA auto_vacuum") == 2);
}
