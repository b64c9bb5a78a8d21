use crate::sandbox::Sandbox;

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&format!("completions {shell}"));
        assert!(["mean-shift", "ndisp", "backend"].iter().all(|it| script.contains(it)), "{shell}");
    }
    sandbox.fails("completions dos", 2, &["dos", "bash"]);
}
