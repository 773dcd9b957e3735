# Twenty pairs of successive releases of wrappers. A case that comes out worse is taken for a false alarm unless it is under
# losses. List it there only after seeing, with no benchbot in between, that a request or a result differs, and say how.

- {server: tavily, base: 0.2.15, head: 0.2.16}
- {server: tavily, base: 0.2.19, head: 0.2.20}
- {server: tavily, base: 0.2.20, head: 0.2.21}
- {server: tavily, base: 0.2.21, head: 0.2.22}

- server: notion
  base: 2.4.0
  head: 2.4.1
  losses:
    calls/API-create-a-comment: &parsed Head parses a nested text that looks like JSON, and sends a list in its place.
    calls/API-create-a-data-source: *parsed
    calls/API-update-a-data-source: *parsed
    calls/API-update-page-markdown: *parsed
- {server: notion, base: 2.4.1, head: 2.5.1}
- {server: notion, base: 2.5.1, head: 2.5.2}

- {server: github, base: 2025.1.23, head: 2025.3.19}
- {server: github, base: 2025.3.19, head: 2025.3.28}
- {server: github, base: 2025.3.28, head: 2025.4.8}

- {server: atlassian, base: 0.22.0, head: 0.22.1}
- server: atlassian
  base: 0.22.1
  head: 0.23.0
  losses:
    calls/confluence_reply_to_comment: Head names the page as a reply's container, where base named the comment. That is meant.
- {server: atlassian, base: 0.23.0, head: 0.23.1}

- {server: prometheus, base: 1.5.2, head: 1.5.3}
- {server: prometheus, base: 1.5.3, head: 1.6.0}
- {server: prometheus, base: 1.6.0, head: 1.6.1}
- server: prometheus
  base: 1.6.1
  head: 1.6.2
  losses:
    interface/outputs: The output schema of get_targets promised a list under each name, and head's promises no type.

- {server: grafana, base: 2.0.1, head: 2.0.2}
- server: grafana
  base: 2.0.2
  head: 2.1.0
  losses:
    calls/create_annotation: Head sends a Graphite annotation's time in seconds, where base passed milliseconds on. That is meant.
- {server: grafana, base: 2.1.0, head: 2.1.1}
