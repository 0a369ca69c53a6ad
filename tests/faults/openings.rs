//! A run whose games start from the user's openings.

use crate::lab::Lab;

const BOOK: &str = "a1 b2\n@x2/3/2o:x b2\n";
const TRAIN: &str = "train tiny.toml --out run --threads 1";

fn trained(stops: &[u64]) -> Lab {
    let lab = Lab::new();
    lab.write("book.txt", BOOK);
    lab.run(&format!("{TRAIN} --openings book.txt --games {}", stops[0]));
    stops[1..].iter().for_each(|games| drop(lab.run(&format!("{TRAIN} --games {games}"))));
    lab
}

#[test]
fn a_run_keeps_its_openings_and_resumes_exactly() {
    let model = |lab: Lab| lab.read("run/model.safetensors");
    let whole = model(trained(&[60]));
    assert!(model(trained(&[25, 60])) == whole);
    assert!(whole != crate::lab::unbroken(60));
}

#[test]
fn other_openings_change_only_a_run_that_is_named() {
    let lab = Lab::new();
    lab.write("book.txt", BOOK);
    lab.write("other.txt", "c3");
    lab.run("train tiny.toml --games 10 --openings book.txt");
    lab.assert_fails("", "train tiny.toml --games 20 --openings other.txt", 2, "would change its openings");
    assert!(lab.run("train runs/hex --games 20 --openings other.txt").1.contains("_openings.txt.superseded"));
    assert_eq!(lab.read("runs/hex/openings.txt"), b"hex:size=3 c3\n");
}
