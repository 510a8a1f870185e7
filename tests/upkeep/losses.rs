use std::os::unix::fs::FileExt;

use super::*;

#[test]
fn a_lost_signing_key_is_noticed_and_its_bundles_stay_trusted() {
    // The first release wrote no signing_key.pub.
    for lost in [&["signing_key"][..], &["signing_key", "signing_key.pub"]] {
        let user = User::new();
        let (run, old) = (sealed(&user, &["fare"]), user.run(&["key"]).out);
        exports(&user, &run);
        lost.iter().for_each(|name| fs::remove_file(user.path("waybill").join(name)).unwrap());
        user.run(&["key"]).exits(1).says("signing_key is missing").says("waybill recover");
        user.run(&["export", &run, "-o", "again.zip"]).exits(1);
        assert_eq!(checkup(&user, "key")["ok"], false);
        user.run(&["verify", "out.zip"]).exits(0);
        user.run(&["recover"]).exits(0).says("Give recipients");
        assert_ne!(user.run(&["key"]).exits(0).out, old);
        user.run(&["verify", "out.zip"]).exits(0);
        user.run(&["seals", "--check"]).exits(0);
        user.run(&["recover"]).exits(0).says("No key, ledger or run");
    }
}

#[test]
fn a_lost_log_key_is_not_called_tampering_and_hides_none() {
    let user = User::new();
    sealed(&user, &["fare"]);
    fs::remove_file(user.path("waybill/log_key")).unwrap();
    assert!(
        !user.run(&["log", "--check"]).exits(1).says("log_key, was lost").out.contains("changed")
    );
    user.run(&["recover"]).exits(0);
    user.run(&["log", "--check"]).exits(0);

    fs::remove_file(user.path("waybill/log_key")).unwrap();
    user.ledger().execute("DELETE FROM log WHERE seq = (SELECT max(seq) FROM log)", []).unwrap();
    user.run(&["recover"]).says("changed outside Waybill");
    user.run(&["log", "--check"]).exits(1).says("has been removed");
}

#[test]
fn a_lost_ledger_is_not_an_empty_one() {
    for remains in [None, Some(vec![]), Some(vec![0; 8192])] {
        let user = User::new();
        sealed(&user, &["fare"]);
        user.ledger().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        remains
            .map_or_else(
                || fs::remove_file(user.path(LEDGER)),
                |bytes| fs::write(user.path(LEDGER), bytes),
            )
            .unwrap();
        assert!(!user.run(&["runs"]).exits(1).says("waybill recover").err.contains("No runs"));
        user.run(&["recover"]).exits(0).says("The ledger was lost");
        user.run(&["runs"]).exits(0).says("No runs yet");
        exports(&user, &sealed(&user, &["tide"])).says("was restored on");
        user.run(&["log", "--check"]).exits(0);
    }
}

fn zero(user: &User, page: u64) {
    fs::File::options()
        .write(true)
        .open(user.path(LEDGER))
        .unwrap()
        .write_all_at(&[0; 4096], (page - 1) * 4096)
        .unwrap();
}

fn pages(user: &User, filter: &str) -> Vec<u64> {
    let ledger = user.ledger();
    let mut statement =
        ledger.prepare(&format!("SELECT pageno FROM dbstat WHERE {filter} ORDER BY path")).unwrap();
    statement
        .query_map([], |row| row.get::<_, u32>(0))
        .unwrap()
        .map(|page| page.unwrap().into())
        .collect()
}

#[test]
fn a_zeroed_page_is_found_its_run_named_and_the_rest_kept() {
    // The last page of a chain points nowhere, so SQLite itself finds nothing wrong with it.
    for (is_last, recovers_first) in [(false, true), (false, false), (true, true)] {
        let user = User::new();
        let [hurt, sound] = [&["fare", "tide"][..], &["wind"]].map(|topics| sealed(&user, topics));
        let chain = pages(
            &user,
            "name = 'blobs' AND pagetype = 'overflow' AND path LIKE (SELECT substr(min(path), 1, instr(min(path), '+')) || '%' FROM dbstat WHERE name = 'blobs' AND pagetype = 'overflow')",
        );
        zero(&user, chain[if is_last { chain.len() - 1 } else { 1 }]);
        let found = checkup(&user, "ledger");
        assert!(
            found["ok"] == false
                && string(&found["message"]).contains(&hurt)
                && !string(&found["message"]).contains(&sound),
            "{found}"
        );
        assert_ne!(user.run(&["export", &hurt, "-o", "hurt.zip"]).code, 0);
        if recovers_first {
            user.run(&["recover"])
                .exits(0)
                .says(&format!("{hurt} is damaged. Its whole captures (1 of 2)"));
            let copy = lines(&user, &["runs"]).remove(0);
            assert_eq!((&copy["captures"], &copy["claims"]), (&json!(1), &json!(1)));
            exports(&user, string(&copy["run"]));
        }
        user.run(&["runs", "rm", &hurt]).exits(0);
        assert_eq!(checkup(&user, "ledger")["ok"], true);
        exports(&user, &sound);
        user.run(&["search", "wind", "--words-only"]).says("The wind fell");
        user.run(&["seals", "--check"]).exits(0);
    }
}

#[test]
fn whichever_table_loses_its_first_page_the_ledger_is_sound_after_recovery() {
    let user = User::new();
    sealed(&user, &["fare"]);
    let roots = pages(
        &user,
        "path = '/' AND name IN ('runs', 'captures', 'artifacts', 'blobs', 'claims', 'log', 'seals', 'nonces', 'clock', 'words_data', 'artifacts_by_hash')",
    );
    assert_eq!(roots.len(), 11);
    for page in roots {
        let copy = User::new();
        Ran::from(user.program("cp").arg("-R").arg("waybill").arg(copy.path(""))).exits(0);
        zero(&copy, page);
        assert_eq!(checkup(&copy, "ledger")["ok"], false);
        copy.run(&["recover"]).exits(0).says("has been rebuilt");
        assert_eq!(
            copy.ledger()
                .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
                .unwrap(),
            "ok"
        );
        assert_eq!(
            lines(&copy, &["runs"]).iter().filter(|run| run["captures"] == 1).count().min(1),
            1
        );
        exports(&copy, &sealed(&copy, &["tide"]));
    }
}

#[test]
fn a_zeroed_page_of_the_schema_does_not_cost_the_runs() {
    let user = User::new();
    let run = sealed(&user, &["fare"]);
    zero(&user, *pages(&user, "name = 'sqlite_schema' AND pagetype = 'leaf'").last().unwrap());
    user.run(&["recover"]).exits(0).says("has been rebuilt");
    assert!(user.run(&["runs"]).out.contains(&run));
}
