fn main() {
    // These folders are embedded whole, and cargo would not notice a file added to one.
    for folder in ["testdata/solutions", "src/load/template"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
