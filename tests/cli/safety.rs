//! Nothing is lost, and users' text stays text.

use crate::support::{FIXED, Finished, Folder, PREFERENCES};

#[test]
fn an_output_never_overwrites_an_input() {
    let folder = Folder::planted(1);
    let before = folder.read("items.csv");
    let mut names = vec!["items.csv", "./comparisons.csv"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("items.csv", folder.path("link.json")).unwrap();
        names.push("link.json");
    }
    for name in names {
        folder.ends(1, &format!("fit {PREFERENCES} {FIXED} --out {name}")).says("input");
    }
    assert_eq!(folder.read("items.csv"), before);
}

#[test]
fn a_failed_fit_leaves_the_earlier_model_whole() {
    let folder = Folder::planted(1);
    folder.run(&format!("fit {PREFERENCES} {FIXED}"));
    let before = folder.read("model.json");
    folder.write("comparisons.csv", "winner,loser\ni1,nobody\n");
    folder.ends(1, &format!("fit {PREFERENCES} {FIXED}")).says("nobody");
    assert_eq!(folder.read("model.json"), before);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::planted(1);
    let fit = format!("fit {PREFERENCES} {FIXED}");
    // Enough rows that the pipe is found closed while they are being written.
    folder.write("many.csv", &format!("user,winner,loser\n{}", "u0,i1,i2\n".repeat(5000)));
    let predict = "predict model.json --preferences many.csv";
    for command in [&fit, "rank model.json", predict, &format!("{predict} --json")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&format!("{command} --quiet"));
        let finished = Finished::from(command.stdout(writer).output().unwrap());
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    }
}

#[test]
fn ids_and_headers_are_never_formulas_or_control_codes() {
    let ids = ["=1+1", "@cell", "a\u{1b}[2Jb", "c\u{9b}2Jd"];
    let [a, b, c, d] = ids;
    let folder = Folder::new();
    folder.write("items.csv", &format!("id,x\u{1b}[31m\n{a},1\n{b},2\n{c},3\n{d},4\n"));
    folder.write("comparisons.csv", &format!("winner,loser\n{a},{b}\n{b},{c}\n{c},{d}\n"));
    folder.write("unknown.csv", &format!("winner,loser\n{a},{c}\u{7}\n"));
    let predict = "predict model.json --preferences comparisons.csv";
    for (code, command) in [
        (0, format!("fit {PREFERENCES} {FIXED}").as_str()),
        (0, "rank model.json"),
        (0, "rank model.json --json"),
        (0, "embed model.json"),
        (0, predict),
        (1, "score model.json --preferences unknown.csv"),
    ] {
        let Finished { stdout, stderr, .. } = folder.ends(code, command);
        assert!(!stdout.split([',', '\n']).any(|cell| cell.starts_with(['=', '@'])), "{stdout}");
        let printed = stdout + &stderr;
        assert!(!printed.contains(|code: char| code.is_control() && code != '\n'), "{printed:?}");
    }
    let ranked = folder.json("rank model.json");
    assert_eq!(ranked.as_array().unwrap().iter().map(|row| &row["id"]).collect::<Vec<_>>(), ids);
}
