# Twenty pairs of successive releases. A case that comes out worse is taken for a false alarm unless it is under losses.
# List it there only after calling the tool in both releases, with no benchbot in between, and say what that showed.

- server: memory
  base: 2025.9.25
  head: 2025.11.25
  losses:
    calls/open_nodes: &typed Head gives each entity a field "type", which its new output schema forbids. Base has no such schema.
    calls/read_graph: *typed
    calls/search_nodes: *typed
- {server: memory, base: 2025.11.25, head: 2026.1.26}
- {server: memory, base: 2026.1.26, head: 2026.7.4}
- {server: memory, base: 2026.7.4, head: 2026.8.31}

- {server: thinking, base: 2025.11.25, head: 2025.12.18}
- server: thinking
  base: 2025.12.18
  head: 2026.7.4
  losses:
    calls/sequentialthinking: Both refuse a call without nextThoughtNeeded, but only head's schema says that it is optional.
- {server: thinking, base: 2026.7.4, head: 2026.8.31}

- {server: everything, base: 2026.7.4, head: 2026.8.18}
- {server: everything, base: 2026.8.18, head: 2026.8.31}

- {server: git, base: 2026.1.14, head: 2026.6.4}
- {server: git, base: 2026.6.4, head: 2026.6.16}
- {server: git, base: 2026.6.16, head: 2026.7.10}
- {server: git, base: 2026.7.10, head: 2026.8.18}
- {server: git, base: 2026.8.18, head: 2026.10.10}
- {server: git, base: 2026.10.10, head: 2026.10.19}

- {server: time, base: 2026.6.4, head: 2026.7.10}
- {server: time, base: 2026.7.10, head: 2026.8.18}
- {server: time, base: 2026.8.18, head: 2026.10.10}
- {server: time, base: 2026.10.10, head: 2026.10.19}

- {server: sqlite, base: 2025.1.14, head: 2025.4.25}
