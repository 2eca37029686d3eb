use super::*;

#[track_caller]
fn check(line: &str, expected: &[&str]) {
    let parsed = ShellLine::parse(line);
    let found: Vec<_> = parsed.commands.iter().map(|it| it.written.as_str()).collect();
    assert_eq!((found.as_slice(), parsed.clarity), (expected, Clarity::Clear), "{line}");
}

#[test]
fn every_command_is_found() {
    check("a;b && c 1 || d | e & f\ng # h", &["a", "b", "c 1", "d", "e", "f", "g"]);
    check("a \"x $(b `c`)\" <(d)", &["a \"x $(b `c`)\" <(d)", "b `c`", "c", "d"]);
    check("(a; { b; }); if c; then ! d; fi", &["a", "b", "c", "d"]);
    check("a 'b; $(c)' \\; ${d%.txt} $((1 + 2))", &["a 'b; $(c)' \\; ${d%.txt} $((1 + 2))"]);
    check("\u{3000}a", &["\u{3000}a"]);
    check("f() { a; }; [ -f x ] && f \\\n 1", &["a", "[ -f x ]", "f \\\n 1"]);
}

#[test]
fn redirections_and_assignments_count() {
    check("a | b > f 2>&1", &["a", "b > f 2>&1"]);
    check("X=1 a; Y=$(b); export Z=2", &["X=1 a", "Y=$(b)", "b", "export Z=2"]);
    check("(a) > f; > g; b $(< h)", &["> f", "a", "> g", "b $(< h)", "< h"]);
    check("for PATH in x y; do a; done", &["for PATH in x y", "a"]);
    check("a <<'E' > f\n$(b)\nE\nc", &["a <<'E' > f\n$(b)\nE", "c"]);
}

#[test]
fn a_command_is_also_read_without_its_disguise() {
    assert_eq!(ShellLine::parse("\\r'm'  \"a b\" >f").commands[0].unquoted, "rm a b > f");
    for line in [
        "X=1 /bin/rm a",
        "$'\\x72\\155' a",
        "sudo -u root env X=1 timeout 5 rm a",
        "bash -lc 'ls; eval \"rm a\"'",
        "ls && rm > f a",
        "r\\\nm a",
    ] {
        assert!(ShellLine::parse(line).other_readings.contains(&"rm a".into()), "{line}");
    }
}

#[test]
fn what_may_hide_a_command_is_not_clear() {
    for line in [
        "$x a",
        "/bin/r? a",
        "a ${x:-`b`}",
        "a ${x#$(b)}",
        "a ${x@P}",
        "a 'y[$(b)]'; a $((_))",
        "a `a \\`b\\``",
        "a <<E\n`b`\nE",
        "a \\ #; b",
        "a\r#; b",
        "a\n\\b",
        "a $'\\\\'; b; a \\'",
        "[ x || b ]",
        "a >&'$(b)'",
        "a {PATH}>f",
        "# nothing",
    ] {
        assert_ne!(ShellLine::parse(line).clarity, Clarity::Clear, "{line}");
    }
}

#[test]
fn a_broken_or_bottomless_line_is_unparsable() {
    let deep = format!("{}a{}", "a $(".repeat(3000), ")".repeat(3000));
    for line in ["a 'b", "a $(b", "if a", &deep, &"eval ".repeat(40), &"a ".repeat(MAX_BYTES)] {
        assert_eq!(ShellLine::parse(line).clarity, Clarity::Unparsable, "{line}");
    }
}

#[test]
fn catastrophes_are_known_through_wrappers_and_quotes() {
    for line in [
        "rm -rf /",
        "ls; \"rm\" -f -R '/'*",
        "sudo -u root /bin/rm --recursive //tmp/../etc/",
        "env X=1 sh -c 'r\\m -fr \"$HOME\"'",
        "echo $(rm ~ -r)",
        "chmod -R 777 /",
        "find / -delete",
        "mkfs.ext4 x",
        "dd if=/dev/zero of=/dev/sda",
        "(echo) > /dev/nvme0n1",
        "nohup reboot",
        ":(){ :|:& };:",
        "bomb() { bomb | bomb & }; bomb",
    ] {
        assert!(ShellLine::parse(line).catastrophic, "{line}");
    }
    for line in [
        "rm -rf build ./* /tmp/x",
        "echo 'rm -rf /' > /dev/null",
        "timeout 5 grep reboot log",
        "ls -R /",
        "dd if=/dev/zero of=x",
        "t() { cat | tr a b; }",
    ] {
        assert!(!ShellLine::parse(line).catastrophic, "{line}");
    }
}
