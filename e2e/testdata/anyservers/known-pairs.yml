# Pairs of releases whose difference is known. Where a tool is named, head has a fault in it that base lacks, so base
# may be the later release. The others are harmless.

# Head opens a node without its relations to nodes that were not asked for.
- {name: memory-open-nodes, server: memory, base: 2026.7.4, head: 2026.1.26, tool: open_nodes, quick: true}

# Head's schema makes nextThoughtNeeded optional, yet it refuses a call that leaves it out.
- {name: thinking-required-flag, server: thinking, base: 2025.12.18, head: 2026.7.4, tool: sequentialthinking}

# Asked to add ".", head stages the .git folder too.
- name: git-add-dot
  server: git
  base: 2025.9.25
  head: 2025.7.1
  tool: git_add
  setup: &three-commits-and-a-new-file |
    set -e
    git init --quiet --initial-branch main .
    git config user.name Ada
    git config user.email ada@example.com
    for day in 1 2 3; do
      export GIT_AUTHOR_DATE="2024-01-0${day}T12:00:00Z" GIT_COMMITTER_DATE="2024-01-0${day}T12:00:00Z"
      echo "$day" >>a.txt
      git add a.txt
      git commit --quiet --message "change $day"
    done
    echo new >b.txt

# Given a date, head puts the fields of every commit but the first under the wrong labels.
- name: git-log-dates
  server: git
  base: 2026.10.10
  head: 2026.8.18
  tool: git_log
  setup: *three-commits-and-a-new-file

# Head's schema offers start_date and end_date, but it never sends them. The results are the same.
- {name: tavily-dates, server: tavily, base: 0.2.12, head: 0.2.10, tool: tavily-search, quick: true}

# Head parses nested text that looks like JSON, so the API gets a list or an object where the text should be.
- {name: notion-text-parsed, server: notion, base: 2.4.0, head: 2.4.1, tool: API-create-a-comment}

# Head cannot read a pull request that has a label whose description is null.
- {name: github-null-label, server: github, base: 2025.3.28, head: 2025.3.19, tool: get_pull_request}

# Head writes its store to another file and renames that.
- {name: harmless-memory, server: memory, base: 2026.7.4, head: 2026.8.31}

# Head adds annotations, and corrects a description.
- {name: harmless-time, server: time, base: 2026.1.26, head: 2026.6.4}

# Head also shows a search result's id, when the API gives one.
- {name: harmless-tavily, server: tavily, base: 0.2.21, head: 0.2.22}
