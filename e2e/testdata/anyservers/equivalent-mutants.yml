# Mutants that no sequence of calls can tell from the original, when the server has only its start command.
# The list is model-labelled, from the servers' code. With a text, an entry is that one mutant; without, it is every
# mutant of those lines. Single mutants are listed only for the default seed and count.

- {server: thinking, file: dist/lib.js, lines: [38, 38], text: 'if (input.thoughtNumber >= input.totalThoughts) {',
   why: "Where the two are equal, the assignment changes nothing."}
- {server: thinking, file: dist/lib.js, lines: [44, 44], why: Only the names of the branches are ever read.}

- {server: git, file: mcp_server_git/server.py, lines: [108, 108], why: "It needs a merge in progress, and no tool starts one."}
- {server: git, file: mcp_server_git/server.py, lines: [127, 136], why: "It needs a merge in progress, and no tool starts one."}
- {server: git, file: mcp_server_git/server.py, lines: [143, 164], why: "It needs a merge in progress, and no tool starts one."}
- {server: git, file: mcp_server_git/server.py, lines: [342, 342], why: GitPython always gives a patch.}
- {server: git, file: mcp_server_git/server.py, lines: [356, 369], why: It runs only with the option --repository.}

- {server: tavily, file: build/index.js, lines: [85, 95], why: It runs only with the variable DEFAULT_PARAMETERS.}
- {server: tavily, file: build/index.js, lines: [537, 537], why: It runs only with the variable DEFAULT_PARAMETERS.}

- {server: prometheus, file: prometheus_mcp_server/server.py, lines: [214, 217], why: It runs only with a client certificate.}
