//! What `waybill check` says of each statement, and the bundle that it writes.

use super::*;
use crate::browser::Browser;

#[test]
fn each_fault_of_the_sample_has_its_verdict_and_its_reason() {
    let user = User::new().with_models();
    let result = user.run(&["check", "--sample", "--strict-network", "--json"]).exits(1).json();
    let [crossing, ticket, dogs, lighthouse, path, cafe] =
        &result["statements"].as_array().unwrap()[..]
    else {
        panic!("{result}")
    };
    assert_eq!(crossing["verdict"], "supported", "{crossing}");
    assert!(string(&crossing["passages"][0]).contains("the crossing takes 40 minutes"));
    assert!(reason(ticket, "figure_missing").contains("12"));
    assert!(reason(dogs, "says_otherwise").contains("Dogs are not allowed on the ferry."));
    assert!(reason(lighthouse, "clause_unsupported").contains("tallest in the country"));
    assert!(reason(path, "quote_not_found").contains("safe in all weather"));
    assert!(reason(cafe, "source_unavailable").contains("404"));
    let rest = ["contradicted", "partly_supported", "misquoted", "source_unavailable"];
    assert_eq!((&verdicts(&result)[2..], &result["counts"]["supported"]), (&rest[..], &json!(1)));
}

#[test]
fn without_models_words_and_figures_decide_and_the_result_says_so() {
    let desk = Desk::new(User::new());
    let answer = "The crossing takes 40 minutes (U/ferry). The crossing takes 45 minutes (U/ferry). \
        Penguins cannot fly (U/ferry). Dogs are allowed on the ferry (U/ferry).\n\nIt may rain.";
    let result = desk.check(answer, &["--json"]).exits(1).json();
    assert_eq!(
        verdicts(&result),
        ["supported", "partly_supported", "unsupported", "partly_supported", "uncited"]
    );
    assert!(reason(&result["statements"][0], "words_only").contains("No model"));
    assert_eq!(desk.loads("/ferry"), 1);

    let printed =
        desk.check(answer, &[]).exits(1).says("by words and figures alone").says("1 of 4");
    assert!(printed.out.starts_with("UNSUPPORTED"), "{}", printed.out);
    desk.check("The crossing takes 40 minutes (U/ferry).\n\nIt may rain.", &[]).exits(0);
}

#[test]
fn sources_count_together_and_one_that_is_not_cited_is_named() {
    let desk = Desk::new(User::new().with_models());
    let both = "The crossing takes 40 minutes, and the lighthouse was built in 1871";
    let answer = format!(
        "{both} [1, 2].\n\n{both} [1].\n\nThe lighthouse was built in 1871 [1].\n\n[1] U/ferry\n[2] U/island"
    );
    let result = desk.check(&answer, &["--json"]).exits(1).json();
    assert_eq!(verdicts(&result), ["supported", "partly_supported", "unsupported"]);
    assert!(reason(&result["statements"][2], "other_source").contains("/island"));
}

#[test]
fn a_statement_is_read_against_a_page_in_another_language() {
    let desk = Desk::new(User::new().with_models());
    let answer = "Der Leuchtturm wurde im Jahr 1871 gebaut (U/island). Hunde sind auf der Fähre erlaubt (U/ferry).";
    assert_eq!(verdicts(&desk.check(answer, &["--json"]).json()), ["supported", "contradicted"]);
    let bare = Desk::new(User::new());
    assert_eq!(verdicts(&bare.check(answer, &["--json"]).exits(1).json()), ["unchecked"; 2]);
}

#[test]
fn a_wall_a_dead_link_and_a_forbidden_address_are_unavailable_and_never_unsupported() {
    let (desk, other) = (Desk::new(User::new()), Site::start());
    desk.site.page("/", "<h1>Welcome</h1><p>This is the front page of the harbour office.");
    desk.site.reply("/moved", Reply::redirect("/"));
    desk.site.page("/wall", "<title>Sign in</title><h1>Sign in to continue</h1><form><input name=user><input type=password><button>Sign in</button></form>");
    let forbidden = other.page("/ferry", FERRY);
    let cites = ["(U/absent)", "(U/moved)", "(U/wall)", &format!("({forbidden})"), "[^7]"];
    let answer = cites.map(|cite| format!("The crossing takes 40 minutes {cite}.\n\n")).concat();
    let result = desk.check(&answer, &["--json"]).exits(1).json();
    assert_eq!(verdicts(&result), ["source_unavailable"; 5], "{result}");
    assert!(reason(&result["statements"][4], "no_address").contains("[^7]"));
    assert_eq!(other.requests(), Vec::<String>::new());
}

#[test]
fn a_page_that_a_script_builds_is_read_in_a_browser() {
    let desk = Desk::new(User::new());
    desk.site.page(
        "/app",
        &format!("<div id=root></div><script>root.innerText = '{CROSSING}'</script>"),
    );
    desk.check("The crossing takes 40 minutes (U/app).", &[]).exits(0);
}

#[test]
fn the_bundle_holds_the_document_and_its_report_marks_each_statement() {
    let desk = Desk::new(User::new());
    let answer = "# A trip\n\nThe crossing takes 40 minutes (U/ferry). Use `<img src=x onerror=alert(1)>` here (U/absent).";
    desk.check(answer, &["-o", "answer.zip"]).exits(1).says("answer.zip");
    let verdict = desk.user.run(&["verify", "answer.zip", "--json"]).exits(0).json();
    assert_eq!(verdict["answer"], json!({ "source_unavailable": 1, "supported": 1 }));
    desk.user
        .run(&["verify", "answer.zip"])
        .says("1 of 1 grounded")
        .says("not a supported statement");

    let bag = desk.user.unzip("answer.zip");
    assert_eq!(std::fs::read_to_string(bag.join("answer.md")).unwrap(), desk.written(answer));
    desk.site.folder("/bag/", &bag);
    let browser = Browser::start(&desk.user);
    let report = browser.open(&format!("{}/bag/report.html", desk.site.origin));
    report
        .shows("1 of 2 cited statements is supported")
        .shows("<img src=x onerror=alert(1)>")
        .is_accessible();
    report.eval("document.querySelector('.said.good').click()");
    report.until(&format!("document.querySelector(':target mark')?.innerText === '{CROSSING}'"));
}

#[test]
fn claims_are_exported_as_markdown_and_as_a_table_that_runs_no_formula() {
    let desk = Desk::new(User::new());
    desk.site.page("/sum", "<title>@Sums</title><p>=SUM(A1) gives the [total](x) of a column.</p>");
    let mut agent = desk.agent();
    let capture = agent.call("capture", json!({ "url": desk.written("U/sum"), "via": "fetch" }));
    let evidence =
        json!([{ "capture": capture["capture"], "quote": "=SUM(A1) gives the [total](x)" }]);
    agent.call("claim", json!({ "statement": "-Penguins <b>fly</b>.", "evidence": evidence }));
    let exported = |format| {
        desk.user
            .run(&["export", string(&capture["run"]), "--format", format, "-o", "claims"])
            .exits(0);
        std::fs::read_to_string(desk.user.path("claims")).unwrap()
    };
    let markdown = exported("markdown");
    assert!(
        markdown.starts_with("- \\-Penguins \\<b\\>fly\\</b\\>.[^1] **(unsupported"),
        "{markdown}"
    );
    assert!(
        markdown.contains("[^1]: “\\=SUM(A1) gives the \\[total\\](x)” @Sums, <http://"),
        "{markdown}"
    );
    let table = exported("csv");
    assert!(
        [",'-Penguins", ",'=SUM", ",'@Sums"].iter().all(|cell| table.contains(cell)),
        "{table}"
    );
}

#[test]
fn a_figure_counts_only_under_the_entry_or_in_the_row_that_is_named() {
    let desk = Desk::new(User::new());
    desk.site.page(
        "/manual",
        "<h1>Settings</h1><dl><dt>pier.depth<dd><p>How deep the water is at low tide.<p>It defaults to 50.\
        <dt>pier.depth_limit(unit)<dd><p>How deep it may get.<p>It defaults to 250.</dl>\
        <table><tr><th>Boat<th>Seats<tr><td>tern-fast<td>80<tr><td>tern<td>120</table>",
    );
    let claims = [
        "pier.depth defaults to 50",
        "pier.depth defaults to 250",
        "depth_limit defaults to 250",
        "The tern has 120 seats",
        "The tern has 80 seats",
    ];
    let result = desk
        .check(&claims.map(|claim| format!("{claim} (U/manual).\n\n")).concat(), &["--json"])
        .json();
    let are_supported: Vec<_> = verdicts(&result).iter().map(|it| *it == "supported").collect();
    assert_eq!(are_supported, [true, false, true, true, false], "{result}");
}
