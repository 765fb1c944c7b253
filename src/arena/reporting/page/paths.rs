//! Removes local directory names from an engine's output, because the page may be published.

use nom::Offset;

/// What stands for the folders.
const ELLIPSIS: &str = "…";
const SEPARATORS: [char; 2] = ['/', '\\'];

/// Whether a name ends in an extension such as `.py`, which a folder's seldom does.
fn is_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=5).contains(&extension.len())
            && extension.starts_with(|letter: char| letter.is_ascii_lowercase())
            && extension
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric())
    })
}

/// Whether a word begins a path. A fen or a fraction has slashes too.
fn is_path(word: &str) -> bool {
    let Some((first, rest)) = word.split_once(SEPARATORS) else {
        return false;
    };
    let is_rooted = ["", "~", ".", ".."].contains(&first) || first.ends_with(':');
    let name = rest.rsplit(SEPARATORS).next().unwrap_or_default();
    let has_name = !rest.trim_matches(SEPARATORS).is_empty();
    has_name && (is_rooted || name.split(':').next().is_some_and(is_file_name))
}

/// A directory name may hold spaces and any symbol, so everything from the line's first path to its
/// last separator is removed. What follows is kept if it is a file name.
fn line_without_folders(line: &str) -> String {
    let mut words =
        line.split(|letter: char| letter.is_whitespace() || "\"'`()[]<>=,".contains(letter));
    let is_closing_tag = |word: &str| {
        let name = word.strip_prefix('/').unwrap_or("?");
        line[..line.offset(word)].ends_with('<') && name.chars().all(char::is_alphanumeric)
    };
    let path = words.find(|word| is_path(word) && !is_closing_tag(word));
    let Some((path, last)) = path.zip(line.rfind(SEPARATORS)) else {
        return line.to_owned();
    };
    let before = &line[..line.offset(path)];
    let after = &line[last + 1..];
    let (name, rest) = after.split_at(
        after
            .find(['"', '\'', '`', ':', ')'])
            .unwrap_or(after.len()),
    );
    match name.split([' ', ',', ']', '>']).any(is_file_name) {
        true => format!("{before}{ELLIPSIS}/{after}"),
        false => format!("{before}{ELLIPSIS}{rest}"),
    }
}

pub fn without_folders(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(line_without_folders)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_go_and_the_file_and_its_line_stay() {
        for (written, shown) in [
            (
                r#"  File "/home/Ann Lee/Ann's class (1)/bot.py", line 3, in go"#,
                r#"  File "…/bot.py", line 3, in go"#,
            ),
            (
                r"    at go (C:\Users\Ann Lee\bot.js:3:1)",
                "    at go (…/bot.js:3:1)",
            ),
            ("at file:///home/ann/bot.mjs:3", "at …/bot.mjs:3"),
            (
                "/home/ann lee/bot.sh: 3: foo: not found",
                "…/bot.sh: 3: foo: not found",
            ),
            (
                "panicked at class/ann/main.rs:2:5:",
                "panicked at …/main.rs:2:5:",
            ),
            (
                "cannot run '/home/ann/bot': no such file",
                "cannot run '…': no such file",
            ),
            ("dir=~/Ann Lee", "dir=…"),
            (r"no \\server\ann\x.txt or ../ann/y.txt", "no …/y.txt"),
        ] {
            assert_eq!(without_folders(written), shown);
        }
    }

    #[test]
    fn other_slashes_stay() {
        let text = "x = 1/0 + a / b // 2.5\nbad fen 7/7/7/3x3 o\n+0.35/12 1/2.5 and/or <b>z</b>";
        assert_eq!(without_folders(text), text);
    }
}
