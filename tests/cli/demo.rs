use crate::support::{Folder, number};

#[test]
fn the_demo_is_optimal_and_the_commands_that_it_suggests_work() {
    let folder = Folder::new();
    let demo = folder.run("demo sample");
    demo.prints("synthetic").prints("optimal");
    let suggested: Vec<_> =
        demo.stdout.lines().filter_map(|line| line.trim().strip_prefix("representer ")).collect();
    assert!(suggested.len() >= 3);
    for command in suggested {
        folder.run(command);
    }
}

#[test]
fn the_demo_predicts_unseen_answers_and_can_be_run_again() {
    let folder = Folder::new();
    let first = folder.json("demo");
    // A coin's loss is ln 2. The model must make nine tenths of the planted model's gain on it.
    let gain = |model: &str| std::f64::consts::LN_2 - number(&first[model]["loss"]);
    assert!(gain("truth") > 0.1 && gain("test") > 0.9 * gain("truth"));
    assert_eq!(folder.json("demo")["objective"], first["objective"]);
}

#[test]
fn the_demo_leaves_a_users_files_alone() {
    for name in ["items.csv", "model.json"] {
        let folder = Folder::new();
        folder.write(name, "mine");
        folder.ends(1, "demo .").says(name);
        assert_eq!(folder.read(name), "mine");
        assert!(!folder.path("preferences.csv").exists());
    }
}
