import { type Command, command, type ListedCommand } from "../frame/command.ts";

// Each script hands the line up to the cursor back to this command. No answer means that the shell completes paths.
const SCRIPTS = {
  bash: `_zombiectl() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(zombiectl completion bash --line="\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _zombiectl zombiectl`,
  zsh: `_zombiectl() {
  local -a found
  found=(\${(f)"$(zombiectl completion zsh --line="\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if (( \${#found} )); then _describe zombiectl found; else _files; fi
}
compdef _zombiectl zombiectl`,
  fish: `function __zombiectl_complete
  set -l found (zombiectl completion fish --line=(commandline -cp) 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path (commandline -ct)
  end
end
complete -c zombiectl -f -a '(__zombiectl_complete)'`,
};

/** The list of commands is handed in, since this command is on it. */
export const completionOver = (loadCommands: () => Promise<ListedCommand[]>): Command =>
  command({
    summary: "Print the tab-completion script for a shell",
    details:
      "It completes commands and flags, and the names of agents, workspaces, credentials and templates.",
    arguments: { shell: { description: "your shell", choices: ["bash", "zsh", "fish"] } },
    flags: { line: { value: "text", description: "print what could follow this line, as the scripts do" } },
    examples: [
      'eval "$(zombiectl completion bash)"    # in ~/.bashrc',
      'eval "$(zombiectl completion zsh)"     # in ~/.zshrc, after compinit',
      "zombiectl completion fish > ~/.config/fish/completions/zombiectl.fish",
    ],
    async run({ shell, line }, session) {
      if (line === undefined) return session.show({ shell, script: SCRIPTS[shell] }, () => [SCRIPTS[shell]]);
      const { complete } = await import("../frame/complete.ts");
      const candidates = await complete(line, await loadCommands());
      await session.show(candidates, () =>
        candidates.map(({ word, summary }) => {
          if (shell === "bash") return word;
          const [name, separator] = shell === "zsh" ? [word.replace(/[:\\]/g, "\\$&"), ":"] : [word, "\t"];
          return summary ? name + separator + summary : name;
        }),
      );
      // A look-up that ran out of time must not keep the shell waiting.
      process.stdout.write("", () => process.exit());
    },
  });
