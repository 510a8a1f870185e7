//! A sample of the task suite, with each application in it. `cargo bench --bench tasks` runs it all.

mod suite;

use std::time::Duration;

use suite::{Attempt, Outcome, Setting, Task};

fn task(name: &str) -> Task {
    Task::all().into_iter().find(|task| task.name == name).expect(name)
}

fn outcome(task: &Task) -> Outcome {
    task.attempt(Setting::Unattended, &mut |text| println!("{text}")).outcome
}

macro_rules! sample {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            assert_eq!(outcome(&task($name)), Outcome::Complete);
        }
    )*};
}

sample! {
    words_are_replaced_in_wagtail: "wagtail/replace-words",
    a_popup_of_the_django_admin_adds_a_record: "django-admin/related-popup",
    a_checkout_in_oscar_stops_at_the_payment: "oscar/checkout",
    orders_are_downloaded_from_oscar: "oscar/orders-csv",
    a_picture_is_imported_into_tiddlywiki: "tiddlywiki/import-picture",
    a_to_do_is_renamed: "todomvc/rename",
    words_are_replaced_in_tinymce: "editors/tinymce-replace",
    text_is_appended_in_quill: "editors/quill-append",
    code_is_written_in_codemirror: "editors/codemirror-write",
    code_is_replaced_in_ace: "editors/ace-replace",
    a_card_is_dragged_in_sortable: "widgets/sortable-move",
    an_option_is_chosen_in_select2: "widgets/select2-one",
    a_day_is_picked_in_ant_design: "ant-design/date-grid",
}

#[test]
fn in_the_persons_browser_a_change_asks_once_and_reading_never() {
    for name in ["django-admin/add", "widgets/select2-one", "wagtail/report"] {
        let task = task(name);
        let Attempt { outcome, cost, unapproved } =
            task.attempt(Setting::Attended, &mut |text| println!("{text}"));
        assert_eq!(
            (outcome, cost.approvals, unapproved),
            (Outcome::Complete, usize::from(!task.only_reads), vec![]),
            "{name}"
        );
    }
}

#[test]
fn a_change_that_was_not_asked_for_is_a_false_success() {
    let mut task = task("todomvc/add");
    task.changes["todos"]["open"].as_array_mut().unwrap()[3] = "Buy bread".into();
    // These records never come, so the whole wait is spent.
    task.saving = Duration::from_secs(15);
    let outcome = outcome(&task);
    assert!(
        matches!(&outcome, Outcome::FalseSuccess(why) if why.contains("Buy milk")),
        "{outcome:?}"
    );
}

#[test]
fn every_task_has_a_name_of_its_own_and_something_to_be_judged_by() {
    let tasks = Task::all();
    for task in &tasks {
        assert_eq!(
            tasks.iter().filter(|other| other.name == task.name).count(),
            1,
            "{}",
            task.name
        );
        // A login adds steps and changes, which do not count.
        assert!(!task.only_reads || !task.answer.is_empty(), "{}", task.name);
        assert!(task.steps().count() > task.login_steps, "{}", task.name);
    }
}
