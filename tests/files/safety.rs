//! Nothing is lost, and text stays text.

use std::{fs, io};

use representer::data::{check_not_an_input, spreadsheet_safe, terminal_safe, write_atomically};

use crate::support::*;

#[test]
fn a_failed_write_leaves_the_earlier_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    write_atomically(&path, |writer| writer.write_all(b"earlier")).unwrap();
    let failed = write_atomically(&path, |writer| {
        writer.write_all(b"half")?;
        writer.flush()?;
        // This is what a killed run would leave.
        assert_eq!(fs::read(&path)?, b"earlier");
        Err(io::Error::other("disk full"))
    });
    assert_mentions(&failed.unwrap_err().to_string(), &["model.json", "disk full"]);
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "earlier").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, |writer| writer.write_all(b"later")).unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"later");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(check_not_an_input(&link, [&file]).is_err());
}

#[test]
fn an_output_may_not_be_an_input_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("items.csv");
    fs::write(&input, "id\n").unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let refused = check_not_an_input(&folder.path().join("sub/../items.csv"), [&input]);
    assert_mentions(&refused.unwrap_err().to_string(), &["also an input"]);
    check_not_an_input(&folder.path().join("model.json"), [&input]).unwrap();
}

#[test]
fn ids_are_never_formulas_and_read_back_as_they_were() {
    let ids = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=x", "-5", "'tis", "plain"];
    let written = ids.map(spreadsheet_safe);
    assert_eq!(written, ["'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "''=x", "-5", "'tis", "plain"]);
    let read = items(format!("id\n{}\n", written.join("\n"))).dataset().items;
    assert_eq!(read.ids().unwrap(), ids);
}

#[test]
fn control_codes_never_reach_a_message() {
    assert_eq!(terminal_safe("é\u{1b}[2J\n\u{202e}"), "é\\u{1b}[2J\\n\\u{202e}");
    let noted = preferences("winner,loser,\u{1b}[2J\na\u{7},A\u{7},1\n");
    let refused = noted.clone().items("id,x\na\u{8},1\n").read(None).unwrap_err().to_string();
    for message in noted.read(None).unwrap().notes.into_iter().chain([refused]) {
        assert!(message.contains("\\u{") && !message.contains(char::is_control), "{message:?}");
    }
}
