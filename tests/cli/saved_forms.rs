//! Files as people save them give the result of a clean one, in every command that reads them.

use crate::support::Workspace;

const FILES: [(&str, &str); 7] = [
    ("hardcase.toml", "name = 'Sum'\nspec = 'input.spec'\nreference = 'brute.py'\n"),
    ("input.spec", "# two lines\na\nb\n1 <= a, b <= 9\n"),
    ("brute.py", "a = int(input())\nprint(a + int(input()))\n"),
    (
        "solutions/accepted/a.c",
        "// sum\n#include <stdio.h>\nint main() {\nint a, b;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\", a + b);\n}\n",
    ),
    ("solutions/wrong_answer/b.py", "# not the sum\na = int(input())\nprint(a * int(input()))\n"),
    ("samples/1.in", "2\n3\n"),
    ("samples/1.out", "5\n"),
];

fn saved(encode: impl Fn(&str) -> Vec<u8>) -> Workspace {
    let here = Workspace::new();
    for (name, text) in FILES {
        here.write(name, encode(text));
    }
    here
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(order).collect()
}

#[test]
fn line_ends_and_byte_order_marks_change_no_result() {
    needs!("gcc", "python3");
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for form in forms {
        let here = saved(form);
        here.run("check solutions --only sample")
            .exits(1)
            .prints("1 AC, 1 WA")
            .prints("expected 5, found 6");
        here.run("stress solutions/accepted/a.c --iterations 5").exits(0);
        here.run("verify --only sample").prints("1 right, 1 wrong").prints("agrees on 1 answer");
        // The strict form is what `validate` is for, and it says where a file departs from it.
        here.run("validate samples").exits(1).prints("samples/1.in, line ");
    }
}

#[test]
fn utf16_without_its_mark_is_refused_by_name() {
    needs!("gcc", "python3");
    for (name, text) in FILES {
        let here = saved(|text| text.into());
        let run =
            here.write(name, utf16(text, u16::to_le_bytes)).run("check solutions --only sample");
        let run =
            if name == "brute.py" { here.run("check solutions --only edge/least") } else { run };
        assert!(matches!(run.code, Some(2 | 3)), "{name}: {}{}", run.stdout, run.stderr);
        run.says(name).says("UTF-16");
    }
}
